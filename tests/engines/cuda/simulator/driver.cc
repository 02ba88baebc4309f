// Two simulated GPUs behind the engine's Driver. Queued work runs as late as CUDA's rules allow,
// and freeing waits for nothing, so a missing wait or a missing hold on memory shows.
#include "engines/cuda/host/driver.h"

#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <random>
#include <vector>

#include "base/bytes.h"
#include "engines/cuda/device/kernels.h"
#include "engines/cuda/simulator/memory.h"
#include "engines/cuda/simulator/threads.h"

namespace foothill::simulator {
namespace {

using gpu::EventId;
using gpu::StreamId;
using Lock = std::lock_guard<std::recursive_mutex>;

struct Line {
  void RunNext() {
    const std::function<void()> work = std::move(pending.front());
    pending.pop_front();
    work();
  }

  std::deque<std::function<void()>> pending;
};

struct Event {
  void Await() const {
    while (time == 0) line->RunNext();
  }

  Line* line;
  bool is_timed;
  uint64_t time = 0;
  int queries = 0;
};

const std::shared_ptr<Event>& EventOf(EventId event) {
  return *static_cast<std::shared_ptr<Event>*>(event);
}

class SimulatedDriver final : public gpu::Driver {
 public:
  int DeviceCount() override { return 2; }
  std::string DeviceName(int /*device*/) override { return "a simulator on the CPU, not a GPU"; }

  gpu::MemoryInfo Memory(int /*device*/) override {
    const Lock lock(mutex_);
    return {kCapacity - BytesInUse(), kCapacity};
  }

  void MakeCurrent(int /*device*/) override {}

  void* Allocate(int place, size_t bytes) override {
    const Lock lock(mutex_);
    return simulator::Allocate(place, bytes);
  }

  void Free(int /*place*/, void* address) noexcept override {
    const Lock lock(mutex_);
    simulator::Free(address);
  }

  int PlaceOf(const void* address) override {
    const Lock lock(mutex_);
    return simulator::PlaceOf(address);
  }

  void* AllocateInOrder(StreamId stream, size_t bytes) override {
    return Allocate(stream.device, bytes);
  }

  void FreeInOrder(StreamId stream, void* address) noexcept override {
    Queue(stream, [address] { simulator::Free(address); });
  }

  bool Connect(int /*device*/, int /*peer*/) override { return false; }

  StreamId CreateStream(int device) override {
    const Lock lock(mutex_);
    return {device, &handles_.emplace_back()};
  }

  StreamId ThreadsOwnStream(int device) override {
    thread_local char own = 0;
    return {device, &own};
  }

  void DestroyStream(StreamId stream) noexcept override { Synchronize(stream); }

  void Synchronize(StreamId stream) override {
    const Lock lock(mutex_);
    for (Line& line = lines_[stream.handle]; !line.pending.empty();) line.RunNext();
  }

  EventId Record(StreamId stream, bool is_timed) override {
    const Lock lock(mutex_);
    const auto event = std::make_shared<Event>(Event{&lines_[stream.handle], is_timed});
    Queue(stream, [this, event] { event->time = ++clock_; });
    return new std::shared_ptr<Event>(event);
  }

  void DestroyEvent(EventId event) noexcept override { delete &EventOf(event); }

  // So that a program that polls gets there in the end.
  bool HasHappened(EventId id) override {
    constexpr int kQueriesBeforeProgress = 50;
    const Lock lock(mutex_);
    Event& event = *EventOf(id);
    if (++event.queries >= kQueriesBeforeProgress) event.Await();
    return event.time != 0;
  }

  void Await(EventId event) override {
    const Lock lock(mutex_);
    EventOf(event)->Await();
  }

  float Milliseconds(EventId start, EventId end) override {
    const Lock lock(mutex_);
    for (const EventId event : {start, end}) {
      if (!EventOf(event)->is_timed || EventOf(event)->time == 0) Abort("an event has no time");
    }
    return static_cast<float>(EventOf(end)->time) - static_cast<float>(EventOf(start)->time);
  }

  void QueueWait(StreamId stream, EventId event) override {
    Queue(stream, [held = EventOf(event)] { held->Await(); });
  }

  void Copy(StreamId stream, const gpu::Rows& rows) override {
    const bool to_pageable = PlaceOf(rows.to) == gpu::kPageableHost;
    const bool from_pageable = PlaceOf(rows.from) == gpu::kPageableHost;
    Queue(stream, [=] {
      for (size_t row = 0; row < rows.height; ++row) {
        void* to = static_cast<char*>(rows.to) + row * rows.to_pitch;
        const void* from = static_cast<const char*>(rows.from) + row * rows.from_pitch;
        if (AddressOf(to) - AddressOf(from) + rows.width - 1 < 2 * rows.width - 1)
          Abort("a copy onto itself");
        std::memcpy(to_pageable ? to : Reach(to, rows.width, 1),
                    from_pageable ? from : Reach(from, rows.width, 1), rows.width);
      }
    });
  }

  void Fill(StreamId stream, void* address, uint8_t value, size_t bytes) override {
    if (PlaceOf(address) < 0) Abort("a fill of host memory");
    Queue(stream, [=] { std::memset(Reach(address, bytes, 1), value, bytes); });
  }

  void Launch(StreamId stream, std::string_view kernel, uint32_t blocks, const void* job) override {
    cuda::LauncherOf(kernel)(stream, blocks, job);
  }

  void QueueGrid(StreamId stream, Grid grid) {
    const auto* job = static_cast<const uint8_t*>(grid.job);
    Queue(stream, [this, grid, copy = std::vector(job, job + grid.job_bytes)]() mutable {
      grid.job = copy.data();
      RunGrid(grid, random_() % 2 == 0);
    });
  }

 private:
  void Queue(StreamId stream, std::function<void()> work) {
    const Lock lock(mutex_);
    lines_[stream.handle].pending.push_back(std::move(work));
  }

  std::recursive_mutex mutex_;
  std::deque<char> handles_;
  std::map<void*, Line> lines_;  // any handle is a stream, as a caller may bring its own
  uint64_t clock_ = 0;
  std::mt19937 random_{1};
};

SimulatedDriver& driver = *new SimulatedDriver;

}  // namespace

void QueueGrid(StreamId stream, const Grid& grid) { driver.QueueGrid(stream, grid); }

}  // namespace foothill::simulator

foothill::gpu::Driver* FoothillCudaDriver(int interface_version) noexcept {
  return interface_version == foothill::gpu::kInterfaceVersion ? &foothill::simulator::driver
                                                               : nullptr;
}

// For the Python tests, in place of PyTorch's own.
extern "C" __attribute__((visibility("default"))) void FoothillSimulatorSynchronize(void* stream) {
  foothill::simulator::driver.Synchronize({0, stream});
}
