// What one task uses to put its work on a GPU's stream.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "engines/cuda/host/driver.h"
#include "runtime/task.h"

namespace foothill::gpu {

class Queue : public DeviceQueue {
 public:
  static constexpr size_t kMostReportBytes = 1024;

  explicit Queue(StreamId stream);
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  // Device memory, aligned to 256 bytes, for the work that is queued through this object.
  uint8_t* Scratch(size_t bytes);

  // Whether kernels can use the address. Throws for another GPU's memory that they cannot.
  bool Reaches(const void* address, std::string_view name);

  // Whether any of those addresses was pinned host memory.
  bool UsesHostMemory() const { return uses_host_memory_; }

  // The two sides may overlap.
  void Copy(const Rows& rows);
  void Copy(void* to, const void* from, size_t bytes) { Copy({to, bytes, from, bytes, bytes}); }
  void Fill(void* address, uint8_t value, size_t bytes);

  template <class Job>
  void Launch(std::string_view kernel, uint32_t blocks, const Job& job) {
    driver_.Launch(stream_, kernel, blocks, &job);
  }

  // For a task that can fail on the device: `judge` gets a copy of those bytes once the task is
  // done, and may throw. Nothing waits for it here.
  void Report(const void* on_device, size_t bytes, std::function<void(const void*)> judge);

  // What Report left to do, if anything. Call it only after the work is done.
  std::function<void()> TakeVerdict() { return std::exchange(verdict_, nullptr); }

  // For all that is on the stream.
  void Wait() { driver_.Synchronize(stream_); }

 private:
  Driver& driver_;
  StreamId stream_;
  std::vector<void*> scratch_;
  std::function<void()> verdict_;
  bool uses_host_memory_ = false;
};

// The work puts its steps on the GPU's stream when the task is submitted.
template <class Work>
void SetWork(Task& task, Work work) {
  task.on_device = [work = std::move(work)](DeviceQueue& queue) {
    work(static_cast<Queue&>(queue));
  };
}

}  // namespace foothill::gpu
