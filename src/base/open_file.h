// A process may run with descriptor 0, 1 or 2 closed. A file that took such a number would receive
// the process's messages, or be read as its input.
#pragma once

#include <sys/types.h>

#include <array>

namespace foothill {

// While this lives, no file can take those numbers. Reading or writing them still fails.
class ClosedStreamsHeld {
 public:
  ClosedStreamsHeld();
  ~ClosedStreamsHeld();
  ClosedStreamsHeld(const ClosedStreamsHeld&) = delete;
  ClosedStreamsHeld& operator=(const ClosedStreamsHeld&) = delete;

 private:
  std::array<int, 3> placeholders_{-1, -1, -1};
};

// This is open(2) with O_CLOEXEC, except that it never returns 0, 1 or 2.
int OpenDescriptor(const char* path, int flags, mode_t mode = 0);

}  // namespace foothill
