#include <cstring>

#include "base/error.h"
#include "base/settings.h"
#include "runtime/device_kind.h"

namespace foothill {
namespace {

class Cpu final : public DeviceKind {
 public:
  int Count() const override { return CurrentSettings().devices; }
  std::string_view SourceOfCount() const override {
    return "FOOTHILL_DEVICES or ASCEND_RT_VISIBLE_DEVICES";
  }
  std::vector<std::string> Names() const override { return {}; }

  // All devices share one memory, so any two are peers already.
  bool Connect(int /*device*/, int /*peer*/) const override { return true; }

  std::shared_ptr<Stream> OpenStream(int device) const override { return Stream::Open(device); }

  std::unique_ptr<Pages> TakePages(Place place, size_t size, size_t padded_size) const override {
    return TakeOrdinaryPages(place, size, padded_size);
  }

  MemoryTotals Totals() const override { return OrdinaryMemoryTotals(); }

  void SetCopy(Task& task, const Rows& rows, std::array<MemoryPin, 2> pins) const override {
    task.work = [rows, held = std::move(pins)] {
      for (size_t row = 0; row < rows.height; ++row) {
        std::memmove(static_cast<char*>(rows.to) + row * rows.to_pitch,
                     static_cast<const char*>(rows.from) + row * rows.from_pitch, rows.width);
      }
    };
  }

  void SetFill(Task& task, void* address, uint8_t value, size_t count,
               MemoryPin pin) const override {
    task.work = [=, held = std::move(pin)] { std::memset(address, value, count); };
  }

  void RunNow(Task& task) const override { task.work(); }

  float MillisecondsBetween(const Mark& start, const Mark& end) const override {
    return std::chrono::duration<float, std::milli>(*end.time - *start.time).count();
  }
};

constinit const Cpu kCpu{};

}  // namespace

const DeviceKind& CpuDevices() { return kCpu; }

void RequireCpuDevices(std::string_view feature) {
  if (&CurrentDevices() != &kCpu)
    Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the cuda engine has no {}", feature);
}

}  // namespace foothill
