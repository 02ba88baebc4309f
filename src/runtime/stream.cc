#include "runtime/stream.h"

#include <pthread.h>

#include <algorithm>
#include <bit>
#include <thread>
#include <utility>
#include <vector>

#include "base/blocked_signals.h"
#include "base/error.h"
#include "base/float_environment.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"
#include "runtime/scheduler.h"
#include "runtime/stop_request.h"

namespace foothill {
namespace {

// A small kernel runs on the worker, since it may never end. Its launch waits this long for it.
constexpr std::chrono::milliseconds kLaunchPatience(500);

}  // namespace

void ThrowIfFailed(const std::optional<TaskFailure>& failure) {
  if (!failure) return;
  try {
    std::rethrow_exception(failure->exception);
  } catch (const std::bad_alloc&) {
    Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "{} ran out of memory", failure->task);
  } catch (const std::exception& error) {
    Fail(ACL_ERROR_RT_AICORE_EXCEPTION, "{} failed: {}", failure->task, error.what());
  }
}

std::shared_ptr<Stream> Stream::Open(int device) {
  return Enrol(std::shared_ptr<Stream>(new Stream(device)));
}

std::shared_ptr<Stream> Stream::Enrol(std::shared_ptr<Stream> stream) {
  const Lock lock(locks::streams);
  stream->place_ = scheduler.open.insert(scheduler.open.end(), stream);
  return stream;
}

void Stream::Withdraw() {
  const Lock lock(locks::streams);
  LeaveList();
}

void Stream::LeaveList() {
  if (const auto place = std::exchange(place_, std::nullopt)) scheduler.open.erase(*place);
}

// A child starts its workers on first use, not in the fork handler: most children only exec.
Stream::Lock Stream::LockAndReviveWorkers() {
  Lock lock(locks::streams);
  if (scheduler.workers_lost) {
    for (const auto& stream : scheduler.open) {
      if (!stream->queue_.empty()) stream->StartWorker();
    }
    scheduler.workers_lost = false;
  }
  return lock;
}

uint64_t Stream::Submit(Task task) {
  if (may_be_capturing_.load(std::memory_order_relaxed)) {
    const Lock lock(locks::streams);
    if (const std::shared_ptr<Graph> graph = OpenGraph()) {
      graph->tasks.push_back(std::move(task));
      return submitted_;
    }
  }
  host_events.Announce(TaskQueued{task, this});
  return Add({std::move(task), nullptr, nullptr});
}

std::shared_ptr<const Mark> Stream::Record() {
  auto mark = std::make_shared<Mark>();
  mark->stream = shared_from_this();
  mark->graph = Capturing();
  host_events.Announce(MarkQueued{this, mark->past});
  mark->count = Add({{}, nullptr, mark});
  return mark;
}

void Stream::SubmitWait(std::shared_ptr<const Mark> mark) {
  if (const std::shared_ptr<Graph> graph = mark == nullptr ? nullptr : mark->graph.lock()) {
    const Lock lock(locks::streams);
    if (graph->is_open && OpenGraph() != graph) Join(graph);
  }
  if (mark != nullptr) host_events.Announce(WaitQueued{this, mark->past.get()});
  Add({{}, std::move(mark), nullptr});
}

uint64_t Stream::Add(Entry&& entry) {
  Lock lock = LockAndReviveWorkers();
  const int borrows = entry.task.borrows ? 1 : 0;
  scheduler.progress.wait(lock, [&] { return borrows == 0 || scheduler.forks == 0; });
  if (closed_) Fail(ACL_ERROR_RT_INVALID_HANDLE, "the stream was destroyed");
  // So that running out of memory can itself be recorded.
  failures_.reserve(std::bit_ceil(failures_.size() + (submitted_ - finished_) + 1));
  const bool is_small = entry.task.bytes <= scheduler.inline_bytes && !scheduler.lazy;
  const bool runs_now = is_small && queue_.empty() && CanStart(entry);
  // A stream with no device is Foothill's own, and no program can give its waits a time limit.
  if (runs_now && (entry.task.kernel.empty() || device_ < 0 || scheduler.workers_stopped)) {
    const uint64_t count = ++submitted_;
    Run(entry, lock, false);
    return count;
  }
  StartWorker();
  queue_.push_back(std::move(entry));
  scheduler.queued_borrowers += borrows;
  const uint64_t count = ++submitted_;
  if (runs_now || (is_small && finished_ < small_ && small_ + 1 == count)) small_ = count;
  lock.unlock();
  wake_worker_.notify_one();
  if (runs_now && !WaitFor(count, After(kLaunchPatience))) scheduler.small_tasks_were_late = true;
  return count;
}

bool Stream::CanStart(const Entry& entry) const {
  const Mark* mark = entry.waits_for.get();
  return running_ == nullptr && scheduler.pauses == 0 &&
         (mark == nullptr || mark->stream->finished_ >= mark->count);
}

bool Stream::HasTaskForWorker() const {
  return !queue_.empty() && (!scheduler.lazy || finished_ < awaited_);
}

// This is the stream that must get on before this one can, which may be this one itself. A mark is
// always older than a wait for it, so the chain ends.
Stream* Stream::FirstInTheWay() {
  if (running_ != nullptr || queue_.empty()) return this;
  const Mark* mark = queue_.front().waits_for.get();
  const bool is_waiting = mark != nullptr && mark->stream->finished_ < mark->count;
  return is_waiting ? mark->stream->FirstInTheWay() : this;
}

// Raises a level to `count`, here and in the streams that those tasks wait for, and lets the
// workers see it.
void Stream::Raise(uint64_t Stream::*level, uint64_t count) {
  const uint64_t started = submitted_ - queue_.size();
  const uint64_t before = std::exchange(this->*level, std::max(this->*level, count));
  for (uint64_t number = std::max(before, started); number < count; ++number) {
    if (const Mark* mark = queue_[number - started].waits_for.get())
      mark->stream->Raise(level, mark->count);
  }
  if (HasTaskForWorker()) StartWorker();
  wake_worker_.notify_one();
}

bool Stream::Run(Entry& entry, Lock& lock, bool on_worker) {
  std::optional<TaskFailure> failure;
  if (entry.waits_for != nullptr) failure = entry.waits_for->failure;
  if (entry.sets != nullptr) {
    entry.sets->time = std::chrono::steady_clock::now();
    if (!failures_.empty()) entry.sets->failure = failures_[0];
  }
  if (entry.task.work) {
    Running running{entry.task.name, entry.task.kernel, on_worker, entry.task.is_callback};
    running_ = &running;
    lock.unlock();
    if (!running.kernel.empty()) stop_request = &running.stop;
    try {
      const DefaultFloatEnvironment environment;
      entry.task.work();
    } catch (...) {
      failure = TaskFailure{0, entry.task.name, std::current_exception()};
    }
    if (!running.kernel.empty()) stop_request = nullptr;
    entry.task.work = nullptr;  // lets go of its memory before anyone learns that it is done
    lock.lock();
    if (running.is_left_behind) return false;  // the stream may be gone by now
    running_ = nullptr;
  }
  ++finished_;
  if (failure) failures_.push_back({finished_, failure->task, failure->exception});
  scheduler.progress.notify_all();
  if (!queue_.empty()) wake_worker_.notify_one();
  return true;
}

bool Stream::RunNext(Lock& lock, bool on_worker) {
  Entry entry = std::move(queue_.front());
  queue_.pop_front();
  scheduler.queued_borrowers -= entry.task.borrows ? 1 : 0;
  return Run(entry, lock, on_worker);
}

void Stream::StartWorker() {
  if (has_worker_ || (scheduler.lazy && finished_ >= awaited_)) return;
  const BlockedSignals blocked;
  std::thread([this] { Work(); }).detach();
  has_worker_ = true;
}

void Stream::Work() {
  pthread_setname_np(pthread_self(), "foothill-stream");
  Lock lock(locks::streams);
  while (!scheduler.workers_stopped && !(closed_ && queue_.empty())) {
    if (!HasTaskForWorker() || running_ != nullptr) {
      wake_worker_.wait(lock);
    } else if (!CanStart(queue_.front())) {
      scheduler.progress.wait(lock);
    } else if (!RunNext(lock, true)) {
      return;
    }
  }
  has_worker_ = false;  // Close waits for this, so the stream outlives its worker
  scheduler.progress.notify_all();
}

uint64_t Stream::Submitted() const {
  const Lock lock(locks::streams);
  return submitted_;
}

bool Stream::HasFinished(uint64_t count) {
  Lock lock = LockAndReviveWorkers();
  if (finished_ >= count || !scheduler.lazy) return finished_ >= count;
  const bool asked_before = queried_ > finished_;
  queried_ = std::max(queried_, count);
  if (!asked_before || awaited_ >= count) return false;
  lock.unlock();
  return WaitFor(count, After(kLaunchPatience));
}

bool Stream::WaitFor(uint64_t count, Deadline deadline) {
  Lock lock = LockAndReviveWorkers();
  const auto done = [&] { return finished_ >= count; };
  if (deadline) {
    if (scheduler.lazy) Raise(&Stream::awaited_, count);
    return scheduler.progress.wait_until(lock, *deadline, done);
  }
  while (!done()) {
    Stream* next = FirstInTheWay();
    if (!next->queue_.empty() && next->CanStart(next->queue_.front())) {
      next->RunNext(lock, false);
    } else {
      scheduler.progress.wait(lock);
    }
  }
  return true;
}

std::optional<TaskFailure> Stream::TakeFailure(uint64_t count) {
  if (failures_.empty() || failures_[0].count > count) return std::nullopt;
  TaskFailure first = failures_[0];
  std::erase_if(failures_, [&](const TaskFailure& failure) { return failure.count <= count; });
  return first;
}

void Stream::ThrowFailure(uint64_t count) {
  const Lock lock(locks::streams);
  ThrowIfFailed(TakeFailure(count));
}

void Stream::ForgetFailures(uint64_t count) {
  const Lock lock(locks::streams);
  TakeFailure(count);
}

Stream::Ends Stream::EndsOf(std::optional<int> device) {
  Ends ends;
  const Lock lock(locks::streams);
  for (const auto& stream : scheduler.open) {
    // Foothill's own streams have no device, and each has a waiter already.
    if (device ? stream->device_ == *device : stream->device_ >= 0)
      ends.emplace_back(stream, stream->submitted_);
  }
  return ends;
}

void Stream::ThrowFirstFailure(const Ends& ends) {
  const Lock lock(locks::streams);
  std::optional<TaskFailure> first;
  for (const auto& [stream, count] : ends) {
    const std::optional<TaskFailure> failure = stream->TakeFailure(count);
    if (!first) first = failure;
  }
  ThrowIfFailed(first);
}

Stream::Ends Stream::WaitForAll(std::optional<int> device) {
  Ends ends = EndsOf(device);
  for (const auto& [stream, count] : ends) stream->WaitFor(count);
  return ends;
}

void Stream::SynchronizeAll(std::optional<int> device) { ThrowFirstFailure(WaitForAll(device)); }

void Stream::AwaitSmallTasks() {
  if (!scheduler.small_tasks_were_late || UsersCode::IsRunning()) return;
  for (const auto& [stream, count] : EndsOf({})) {
    Lock lock = LockAndReviveWorkers();
    const uint64_t last = stream->finished_ < stream->overdue_ ? 0 : stream->small_;
    lock.unlock();
    if (last != 0) stream->WaitFor(last);
  }
}

void Stream::RunOnlyWhenAwaited() {
  const Lock lock(locks::streams);
  scheduler.lazy = true;
}

}  // namespace foothill
