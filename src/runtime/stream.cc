#include "runtime/stream.h"

#include <pthread.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <thread>
#include <vector>

#include "base/error.h"
#include "base/float_environment.h"
#include "runtime/locks.h"

namespace foothill {
namespace {

// Below this, waking a worker costs about as much as the task.
constexpr int64_t kInlineBytes = int64_t{256} << 10;

// Guarded by locks::streams, as is every stream.
struct Scheduler {
  std::vector<std::shared_ptr<Stream>> open;
  std::condition_variable progress;  // a task ended, or a pause did
  int running_tasks = 0;
  int pauses = 0;
  bool workers_lost = false;  // to a fork
  bool exiting = false;
};
Scheduler& scheduler = *new Scheduler;

// The program's signal handlers should not find themselves on a thread that it knows nothing of.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGPROF}) sigdelset(&signals, fault);
    pthread_sigmask(SIG_BLOCK, &signals, &saved_);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;

 private:
  sigset_t saved_{};
};

}  // namespace

std::shared_ptr<Stream> Stream::Open(int device) {
  std::shared_ptr<Stream> stream(new Stream(device));
  const Lock lock(locks::streams);
  scheduler.open.push_back(stream);
  return stream;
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

bool Stream::CanStart(const Task& task) const {
  return !running_ && scheduler.pauses == 0 &&
         (task.after.stream == nullptr || task.after.stream->finished_ >= task.after.count);
}

StreamPoint Stream::Submit(Task task) {
  Lock lock = LockAndReviveWorkers();
  if (closed_) Fail(ACL_ERROR_RT_INVALID_HANDLE, "the stream was destroyed");
  // So that running out of memory can itself be recorded.
  failures_.reserve(std::bit_ceil(failures_.size() + (submitted_ - finished_) + 1));
  if (task.bytes <= kInlineBytes && queue_.empty() && CanStart(task)) {
    const uint64_t count = ++submitted_;
    Run(std::move(task), lock);
    return {shared_from_this(), count};
  }
  StartWorker();
  queue_.push_back(std::move(task));
  StreamPoint point{shared_from_this(), ++submitted_};
  lock.unlock();
  wake_worker_.notify_one();
  return point;
}

void Stream::Run(Task task, Lock& lock) {
  running_ = true;
  ++scheduler.running_tasks;
  // What follows a failure on another stream would otherwise work on its garbage unnoticed.
  std::optional<Failure> failure;
  if (const Stream* other = task.after.stream.get();
      other != nullptr && !other->failures_.empty() &&
      other->failures_[0].count <= task.after.count) {
    failure = other->failures_[0];
  }
  lock.unlock();
  try {
    const DefaultFloatEnvironment environment;
    if (task.work) task.work();
  } catch (...) {
    failure = Failure{0, task.name, std::current_exception()};
  }
  task = {};  // lets go of its memory before anyone learns that it is done
  lock.lock();
  ++finished_;
  if (failure) failures_.push_back({finished_, failure->task, failure->exception});
  running_ = false;
  --scheduler.running_tasks;
  scheduler.progress.notify_all();
  if (!queue_.empty()) wake_worker_.notify_one();
}

void Stream::RunNext(Lock& lock) {
  Task task = std::move(queue_.front());
  queue_.pop_front();
  Run(std::move(task), lock);
}

void Stream::StartWorker() {
  if (has_worker_) return;
  const BlockedSignals blocked;
  std::thread([this] { Work(); }).detach();
  has_worker_ = true;
}

void Stream::Work() {
  pthread_setname_np(pthread_self(), "foothill-stream");
  Lock lock(locks::streams);
  while (!scheduler.exiting && !(closed_ && queue_.empty())) {
    if (CanStartNext()) {
      RunNext(lock);
    } else {
      (queue_.empty() || running_ ? wake_worker_ : scheduler.progress).wait(lock);
    }
  }
  has_worker_ = false;  // Close waits for this, so the stream outlives its worker
  scheduler.progress.notify_all();
}

StreamPoint Stream::End() {
  const Lock lock(locks::streams);
  return {shared_from_this(), submitted_};
}

bool Stream::HasFinished(uint64_t count) {
  const Lock lock = LockAndReviveWorkers();
  return finished_ >= count;
}

bool Stream::WaitFor(uint64_t count, Deadline deadline) {
  Lock lock = LockAndReviveWorkers();
  const auto done = [&] { return finished_ >= count; };
  if (deadline) return scheduler.progress.wait_until(lock, *deadline, done);
  while (!done()) {
    if (CanStartNext()) {
      RunNext(lock);
    } else {
      scheduler.progress.wait(lock);
    }
  }
  return true;
}

void Stream::ThrowFailure(uint64_t count) {
  Lock lock(locks::streams);
  if (failures_.empty() || failures_[0].count > count) return;
  const Failure failure = failures_[0];
  std::erase_if(failures_, [&](const Failure& other) { return other.count <= count; });
  lock.unlock();
  try {
    std::rethrow_exception(failure.exception);
  } catch (const std::bad_alloc&) {
    Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "{} ran out of memory", failure.task);
  } catch (const std::exception& error) {
    Fail(ACL_ERROR_RT_AICORE_EXCEPTION, "{} failed: {}", failure.task, error.what());
  }
}

void Stream::Synchronize() {
  const uint64_t count = End().count;
  WaitFor(count);
  ThrowFailure(count);
}

void Stream::Close(Pending pending) {
  Lock lock = LockAndReviveWorkers();
  closed_ = true;
  if (pending == Pending::kDrop) {
    for (Task& task : queue_) task = {};  // they stay as blanks, so that points are still reached
    scheduler.progress.notify_all();
  }
  const uint64_t count = submitted_;
  lock.unlock();
  WaitFor(count);
  lock.lock();
  wake_worker_.notify_one();
  scheduler.progress.wait(lock, [&] { return !has_worker_; });
  std::erase(scheduler.open, shared_from_this());
  lock.unlock();
  if (pending == Pending::kRun) ThrowFailure(count);
}

void Stream::SynchronizeAll(std::optional<int> device) {
  std::vector<StreamPoint> ends;
  {
    const Lock lock(locks::streams);
    for (const auto& stream : scheduler.open) {
      if (!device || *device == stream->device_) ends.push_back({stream, stream->submitted_});
    }
  }
  for (const StreamPoint& end : ends) end.stream->WaitFor(end.count);
  for (const StreamPoint& end : ends) end.stream->ThrowFailure(end.count);
}

void Stream::PauseAll() {
  Lock lock(locks::streams);
  ++scheduler.pauses;
  scheduler.progress.wait(lock, [] { return scheduler.running_tasks == 0; });
}

void Stream::ResumeAll() {
  const Lock lock(locks::streams);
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
  }
  scheduler.pauses = 0;
  scheduler.workers_lost = true;
}

void Stream::StopWorkersAtExit() {
  Lock lock(locks::streams);
  scheduler.exiting = true;
  scheduler.progress.wait(lock, [] { return scheduler.running_tasks == 0; });
}

}  // namespace foothill
