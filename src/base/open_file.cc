#include "base/open_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace foothill {

ClosedStreamsHeld::ClosedStreamsHeld() {
  for (int number = 0; number <= STDERR_FILENO; ++number) {
    if (fcntl(number, F_GETFD) < 0) placeholders_[number] = open("/", O_PATH | O_CLOEXEC);
  }
}

ClosedStreamsHeld::~ClosedStreamsHeld() {
  const int error = errno;
  for (const int placeholder : placeholders_) {
    if (placeholder >= 0) close(placeholder);
  }
  errno = error;
}

int OpenDescriptor(const char* path, int flags, mode_t mode) {
  const ClosedStreamsHeld held;
  const int file = open(path, flags | O_CLOEXEC, mode);
  if (file < 0 || file > STDERR_FILENO) return file;
  // Another thread has just freed the number.
  const int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(file);
  return moved;
}

}  // namespace foothill
