#include "os/input_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/open_file.h"

namespace foothill {

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path),
      file_(path == "-" || path == "/dev/stdin" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                                : OpenDescriptor(path.c_str(), O_RDONLY)) {
  if (file_.get() < 0 || fstat(file_.get(), &facts_) != 0) FailOnFile("read", path);
  posix_fadvise(file_.get(), 0, 0, POSIX_FADV_SEQUENTIAL);
  WidenPipe(file_.get());
}

size_t InputFile::Read(void* buffer, size_t size) {
  while (true) {
    const ssize_t count = read(file_.get(), buffer, size);
    if (count >= 0) return static_cast<size_t>(count);
    if (!AwaitRetry(file_.get(), false)) FailOnFile("read", path_);
  }
}

size_t InputFile::ReadAt(uint64_t offset, void* buffer, size_t size) {
  size_t done = 0;
  while (done < size) {
    const ssize_t more = pread(file_.get(), static_cast<char*>(buffer) + done, size - done,
                               static_cast<off_t>(offset + done));
    if (more == 0) break;
    if (more < 0 && errno != EINTR) FailOnFile("read", path_);
    done += static_cast<size_t>(std::max<ssize_t>(more, 0));
  }
  return done;
}

void InputFile::RequireUnchanged() const {
  struct stat now {};
  if (!S_ISREG(facts_.st_mode) || fstat(file_.get(), &now) != 0) return;
  if (now.st_size != facts_.st_size || now.st_mtim.tv_sec != facts_.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != facts_.st_mtim.tv_nsec) {
    throw std::runtime_error("it changed while it was being read");
  }
}

}  // namespace foothill
