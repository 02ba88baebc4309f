#include "runtime/stream.h"

#include <pthread.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <thread>
#include <vector>

#include "base/error.h"
#include "base/float_environment.h"
#include "base/settings.h"
#include "runtime/gpu_stream.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"

namespace foothill {
namespace {

// Up to this, waking a worker and moving the data to its core's cache would be a good part of the
// cost.
constexpr int64_t kInlineBytes = int64_t{2} << 20;

// Guarded by locks::streams, as is every stream.
struct Scheduler {
  std::vector<std::shared_ptr<Stream>> open;
  std::condition_variable progress;  // a task ended, or a pause did
  int running_tasks = 0;
  int busy_workers = 0;
  int queued_borrowers = 0;
  int forks = 0;              // under way: no new task may borrow
  int pauses = 0;             // of those forks, the ones that let no task start
  bool workers_lost = false;  // to a fork
  bool workers_stopped = false;
  bool lazy = false;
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

}  // namespace

std::shared_ptr<Stream> Stream::Open(int device) {
  if (device >= 0 && CurrentSettings().engine == Engine::kCuda) return GpuStream::Open(device);
  return Enrol(std::shared_ptr<Stream>(new Stream(device)));
}

std::shared_ptr<Stream> Stream::Enrol(std::shared_ptr<Stream> stream) {
  const Lock lock(locks::streams);
  scheduler.open.push_back(stream);
  return stream;
}

void Stream::Withdraw() {
  const Lock lock(locks::streams);
  std::erase(scheduler.open, shared_from_this());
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
  host_events.Announce(TaskQueued{task});
  return Add({std::move(task), nullptr, nullptr});
}

std::shared_ptr<const Mark> Stream::Record() {
  auto mark = std::make_shared<Mark>();
  mark->stream = shared_from_this();
  mark->count = Add({{}, nullptr, mark});
  return mark;
}

void Stream::SubmitWait(std::shared_ptr<const Mark> mark) { Add({{}, std::move(mark), nullptr}); }

uint64_t Stream::Add(Entry entry) {
  Lock lock = LockAndReviveWorkers();
  const int borrows = entry.task.borrows ? 1 : 0;
  scheduler.progress.wait(lock, [&] { return borrows == 0 || scheduler.forks == 0; });
  if (closed_) Fail(ACL_ERROR_RT_INVALID_HANDLE, "the stream was destroyed");
  // So that running out of memory can itself be recorded.
  failures_.reserve(std::bit_ceil(failures_.size() + (submitted_ - finished_) + 1));
  if (entry.task.bytes <= kInlineBytes && !scheduler.lazy && queue_.empty() && CanStart(entry)) {
    const uint64_t count = ++submitted_;
    Run(std::move(entry), lock);
    return count;
  }
  StartWorker();
  queue_.push_back(std::move(entry));
  scheduler.queued_borrowers += borrows;
  const uint64_t count = ++submitted_;
  lock.unlock();
  wake_worker_.notify_one();
  return count;
}

bool Stream::CanStart(const Entry& entry) const {
  const Mark* mark = entry.waits_for.get();
  return !running_ && scheduler.pauses == 0 &&
         (mark == nullptr || mark->stream->finished_ >= mark->count);
}

// The stream whose next task this one needs first, if that task can start. A mark is always older
// than a wait for it, so the chain ends.
Stream* Stream::NextToRun() {
  Stream* stream = this;
  while (!stream->queue_.empty() && !stream->running_ && scheduler.pauses == 0) {
    if (stream->CanStart(stream->queue_.front())) return stream;
    stream = stream->queue_.front().waits_for->stream.get();
  }
  return nullptr;
}

void Stream::Run(Entry entry, Lock& lock) {
  std::optional<TaskFailure> failure;
  if (entry.waits_for != nullptr) failure = entry.waits_for->failure;
  if (entry.sets != nullptr) {
    entry.sets->time = std::chrono::steady_clock::now();
    if (!failures_.empty()) entry.sets->failure = failures_[0];
  }
  if (entry.task.work) {
    running_ = true;
    ++scheduler.running_tasks;
    lock.unlock();
    try {
      const DefaultFloatEnvironment environment;
      entry.task.work();
    } catch (...) {
      failure = TaskFailure{0, entry.task.name, std::current_exception()};
    }
    entry = {};  // lets go of its memory before anyone learns that it is done
    lock.lock();
    running_ = false;
    --scheduler.running_tasks;
  }
  ++finished_;
  if (failure) failures_.push_back({finished_, failure->task, failure->exception});
  scheduler.progress.notify_all();
  if (!queue_.empty()) wake_worker_.notify_one();
}

void Stream::RunNext(Lock& lock) {
  Entry entry = std::move(queue_.front());
  queue_.pop_front();
  scheduler.queued_borrowers -= entry.task.borrows ? 1 : 0;
  Run(std::move(entry), lock);
}

void Stream::StartWorker() {
  if (has_worker_ || scheduler.lazy) return;
  const BlockedSignals blocked;
  std::thread([this] { Work(); }).detach();
  has_worker_ = true;
}

void Stream::Work() {
  pthread_setname_np(pthread_self(), "foothill-stream");
  Lock lock(locks::streams);
  while (!scheduler.workers_stopped && !(closed_ && queue_.empty())) {
    if (!queue_.empty() && CanStart(queue_.front())) {
      ++scheduler.busy_workers;
      RunNext(lock);
      --scheduler.busy_workers;
    } else {
      (queue_.empty() || running_ ? wake_worker_ : scheduler.progress).wait(lock);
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
  lock.unlock();
  return asked_before && WaitFor(count);
}

bool Stream::WaitFor(uint64_t count, Deadline deadline) {
  Lock lock = LockAndReviveWorkers();
  const auto done = [&] { return finished_ >= count; };
  if (deadline && !scheduler.lazy) return scheduler.progress.wait_until(lock, *deadline, done);
  while (!done()) {
    if (Stream* next = NextToRun()) {
      next->RunNext(lock);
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

// The entries stay as blanks, so that whoever waits for them is released.
void Stream::DropQueued() {
  const TaskFailure dropped{
      0, "aclrtRecordEvent",
      std::make_exception_ptr(std::runtime_error("its stream was destroyed by force"))};
  for (Entry& entry : queue_) {
    if (entry.sets != nullptr) entry.sets->failure = dropped;
    scheduler.queued_borrowers -= entry.task.borrows ? 1 : 0;
    entry = {};
  }
  scheduler.progress.notify_all();
}

void Stream::Close(Pending pending) {
  Lock lock = LockAndReviveWorkers();
  closed_ = true;
  if (pending == Pending::kDrop) DropQueued();
  const uint64_t count = submitted_;
  lock.unlock();
  WaitFor(count);
  lock.lock();
  wake_worker_.notify_one();
  scheduler.progress.wait(lock, [&] { return !has_worker_; });
  std::erase(scheduler.open, shared_from_this());
  if (pending == Pending::kRun) ThrowIfFailed(TakeFailure(count));
}

std::vector<std::pair<std::shared_ptr<Stream>, uint64_t>> Stream::WaitForAll(
    std::optional<int> device) {
  std::vector<std::pair<std::shared_ptr<Stream>, uint64_t>> ends;
  Lock lock(locks::streams);
  for (const auto& stream : scheduler.open) {
    if (!device || *device == stream->device_) ends.emplace_back(stream, stream->submitted_);
  }
  lock.unlock();
  for (const auto& [stream, count] : ends) stream->WaitFor(count);
  return ends;
}

void Stream::SynchronizeAll(std::optional<int> device) {
  const auto ends = WaitForAll(device);
  const Lock lock(locks::streams);
  std::optional<TaskFailure> first;
  for (const auto& [stream, count] : ends) {
    const std::optional<TaskFailure> failure = stream->TakeFailure(count);
    if (!first) first = failure;
  }
  ThrowIfFailed(first);
}

void Stream::PauseAll() {
  Lock lock(locks::streams);
  ++scheduler.forks;
  while (scheduler.lazy && scheduler.queued_borrowers > 0) {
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
  scheduler.progress.wait(
      lock, [] { return scheduler.queued_borrowers == 0 || scheduler.workers_stopped; });
  ++scheduler.pauses;
  scheduler.progress.wait(lock, [] { return scheduler.running_tasks == 0; });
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
  }
  scheduler.forks = 0;
  scheduler.pauses = 0;
  scheduler.workers_lost = true;
}

void Stream::RunOnlyWhenAwaited() {
  const Lock lock(locks::streams);
  scheduler.lazy = true;
}

// Only for the workers: the program's own threads are its affair, and this may be one of them,
// exiting from a signal handler in the middle of a task.
void Stream::StopWorkers() {
  Lock lock(locks::streams);
  scheduler.workers_stopped = true;
  scheduler.progress.wait(lock, [] { return scheduler.busy_workers == 0; });
}

}  // namespace foothill
