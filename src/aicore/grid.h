// The cores of one launch. They run one after another on the pool's threads; only when a core waits
// for others does a further thread start, so memory follows the threads and not the blocks. A fiber
// would not do, as __BLOCK_LOCAL__ variables are thread_local and must keep their values in a wait.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "aicore/events.h"
#include "aicore/findings.h"
#include "aicore/layout.h"
#include "aicore/sync/cross_flags.h"
#include "base/soc.h"

namespace foothill::aicore {

class Core;

inline constexpr int64_t kMostBlocks = 65535;

// An operator's output, which its kernel is expected to fill.
struct KernelOutput {
  size_t number;  // among the outputs
  std::span<const uint8_t> bytes;
};

struct Kernel {
  std::string name;
  Location launched;
  const Soc* soc = Socs().data();
  int64_t blocks = 1;
  std::function<void()> body;
  uint64_t tiling_key = 0;
  uint8_t* system_workspace = nullptr;
  std::vector<Region> regions{};  // the allocations that its arguments point into
  bool on_cpu_route = false;
  // Waivers hold only for a user's kernel, since our own rely on their assertions.
  bool is_users = true;
  // How long all blocks may poll GM, with no write or vector work, before that is a deadlock.
  // It is long, since a finite scalar loop over a small table looks just the same.
  std::chrono::milliseconds patience{30000};
  isa::KernelType type = isa::KernelType::kVector;
  bool serves_matmul = false;  // It has a REGIST_MATMUL_OBJ for its vector cores.
  std::vector<KernelOutput> outputs{};
};

// Only an operator is given a system workspace. Other kernels with cube code get this address,
// since they test it for null before they multiply.
inline uint8_t* UnusedWorkspace() {
  static constinit uint8_t byte = 0;
  return &byte;
}

// Signals and waits with the same name pair up in order.
struct SignalName {
  static constexpr int64_t kAnyBlock = -1;

  const void* workspace;
  int64_t event;
  int64_t sender;
  int64_t receiver = kAnyBlock;

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the generated `< 0` for a pointer
  auto operator<=>(const SignalName&) const = default;
};

class Grid {
 public:
  // Subscribes listeners to a new core's events, and returns what keeps them alive.
  using Equip = std::function<std::shared_ptr<void>(Core&)>;

  Grid(const Kernel& kernel, Findings& findings, Equip equip);

  // A block that faults stops; the others still run, so the findings are the same on every run.
  // Throws an Error if the stream aborts the launch.
  void Run();

  const Kernel& kernel() const { return kernel_; }
  const Layout& layout() const { return layout_; }
  std::shared_ptr<void> Equipment(Core& core) const { return equip_ ? equip_(core) : nullptr; }
  Findings& findings() const { return findings_; }
  bool IsStopping() const { return stop_ != nullptr && stop_->load(std::memory_order_relaxed); }

  // A running core calls these functions. They throw a Fault rather than wait for ever.
  void SyncAll(const Core& core, int64_t count);  // of the core's kind; 0 means all of them
  void SyncAllCores(const Core& core);
  void Retire();  // A cube core that only serves its vector cores counts as at every barrier.
  void SetCrossFlag(const Core& core, int64_t mode, isa::Pipe pipe, int64_t id);
  void WaitCrossFlag(const Core& core, int64_t id);
  void Signal(const Core& core, const SignalName& name);
  bool Await(const Core& core, const SignalName& name);  // false if it would be for ever
  void Poll(const Core& core, bool progressed);
  void Print(const Core& core, std::string_view text);

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Clock = std::chrono::steady_clock;

  struct Waiter {
    std::function<bool()> pass;  // takes what it waits for, if that is there; null for a poller
    enum class State : uint8_t { kWaiting, kPassed, kStuck } state = State::kWaiting;
    std::condition_variable wake{};
  };

  struct Barrier {
    int64_t arrived = 0;
    int64_t generation = 0;
  };

  struct Channel {
    int64_t number = 0;
    int64_t sent = 0;
    int64_t received = 0;
  };

  void Work(std::optional<int64_t> number) noexcept;
  std::optional<int64_t> Finish(int64_t number, bool stopped);
  void Meet(const Core& core, Units units, int64_t count);

  // These functions need the lock.
  bool HasRoomToStart() const;
  std::optional<int64_t> Start();
  void StartHelper();
  void Wake(bool pollers);
  void FailIfStuck();
  void OpenIfFull(Barrier& barrier, Units units, int64_t count) const;
  bool Wait(Lock& lock, std::function<bool()> pass);
  Channel& ChannelFor(const SignalName& name);
  void FlushOutput();

  const Kernel& kernel_;
  const Layout layout_;
  Findings& findings_;
  const Equip equip_;
  const int64_t most_running_;
  const std::atomic<bool>* const stop_;

  std::mutex mutex_;
  int64_t next_core_ = 0;
  std::set<int64_t> live_;
  std::map<int64_t, int64_t> unfinished_;  // for each block that is under way, its cores
  int64_t retired_ = 0;
  int64_t running_ = 0;
  int64_t helpers_ = 0;
  std::condition_variable helpers_done_;
  std::list<Waiter*> waiters_;
  bool any_stopped_ = false;
  bool stuck_on_stopped_ = false;  // if so, a deadlock is no news
  std::exception_ptr trouble_;     // a failure of the machine, not of the kernel

  std::map<std::pair<Units, int64_t>, Barrier> barriers_;  // by the kind and number of their cores
  CrossFlags cross_flags_;
  std::map<SignalName, Channel> channels_;
  std::map<int64_t, Clock::time_point> last_polls_;
  Clock::time_point last_progress_ = Clock::now();
  bool polling_is_stuck_ = false;
  std::map<int64_t, std::string> held_output_;
};

}  // namespace foothill::aicore
