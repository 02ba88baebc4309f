// What the runtime does when the process forks or exits.
#include <pthread.h>

#include <cstdlib>

#include "runtime/locks.h"
#include "runtime/stream.h"

namespace foothill {
namespace {

// The child gets its copy between tasks, so no tensor in it is half written.
void BeforeFork() {
  Stream::PauseAll();
  locks::devices.lock();
  locks::streams.lock();
  locks::handles.lock();
  locks::memory.lock();
  locks::listeners.lock();
}

void UnlockAll() {
  locks::listeners.unlock();
  locks::memory.unlock();
  locks::handles.unlock();
  locks::streams.unlock();
  locks::devices.unlock();
}

void InParent() {
  UnlockAll();
  Stream::ResumeAll();
}

void InChild() {
  UnlockAll();
  Stream::AdoptAllInChild();
}

// At exit, the workers stop before the libraries that they use are torn down.
[[maybe_unused]] const bool registered =
    pthread_atfork(BeforeFork, InParent, InChild) == 0 && std::atexit(Stream::StopWorkers) == 0;

}  // namespace
}  // namespace foothill
