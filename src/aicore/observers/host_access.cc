// Device memory is closed to the host: its pages are open only while work that may use them runs.
#include <fmt/format.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>
#include <map>
#include <utility>

#include "aicore/core.h"
#include "aicore/observers/callers.h"
#include "aicore/observers/pinned_guard.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/journal.h"
#include "base/settings.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"

namespace foothill::checks {
namespace {

const void* InterruptedInstruction(const ucontext_t& context) {
#if defined(__x86_64__)
  return LoadAs<const void*>(&context.uc_mcontext.gregs[REG_RIP]);
#else
  return LoadAs<const void*>(&context.uc_mcontext.pc);
#endif
}

class HostAccess {
 public:
  // A process has one handler for faults, so this object serves that check too.
  HostAccess() { host_events.Subscribe(pinned_); }

  void On(const MemoryMade& memory) {
    if (memory.place == Place::kHost && CurrentSettings().Checks(Kind::kMissingSync)) {
      const std::lock_guard lock(locks::listeners);
      if (instance_ == nullptr) InstallHandler();
    }
    if (memory.place != Place::kDevice || !CurrentSettings().Checks(Kind::kHostAccess)) return;
    const Callers made = Callers::Capture();
    const std::lock_guard lock(locks::listeners);
    if (instance_ == nullptr) InstallHandler();
    Protect(
        *allocations_
             .insert_or_assign(memory.address, Allocation{memory.size, memory.padded_size, made})
             .first);
  }

  void On(const MemoryUnmapped& memory) {
    const std::lock_guard lock(locks::listeners);
    allocations_.erase(memory.address);
  }

  void On(const TaskQueued& event) { Wrap(event.task); }
  void On(const BlockingCall& event) { Wrap(event.task); }

 private:
  struct Allocation {
    size_t size;
    size_t padded_size;
    Callers made;
    int users = 0;
    bool is_reached = false;
  };
  using Entry = std::pair<const uintptr_t, Allocation>;

  Entry* EntryAt(uintptr_t address) {
    const auto after = allocations_.upper_bound(address);
    if (after == allocations_.begin()) return nullptr;
    Entry& entry = *std::prev(after);
    return address - entry.first < entry.second.padded_size ? &entry : nullptr;
  }

  void Protect(const Entry& entry) const {
    const bool open = entry.second.users > 0 || entry.second.is_reached || all_open_;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (mprotect(reinterpret_cast<void*>(entry.first), entry.second.padded_size,
                 open ? PROT_READ | PROT_WRITE : PROT_NONE) != 0 &&
        open) {
      Fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
           "there are too many allocations for the host-access check; turn it off");
    }
  }

  void OpenAll(bool open) {
    if (std::exchange(all_open_, open) == open) return;
    for (const Entry& entry : allocations_) Protect(entry);
  }

  void CloseReached() {
    for (const uintptr_t address : std::exchange(reached_, {})) {
      Entry* entry = EntryAt(address);
      if (entry == nullptr) continue;
      entry->second.is_reached = false;
      Protect(*entry);
    }
  }

  // A user's kernel may follow a pointer to any allocation. If there are many, each is opened only
  // once it does, which needs our signal handler to be still in place.
  void Admit(const std::vector<Touch>& touches, bool is_kernel, int change) {
    constexpr size_t kFewAllocations = 64;
    const std::lock_guard lock(locks::listeners);
    kernels_ += is_kernel ? change : 0;
    if (kernels_ == 0 || allocations_.size() <= kFewAllocations) OpenAll(kernels_ > 0);
    if (kernels_ == 0) CloseReached();
    for (const Touch& touch : touches) {
      Entry* entry = EntryAt(AddressOf(touch.view.storage));
      if (entry == nullptr) continue;
      entry->second.users += change;
      Protect(*entry);
    }
  }

  void Reach(Entry& entry) {
    entry.second.is_reached = true;
    reached_.push_back(entry.first);
    Protect(entry);
  }

  // Returns false unless a kernel's access may now succeed.
  bool OpenForKernel(uintptr_t address) {
    if (aicore::Core::Current() == nullptr) return false;
    const std::lock_guard lock(locks::listeners);
    Entry* entry = EntryAt(address);
    if (kernels_ == 0 || entry == nullptr) return false;
    Reach(*entry);
    // Opening all is now cheap beside the faults so far, and it lets the system merge its mappings.
    if (reached_.size() > allocations_.size() / 8) OpenAll(true);
    return true;
  }

  // The allocation then stays open until the next piece of work has ended.
  bool OpenIfWaived(uintptr_t address, const void* instruction) {
    const Settings& settings = CurrentSettings();
    if (!settings.WaivesSomewhere(Kind::kHostAccess)) return false;
    const Location where = SourceLines().Locate(Callers::Capture(instruction).Addresses());
    const std::lock_guard lock(locks::listeners);
    Entry* entry = EntryAt(address);
    if (entry == nullptr || !settings.Waives(Kind::kHostAccess, where.file, where.line))
      return false;
    Reach(*entry);
    return true;
  }

  void Wrap(Task& task) {
    task.work = [this, work = std::move(task.work), touches = task.touches,
                 is_kernel = task.is_users_kernel] {
      Admit(touches, is_kernel, 1);
      try {
        work();
      } catch (...) {
        Admit(touches, is_kernel, -1);
        throw;
      }
      Admit(touches, is_kernel, -1);
    };
  }

  void InstallHandler() {
    instance_ = this;
    struct sigaction action {};
    action.sa_sigaction = OnSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &previous_);
  }

  // Allocating is safe enough here: a fault on device memory does not happen inside malloc.
  void Report(uintptr_t address, const void* instruction) {
    std::unique_lock lock(locks::listeners);
    const Entry* entry = EntryAt(address);
    if (entry == nullptr) return;
    const auto [begin, allocation] = *entry;
    lock.unlock();
    RecordOnHost(
        {.kind = Kind::kHostAccess,
         .message = fmt::format("the host touches byte {} of a device allocation of {} bytes",
                                address - begin, allocation.size),
         .note = Note{{}, "aclrtMalloc made it here"}},
        Callers::Capture(instruction), allocation.made);
  }

  // On return the instruction faults again, and the program ends as it would beside an NPU.
  static void OnSignal(int signal, siginfo_t* info, void* context) {
    const uintptr_t address = AddressOf(info->si_addr);
    const void* instruction = InterruptedInstruction(*static_cast<ucontext_t*>(context));
    const bool is_closed = info->si_code == SEGV_ACCERR;
    if (is_closed &&
        (instance_->pinned_.Excuse(address, instruction) || instance_->OpenForKernel(address) ||
         instance_->OpenIfWaived(address, instruction)))
      return;
    sigaction(signal, &instance_->previous_, nullptr);
    if (info->si_code <= 0) raise(signal);  // sent by someone, so it would not come again
    if (is_closed) instance_->Report(address, instruction);
  }

  static inline HostAccess* instance_ = nullptr;
  struct sigaction previous_ {};
  PinnedGuard pinned_;
  std::map<uintptr_t, Allocation> allocations_;
  std::vector<uintptr_t> reached_;  // the allocations that were opened as they were touched
  int kernels_ = 0;
  bool all_open_ = false;
};

[[maybe_unused]] const bool kClosesMemory =
    UnderCheck() && (host_events.Subscribe(*new HostAccess), true);

}  // namespace
}  // namespace foothill::checks
