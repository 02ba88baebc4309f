// What the runtime does when the process forks or exits.
#include "runtime/process.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/locks.h"
#include "runtime/stream.h"
#include "simd/pool_guard.h"

namespace foothill {
namespace {

std::mutex fork_gate;
std::atomic<bool> is_forking = false;
std::atomic<int> fork_delays = 0;

// The child gets its copy between tasks, so no tensor in it is half written.
void BeforeFork() {
  fork_gate.lock();
  is_forking = true;
  while (fork_delays != 0) std::this_thread::yield();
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
  is_forking = false;
  fork_gate.unlock();
}

void InParent() {
  UnlockAll();
  Stream::ResumeAll();
}

void InChild() {
  fork_delays = 0;  // a thread that was about to step back is not here to do so
  UnlockAll();
  Stream::AdoptAllInChild();
}

std::optional<int> status_from_kernel;

// After a kernel has called exit, oneTBB's own teardown would crash within one of its loops.
void AtExit() {
  Stream::StopWorkers();
  if (!status_from_kernel || !PoolIsUsed()) return;
  std::fflush(nullptr);
  _exit(*status_from_kernel);
}

// The workers must stop before the libraries that they use are torn down. Only atexit ensures that,
// because it ties its handler to this library.
[[maybe_unused]] const bool registered =
    pthread_atfork(BeforeFork, InParent, InChild) == 0 && std::atexit(AtExit) == 0;

}  // namespace

// Only on_exit tells the status. A handler that is added this late is the first to run.
void NoteExitFromKernel() {
  on_exit([](int status, void* /*argument*/) { status_from_kernel = status; }, nullptr);
}

ForkDelay::ForkDelay() {
  ++fork_delays;
  if (!is_forking) return;
  --fork_delays;
  const std::lock_guard lock(fork_gate);
  ++fork_delays;
}

ForkDelay::~ForkDelay() { --fork_delays; }

}  // namespace foothill
