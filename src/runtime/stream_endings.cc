// How streams get through timeouts, teardowns, forks and the exit, though a kernel may never end.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/crash.h"
#include "base/error.h"
#include "base/text.h"
#include "runtime/locks.h"
#include "runtime/scheduler.h"

namespace foothill {
namespace {

// A kernel that the program has given up on gets this long to finish by itself.
constexpr std::chrono::seconds kGrace(2);
// A kernel that was asked to stop gets this long to reach its next instruction.
constexpr std::chrono::milliseconds kTimeToStop(200);

[[noreturn]] void FailAborted() {
  Fail(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
       "a wait timed out, and {} s into this call a kernel still had not finished; the stream's "
       "work was aborted",
       kGrace.count());
}

}  // namespace

void Stream::NoteTimeout(uint64_t count) {
  const Lock lock(locks::streams);
  Raise(&Stream::overdue_, count);
  scheduler.progress.notify_all();
}

// Each overdue task has a grace of its own, so a long queue of kernels that end is never cut short.
bool Stream::WaitOrAbort(uint64_t count) {
  bool was_aborted = false;
  Lock lock(locks::streams);
  while (!was_aborted && finished_ < std::min(count, overdue_)) {
    const uint64_t next = finished_ + 1;
    const std::shared_ptr<Stream> holder = FirstInTheWay()->shared_from_this();
    const uint64_t held_at = holder->finished_;
    lock.unlock();
    WaitFor(next, After(kGrace));
    lock.lock();
    was_aborted = finished_ < next && holder->RunsKernel() && holder->finished_ == held_at;
    if (scheduler.workers_stopped && holder->running_ == nullptr) break;  // only a waiter runs it
  }
  lock.unlock();
  if (was_aborted) Abort();
  WaitFor(count);
  return !was_aborted;
}

void Stream::Abort() {
  Lock lock(locks::streams);
  DropQueued();
  scheduler.progress.notify_all();
  if (!RunsKernel()) return;
  running_->stop = true;
  const uint64_t before = finished_;
  if (scheduler.progress.wait_for(lock, kTimeToStop, [&] { return finished_ > before; })) return;
  LeaveRunningBehind();
  if (HasTaskForWorker()) StartWorker();
  scheduler.progress.notify_all();
  wake_worker_.notify_one();
}

void Stream::LeaveRunningBehind() {
  failures_.push_back({finished_ + 1, running_->task,
                       std::make_exception_ptr(std::runtime_error("it did not finish in time"))});
  ++finished_;
  if (running_->is_on_worker) has_worker_ = false;
  std::exchange(running_, nullptr)->is_left_behind = true;
}

// The entries stay as blanks, so that whoever waits for them is released.
void Stream::DropQueued() {
  const TaskFailure dropped{
      0, "aclrtRecordEvent",
      std::make_exception_ptr(std::runtime_error("its stream was aborted, or destroyed by force"))};
  for (Entry& entry : queue_) {
    if (entry.sets != nullptr) entry.sets->failure = dropped;
    scheduler.queued_borrowers -= entry.task.borrows ? 1 : 0;
    entry = {};
  }
}

void Stream::Close(Pending pending) {
  Lock lock = LockAndReviveWorkers();
  closed_ = true;
  // Only this stream could end its capture, and the streams that joined it would record for ever.
  if (const std::shared_ptr<Graph> graph = OpenGraph(); graph != nullptr && graph->origin == this)
    graph->is_open = false;
  const uint64_t count = submitted_;
  if (pending == Pending::kDrop) {
    DropQueued();
    overdue_ = count;
    scheduler.progress.notify_all();
  }
  lock.unlock();
  const bool has_finished = WaitOrAbort(count);
  lock.lock();
  wake_worker_.notify_one();
  scheduler.progress.wait(lock, [&] { return !has_worker_; });
  LeaveList();
  if (pending == Pending::kDrop) return;
  if (!has_finished) FailAborted();
  ThrowIfFailed(TakeFailure(count));
}

void Stream::FinishAll(std::optional<int> device) {
  Ends ends = EndsOf(device);
  Lock lock(locks::streams);
  // The overdue streams go first, since the others may be waiting for their events.
  std::stable_partition(ends.begin(), ends.end(),
                        [](const auto& end) { return end.first->finished_ < end.first->overdue_; });
  lock.unlock();
  bool have_finished = true;
  for (const auto& [stream, count] : ends) have_finished &= stream->WaitOrAbort(count);
  if (have_finished) return ThrowFirstFailure(ends);
  for (const auto& [stream, count] : ends) stream->ForgetFailures(count);
  FailAborted();
}

void Stream::PauseAll() {
  const auto any_is_stuck = [] {
    return std::ranges::any_of(scheduler.open, &Stream::MayOutlastFork);
  };
  const auto none_runs_unless = [](bool stuck) {
    return std::ranges::all_of(scheduler.open, [&](const auto& stream) {
      return stream->running_ == nullptr || (stuck && stream->MayOutlastFork());
    });
  };
  Lock lock(locks::streams);
  ++scheduler.forks;
  while (scheduler.lazy && scheduler.queued_borrowers > 0 && !any_is_stuck()) {
    const std::shared_ptr<Stream> stream =
        *std::ranges::find_if(scheduler.open, [](const auto& open) {
          return std::ranges::any_of(open->queue_,
                                     [](const Entry& entry) { return entry.task.borrows; });
        });
    const uint64_t count = stream->submitted_;
    lock.unlock();
    stream->WaitFor(count);
    lock.lock();
  }
  const auto none_borrows = [] {
    return scheduler.queued_borrowers == 0 || scheduler.workers_stopped;
  };
  scheduler.progress.wait(lock, [&] { return none_borrows() || any_is_stuck(); });
  scheduler.progress.wait_for(lock, kGrace, none_borrows);
  ++scheduler.pauses;
  scheduler.progress.wait(lock, [&] { return none_runs_unless(true); });
  scheduler.progress.wait_for(lock, kGrace, [&] { return none_runs_unless(false); });
}

void Stream::ResumeAll() {
  const Lock lock(locks::streams);
  --scheduler.forks;
  --scheduler.pauses;
  scheduler.progress.notify_all();
}

void Stream::AdoptAllInChild() {
  // The old condition variables count waiters that do not exist here, so they cannot even be
  // destroyed.
  std::construct_at(&scheduler.progress);
  for (const auto& stream : scheduler.open) {
    std::construct_at(&stream->wake_worker_);
    stream->has_worker_ = false;
    if (stream->running_ == nullptr) continue;
    // Its kernel or callback is stuck, on a thread that only the parent has.
    stream->DropQueued();
    stream->LeaveRunningBehind();
  }
  scheduler.forks = 0;
  scheduler.pauses = 0;
  scheduler.workers_lost = true;
}

// This waits only for the workers: the program's own threads are its affair, and this may be one of
// them, exiting from a signal handler in the middle of a task. A kernel may never end, or may be
// the very caller of exit, so the wait for kernels is bounded.
void Stream::StopWorkers() {
  const auto busy_worker = [](bool with_kernel) -> const Running* {
    for (const auto& stream : scheduler.open) {
      if (stream->running_ != nullptr && stream->running_->is_on_worker &&
          stream->RunsKernel() == with_kernel && !stream->IsStuck())
        return stream->running_;
    }
    return nullptr;
  };
  Lock lock(locks::streams);
  scheduler.workers_stopped = true;
  scheduler.progress.wait(lock, [&] { return busy_worker(false) == nullptr; });
  if (UsersCode::IsRunning()) return;
  if (!scheduler.progress.wait_for(lock, kGrace, [&] { return busy_worker(true) == nullptr; })) {
    std::fprintf(stderr, "foothill: warning: the program exits while its kernel %s is running\n",
                 Printable(busy_worker(true)->kernel).c_str());
  }
  // A kernel that stops reports its findings, which may well say why it never ended.
  for (const auto& stream : scheduler.open) {
    if (stream->RunsKernel() && stream->running_->is_on_worker) stream->running_->stop = true;
  }
  scheduler.progress.wait_for(lock, kTimeToStop, [] {
    return std::ranges::none_of(scheduler.open, [](const auto& stream) {
      return stream->RunsKernel() && stream->running_->stop;
    });
  });
}

}  // namespace foothill
