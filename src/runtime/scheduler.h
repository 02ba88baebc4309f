// What all streams share. Only the files that implement streams and their callbacks use it.
#pragma once

#include "runtime/stream.h"

namespace foothill {

// locks::streams guards this, and every stream.
struct Scheduler {
  Stream::List open;
  std::condition_variable progress;  // a task, a pause or a callback ended, or a callback is due
  int queued_borrowers = 0;
  int forks = 0;              // under way: no new task may borrow
  int pauses = 0;             // of those forks, the ones that let no task start
  bool workers_lost = false;  // to a fork
  bool workers_stopped = false;
  bool lazy = false;
  // Up to this, waking a worker and moving the data to its core's cache would be a good part of a
  // task's cost.
  int64_t inline_bytes = int64_t{2} << 20;
  std::atomic<bool> small_tasks_were_late = false;  // read without the lock
};
inline Scheduler& scheduler = *new Scheduler;

inline std::chrono::steady_clock::time_point After(std::chrono::milliseconds span) {
  return std::chrono::steady_clock::now() + span;
}

void ThrowIfFailed(const std::optional<TaskFailure>& failure);

}  // namespace foothill
