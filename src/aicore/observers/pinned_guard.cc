#include "aicore/observers/pinned_guard.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include "aicore/observers/view_runs.h"
#include "base/bytes.h"
#include "base/settings.h"
#include "runtime/locks.h"

namespace foothill::checks {
namespace {

// Each claim costs a system call whenever a task uses its allocation, so later ones are let go.
constexpr size_t kMostClaims = 16;

void ProtectPages(ByteRange pages, int protection) {
  mprotect(LoadAs<void*>(&pages.begin), static_cast<size_t>(pages.end - pages.begin), protection);
}

}  // namespace

// A task's claims last until it has run or is dropped.
class PinnedGuard::Claimant {
 public:
  Claimant(PinnedGuard& guard, const Task& task, bool is_queued) : guard_(guard) {
    const std::lock_guard lock(locks::listeners);
    for (const Touch& touch : task.touches) {
      Allocation* allocation = guard.AllocationAt(AddressOf(touch.view.storage));
      if (allocation == nullptr) continue;
      addresses.push_back(AddressOf(touch.view.storage));
      if (is_queued && !task.is_users_kernel) Stake(*allocation, task.name, touch);
    }
  }
  Claimant(const Claimant&) = delete;
  Claimant& operator=(const Claimant&) = delete;

  ~Claimant() {
    const std::lock_guard lock(locks::listeners);
    for (const uintptr_t address : addresses) {
      Allocation* allocation = guard_.AllocationAt(address);
      if (allocation != nullptr &&
          allocation->claims.remove_if([&](const Claim& claim) { return claim.task == this; }) > 0)
        guard_.Protect(*allocation);
    }
  }

  std::vector<uintptr_t> addresses;

 private:
  void Stake(Allocation& allocation, std::string_view name, const Touch& touch) {
    const ViewRuns runs(touch.view);
    if (runs.size() != 1 || allocation.claims.size() == kMostClaims) return;
    const int64_t page = getpagesize();
    const ByteRange pages{RoundUp(runs[0].begin, page), runs[0].end >= allocation.bytes.end
                                                            ? allocation.pages.end
                                                            : runs[0].end / page * page};
    if (pages.begin >= pages.end) return;
    allocation.claims.push_back({this, name, Callers::Capture(), pages, touch.writes});
    guard_.Protect(allocation);
  }

  PinnedGuard& guard_;
};

void PinnedGuard::On(const MemoryMade& memory) {
  if (memory.place != Place::kHost || !CurrentSettings().Checks(Kind::kMissingSync)) return;
  const auto begin = static_cast<int64_t>(memory.address);
  const int64_t end = begin + static_cast<int64_t>(memory.size);
  const std::lock_guard lock(locks::listeners);
  allocations_[memory.address] = {{begin, end}, {begin, RoundUp<int64_t>(end, getpagesize())}};
}

void PinnedGuard::On(const MemoryUnmapped& memory) {
  const std::lock_guard lock(locks::listeners);
  allocations_.erase(memory.address);
}

PinnedGuard::Allocation* PinnedGuard::AllocationAt(uintptr_t address) {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Allocation& allocation = std::prev(after)->second;
  return static_cast<int64_t>(address) < allocation.pages.end ? &allocation : nullptr;
}

void PinnedGuard::Protect(Allocation& allocation) const {
  if (std::exchange(allocation.is_closed, false))
    ProtectPages(allocation.pages, PROT_READ | PROT_WRITE);
  if (allocation.users > 0 || users_of_all_ > 0) return;
  for (const bool writes : {false, true}) {
    for (const Claim& claim : allocation.claims) {
      if (claim.writes == writes) ProtectPages(claim.pages, writes ? PROT_NONE : PROT_READ);
    }
  }
  allocation.is_closed = !allocation.claims.empty();
}

void PinnedGuard::Admit(const std::vector<uintptr_t>& addresses, bool reaches_all, int change) {
  const std::lock_guard lock(locks::listeners);
  if (reaches_all) {
    users_of_all_ += change;
    for (auto& [address, allocation] : allocations_) Protect(allocation);
  }
  for (const uintptr_t address : addresses) {
    Allocation* allocation = AllocationAt(address);
    if (allocation == nullptr) continue;
    allocation->users += change;
    Protect(*allocation);
  }
}

void PinnedGuard::Wrap(Task& task, bool is_queued) {
  if (!task.work) return;
  // A kernel may follow pointers, and a callback or a collective lists nothing.
  const bool reaches_all = task.is_users_kernel || task.touches.empty();
  const auto claimant = std::make_shared<Claimant>(*this, task, is_queued);
  if (!reaches_all && claimant->addresses.empty()) return;
  task.work = [this, claimant, reaches_all, work = std::move(task.work)] {
    Admit(claimant->addresses, reaches_all, 1);
    const std::shared_ptr<void> leave(
        nullptr, [&](void* /*none*/) { Admit(claimant->addresses, reaches_all, -1); });
    work();
  };
}

bool PinnedGuard::Excuse(uintptr_t address, const void* instruction) {
  std::unique_lock lock(locks::listeners);
  Allocation* allocation = AllocationAt(address);
  if (allocation == nullptr) return false;
  const auto at = static_cast<int64_t>(address);
  std::optional<Claim> broken;
  allocation->claims.remove_if([&](const Claim& claim) {
    const bool covers = claim.pages.begin <= at && at < claim.pages.end;
    if (covers && (!broken || (claim.writes && !broken->writes))) broken = claim;
    return covers;
  });
  allocation->is_closed = true;
  Protect(*allocation);
  const int64_t offset = at - allocation->bytes.begin;
  lock.unlock();
  if (!broken) return true;  // Another thread has just opened it.
  RecordOnHost({.kind = Kind::kMissingSync,
                .severity = Severity::kWarning,
                .message = fmt::format(
                    "the host {} byte {} of pinned memory that {} {}, and has not waited for that",
                    broken->writes ? "touches" : "writes", offset, broken->name,
                    broken->writes ? "writes" : "reads"),
                .note = Note{{}, "it was queued here"},
                .remedy = "call aclrtSynchronizeStream or aclrtSynchronizeEvent first"},
               Callers::Capture(instruction), broken->queued);
  return true;
}

}  // namespace foothill::checks
