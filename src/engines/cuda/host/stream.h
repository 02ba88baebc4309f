#pragma once

#include "engines/cuda/host/driver.h"
#include "runtime/stream.h"

namespace foothill {

// A stream of the cuda engine. A task goes onto a CUDA stream at once, with an event after it. What
// stays here is the task's hold on its memory, and its failure, until that event is seen.
class GpuStream final : public Stream {
 public:
  static std::shared_ptr<Stream> Open(int device);

  uint64_t Submit(Task task) override;
  std::shared_ptr<const Mark> Record() override;
  void SubmitWait(std::shared_ptr<const Mark> mark) override;
  bool HasFinished(uint64_t count) override;
  bool WaitFor(uint64_t count, Deadline deadline) override;

  // CUDA cannot drop work, so kDrop too waits. It drops only the failures.
  void Close(Pending pending) override;

 private:
  struct InFlight {
    Task task;
    std::shared_ptr<void> end;  // a gpu::EventId
    std::function<void()> verdict{};
    std::shared_ptr<const Mark> waits_for{};
    std::shared_ptr<Mark> sets{};
  };

  explicit GpuStream(gpu::StreamId id) : Stream(id.device), id_(id) {}

  uint64_t Enqueue(InFlight entry);

  // These need locks::streams. The caller destroys what they retire once it has let go of that.
  void RetireFinished(std::vector<InFlight>& retired, uint64_t up_to = UINT64_MAX);
  std::optional<TaskFailure> FailureOf(const InFlight& entry, std::vector<InFlight>& retired);

  const gpu::StreamId id_;
  std::mutex order_;  // held while a task's work is queued, and taken before locks::streams
  std::deque<InFlight> in_flight_;
};

}  // namespace foothill
