#pragma once

namespace foothill {

// A fork waits until none of these is left, as it waits for streams' tasks, so that the child
// inherits no lock that a kernel holds.
class ForkDelay {
 public:
  ForkDelay();
  ~ForkDelay();
  ForkDelay(const ForkDelay&) = delete;
  ForkDelay& operator=(const ForkDelay&) = delete;
};

// Call it when a kernel has called exit, before the exit handlers run.
void NoteExitFromKernel();

}  // namespace foothill
