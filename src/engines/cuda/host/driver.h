// All that the cuda engine asks of a GPU. libfoothill_cuda.so implements it, and so does the tests'
// simulator. Memory that runs out is a std::bad_alloc, and any other failure a std::runtime_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/rows.h"

namespace foothill::gpu {

// Raise it with any change to this file or to a job's layout.
inline constexpr int kInterfaceVersion = 2;

// In place of a device's number.
inline constexpr int kPinnedHost = -1;
inline constexpr int kPageableHost = -2;  // which no kernel can reach

struct StreamId {
  int device = 0;
  void* handle = nullptr;  // a cudaStream_t
};

using EventId = void*;  // a cudaEvent_t

using foothill::Rows;

struct MemoryInfo {
  size_t free = 0;
  size_t total = 0;
};

// A call that is given a device, or a stream, makes that the thread's current device in CUDA.
class Driver {
 public:
  // Throws if there is none.
  virtual int DeviceCount() = 0;
  virtual std::string DeviceName(int device) = 0;
  virtual MemoryInfo Memory(int device) = 0;

  // For the calls that have no device of their own, which would else start up the first one.
  virtual void MakeCurrent(int device) = 0;

  // The place is a device or kPinnedHost.
  virtual void* Allocate(int place, size_t bytes) = 0;
  virtual void Free(int place, void* address) noexcept = 0;
  virtual int PlaceOf(const void* address) = 0;

  // For what is queued on the stream between the two calls.
  virtual void* AllocateInOrder(StreamId stream, size_t bytes) = 0;
  virtual void FreeInOrder(StreamId stream, void* address) noexcept = 0;

  // Lets a device's kernels use its peer's memory. False if the hardware cannot.
  virtual bool Connect(int device, int peer) = 0;

  // Neither kind waits for another stream of these kinds.
  virtual StreamId CreateStream(int device) = 0;
  virtual StreamId ThreadsOwnStream(int device) = 0;
  virtual void DestroyStream(StreamId stream) noexcept = 0;
  virtual void Synchronize(StreamId stream) = 0;

  virtual EventId Record(StreamId stream, bool is_timed) = 0;
  virtual void DestroyEvent(EventId event) noexcept = 0;
  virtual bool HasHappened(EventId event) = 0;
  virtual void Await(EventId event) = 0;
  virtual float Milliseconds(EventId start, EventId end) = 0;

  // These queue work. A copy may be between any places; a fill is of a device's memory.
  virtual void QueueWait(StreamId stream, EventId event) = 0;
  virtual void Copy(StreamId stream, const Rows& rows) = 0;
  virtual void Fill(StreamId stream, void* address, uint8_t value, size_t bytes) = 0;
  virtual void Launch(StreamId stream, std::string_view kernel, uint32_t blocks,
                      const void* job) = 0;

 protected:
  ~Driver() = default;
};

}  // namespace foothill::gpu

// A module's one export. Null if the module was built for another version.
extern "C" __attribute__((visibility("default"))) foothill::gpu::Driver* FoothillCudaDriver(
    int interface_version) noexcept;
