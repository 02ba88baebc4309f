// Memory and handles that are still alive at aclFinalize.
#include <fmt/format.h>

#include <map>
#include <utility>

#include "aicore/observers/callers.h"
#include "base/journal.h"
#include "base/settings.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"

namespace foothill::checks {
namespace {

// torch_npu keeps its pools, and Python its tensors, until the process ends.
bool IsOfTorchNpu(const Callers& callers) {
  const std::vector<CodeAddress> frames = callers.Addresses();
  return !frames.empty() && frames.front().module.ends_with("/libtorch_npu.so");
}

class Leak {
 public:
  void On(const MemoryMade& memory) {
    if (memory.place == Place::kCpuRoute) return;
    Add(memory.address, fmt::format("{} memory of {} bytes",
                                    memory.place == Place::kHost ? "host" : "device", memory.size));
  }
  void On(const HandleMade& made) { Add(made.handle, fmt::format("this {}", made.kind)); }
  void On(const MemoryFreed& memory) { Remove(memory.address); }
  void On(const HandleEnded& ended) { Remove(ended.handle); }

  void On(const Finalizing& /*event*/) {
    std::unique_lock lock(locks::listeners);
    const std::map<uintptr_t, Thing> leaked = std::exchange(alive_, {});
    lock.unlock();
    if (!CurrentSettings().Checks(Kind::kLeak)) return;
    for (const auto& [id, thing] : leaked) {
      if (IsOfTorchNpu(thing.made)) continue;
      RecordOnHost({.kind = Kind::kLeak,
                    .severity = Severity::kWarning,
                    .message = thing.what + " is still alive at aclFinalize"},
                   thing.made);
    }
  }

 private:
  struct Thing {
    std::string what;
    Callers made;
  };

  void Add(uintptr_t id, std::string what) {
    Thing thing{std::move(what), Callers::Capture()};
    const std::lock_guard lock(locks::listeners);
    alive_[id] = std::move(thing);
  }

  void Remove(uintptr_t id) {
    const std::lock_guard lock(locks::listeners);
    alive_.erase(id);
  }

  std::map<uintptr_t, Thing> alive_;  // handles are far from any address
};

[[maybe_unused]] const bool kFindsLeaks = UnderCheck() && (host_events.Subscribe(*new Leak), true);

}  // namespace
}  // namespace foothill::checks
