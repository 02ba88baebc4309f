#include "engines/cuda/host/stream.h"

#include <bit>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/float_environment.h"
#include "engines/cuda/host/module.h"
#include "engines/cuda/host/queue.h"
#include "runtime/locks.h"

namespace foothill {

std::shared_ptr<Stream> GpuStream::Open(int device) {
  return Enrol(std::shared_ptr<Stream>(new GpuStream(gpu::TheDriver().CreateStream(device))));
}

uint64_t GpuStream::Submit(Task task) {
  if (task.is_users_kernel) {
    Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "an Ascend C kernel runs on the virtual core, which cannot reach a GPU's memory; set "
         "FOOTHILL_ENGINE to native or aicore");
  }
  InFlight entry{std::move(task), nullptr};
  // Work that is only the host's has its turn when the stream's progress is next looked at.
  if (!entry.task.on_device) entry.verdict = std::exchange(entry.task.work, nullptr);
  return Enqueue(std::move(entry));
}

std::shared_ptr<const Mark> GpuStream::Record() {
  auto mark = std::make_shared<Mark>();
  mark->stream = shared_from_this();
  mark->count = Enqueue({.task = {}, .end = nullptr, .sets = mark});
  return mark;
}

void GpuStream::SubmitWait(std::shared_ptr<const Mark> mark) {
  Enqueue({.task = {}, .end = nullptr, .waits_for = std::move(mark)});
}

uint64_t GpuStream::Enqueue(InFlight entry) {
  gpu::Driver& driver = gpu::TheDriver();
  std::vector<InFlight> retired;
  const std::lock_guard order(order_);
  if (closed_) Fail(ACL_ERROR_RT_INVALID_HANDLE, "the stream was destroyed");
  try {
    if (entry.waits_for != nullptr) driver.QueueWait(id_, entry.waits_for->device_event.get());
    if (entry.task.on_device) {
      const DefaultFloatEnvironment environment;
      gpu::Queue queue(id_);
      entry.task.on_device(queue);
      entry.verdict = queue.TakeVerdict();
    }
    entry.end = {driver.Record(id_, entry.sets != nullptr),
                 [&driver](gpu::EventId event) { driver.DestroyEvent(event); }};
  } catch (...) {
    driver.Synchronize(id_);  // a part of the task may be using its memory
    throw;
  }
  if (entry.sets != nullptr) entry.sets->device_event = entry.end;
  const std::lock_guard lock(locks::streams);
  RetireFinished(retired);
  failures_.reserve(std::bit_ceil(failures_.size() + in_flight_.size() + 1));
  in_flight_.push_back(std::move(entry));
  return ++submitted_;
}

std::optional<TaskFailure> GpuStream::FailureOf(const InFlight& entry,
                                                std::vector<InFlight>& retired) {
  if (const Mark* mark = entry.waits_for.get()) {
    auto& other = static_cast<GpuStream&>(*mark->stream);
    if (other.finished_ < mark->count) other.RetireFinished(retired, mark->count);
    return mark->failure;
  }
  if (entry.verdict) entry.verdict();
  return std::nullopt;
}

void GpuStream::RetireFinished(std::vector<InFlight>& retired, uint64_t up_to) {
  gpu::Driver& driver = gpu::TheDriver();
  while (!in_flight_.empty() && finished_ < up_to) {
    InFlight& entry = in_flight_.front();
    std::optional<TaskFailure> failure;
    try {
      if (!driver.HasHappened(entry.end.get())) return;
      failure = FailureOf(entry, retired);
    } catch (...) {
      failure = TaskFailure{0, entry.task.name.empty() ? "the GPU" : entry.task.name,
                            std::current_exception()};
    }
    const std::shared_ptr<Mark> mark = entry.sets;
    retired.push_back(std::move(entry));
    in_flight_.pop_front();
    ++finished_;
    if (failure) failures_.push_back({finished_, failure->task, failure->exception});
    if (mark == nullptr) continue;
    mark->time = std::chrono::steady_clock::now();
    if (!failures_.empty()) mark->failure = failures_[0];
  }
}

bool GpuStream::HasFinished(uint64_t count) {
  std::vector<InFlight> retired;
  const std::lock_guard lock(locks::streams);
  RetireFinished(retired);
  return finished_ >= count;
}

bool GpuStream::WaitFor(uint64_t count, Deadline deadline) {
  constexpr std::chrono::microseconds kPollInterval(50);
  while (!HasFinished(count)) {
    // CUDA has no wait with a time limit.
    if (deadline) {
      if (std::chrono::steady_clock::now() >= *deadline) return false;
      std::this_thread::sleep_for(kPollInterval);
      continue;
    }
    std::unique_lock lock(locks::streams);
    if (finished_ >= count) break;
    const std::shared_ptr<void> end = in_flight_[count - finished_ - 1].end;
    lock.unlock();
    try {
      gpu::TheDriver().Await(end.get());
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the next query tells it
    }
  }
  return true;
}

void GpuStream::Close(Pending pending) {
  gpu::Driver& driver = gpu::TheDriver();
  {
    const std::lock_guard order(order_);
    closed_ = true;
  }
  const uint64_t count = Submitted();
  WaitFor(count, {});
  Withdraw();
  driver.DestroyStream(id_);
  if (pending == Pending::kRun) ThrowFailure(count);
}

}  // namespace foothill
