#include "engines/cuda/host/devices.h"

#include "base/error.h"
#include "base/settings.h"
#include "engines/cuda/host/module.h"
#include "engines/cuda/host/queue.h"
#include "engines/cuda/host/stream.h"
#include "runtime/device.h"

namespace foothill {
namespace {

// A GPU's memory, or pinned memory of the host.
class CudaPages final : public Pages {
 public:
  CudaPages(int place, size_t size) : place_(place) {
    data_ = static_cast<uint8_t*>(gpu::TheDriver().Allocate(place, size));
  }
  ~CudaPages() override { gpu::FreeIfOwner(place_, data_); }

  bool Retire() const override { return false; }

 private:
  int place_;
};

class Gpus final : public DeviceKind {
 public:
  int Count() const override { return std::min(gpu::TheDriver().DeviceCount(), kMaxDevices); }
  std::string_view SourceOfCount() const override { return "CUDA"; }

  std::vector<std::string> Names() const override {
    std::vector<std::string> names(static_cast<size_t>(Count()));
    for (int device = 0; std::string & name : names) name = gpu::TheDriver().DeviceName(device++);
    return names;
  }

  bool Connect(int device, int peer) const override {
    return gpu::TheDriver().Connect(device, peer);
  }

  std::shared_ptr<Stream> OpenStream(int device) const override { return GpuStream::Open(device); }

  std::unique_ptr<Pages> TakePages(Place place, size_t size, size_t padded_size) const override {
    const int where = place == Place::kDevice ? CurrentDevice() : gpu::kPinnedHost;
    gpu::TheDriver().MakeCurrent(CurrentOrFirstDevice());
    for (int attempt = 0; attempt < 2 && size <= static_cast<size_t>(kMaxViewSize); ++attempt) {
      // Memory that was freed while in use comes back only once its work is seen to be done.
      if (attempt > 0) Stream::WaitForAll({});
      try {
        return std::make_unique<CudaPages>(where, padded_size);
      } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): reported below
      }
    }
    Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "CUDA refused {} bytes", size);
  }

  MemoryTotals Totals() const override {
    const gpu::MemoryInfo info = gpu::TheDriver().Memory(CurrentOrFirstDevice());
    return {.free = info.free, .total = info.total};
  }

  void SetCopy(Task& task, const Rows& rows, std::array<MemoryPin, 2> pins) const override {
    gpu::SetWork(task, [rows, held = std::move(pins)](gpu::Queue& queue) { queue.Copy(rows); });
  }

  void SetFill(Task& task, void* address, uint8_t value, size_t count,
               MemoryPin pin) const override {
    gpu::SetWork(
        task, [=, held = std::move(pin)](gpu::Queue& queue) { queue.Fill(address, value, count); });
  }

  void RunNow(Task& task) const override {
    if (!task.on_device) return task.work();
    gpu::Queue queue(gpu::TheDriver().ThreadsOwnStream(CurrentOrFirstDevice()));
    task.on_device(queue);
    queue.Wait();
  }

  float MillisecondsBetween(const Mark& start, const Mark& end) const override {
    return gpu::TheDriver().Milliseconds(start.device_event.get(), end.device_event.get());
  }
};

constinit const Gpus kGpus{};

}  // namespace

const DeviceKind& CudaDevices() { return kGpus; }

}  // namespace foothill
