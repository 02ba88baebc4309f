// This check finds host memory where a device needs its own, and the reverse.
#include <fmt/format.h>

#include "aicore/observers/callers.h"
#include "base/bytes.h"
#include "base/journal.h"
#include "base/settings.h"
#include "runtime/host_events.h"

namespace foothill::checks {
namespace {

// Memory for ICPU_RUN_KF serves as both kinds, so for that there is no answer.
std::optional<bool> IsOnHost(const void* address) {
  const std::optional<Region> region = RegionAt(AddressOf(address));
  if (region && region->place == Place::kCpuRoute) return std::nullopt;
  return !region || region->place == Place::kHost;
}

class WrongMemory {
 public:
  static void On(const CopyAsked& copy) {
    // Bit 1 of these kinds says that the source is a device, and bit 0 that the destination is.
    constexpr std::string_view kKinds[] = {"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST",
                                           "DEVICE_TO_DEVICE"};
    if (copy.kind > ACL_MEMCPY_DEVICE_TO_DEVICE) return;
    const std::optional<bool> from_host = IsOnHost(copy.src);
    const std::optional<bool> to_host = IsOnHost(copy.dst);
    if (!from_host || !to_host) return;
    const int right = (*from_host ? 0 : 2) + (*to_host ? 0 : 1);
    if (right == copy.kind) return;
    Warn(fmt::format("this copy has the kind ACL_MEMCPY_{}, but its addresses make it {}",
                     kKinds[copy.kind], kKinds[right]));
  }

  static void On(const TaskQueued& event) {
    const Task& task = event.task;
    if (task.name.starts_with("aclrtMem")) return;
    for (const Touch& touch : task.touches) {
      if (touch.view.storage == nullptr || touch.view.Count() == 0 ||
          IsOnHost(touch.view.storage) != true)
        continue;
      return Warn(fmt::format(
          "{} is given host memory, which a device cannot reach",
          task.is_users_kernel ? fmt::format("the kernel {}", task.kernel) : task.name));
    }
  }

 private:
  static void Warn(std::string message) {
    if (!CurrentSettings().Checks(Kind::kWrongMemory)) return;
    RecordOnHost(
        {.kind = Kind::kWrongMemory, .severity = Severity::kWarning, .message = std::move(message)},
        Callers::Capture());
  }
};

[[maybe_unused]] const bool kComparesPlaces =
    UnderCheck() && (host_events.Subscribe(*new WrongMemory), true);

}  // namespace
}  // namespace foothill::checks
