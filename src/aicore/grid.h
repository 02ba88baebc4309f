// The blocks of one launch. They run one after another on the pool's threads; only when a block
// waits for others does a further thread start, so memory follows the threads and not the blocks.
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
#include "base/soc.h"

namespace foothill::aicore {

class Core;

inline constexpr int64_t kMostBlocks = 65535;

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
};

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
  Findings& findings() const { return findings_; }
  bool IsStopping() const { return stop_ != nullptr && stop_->load(std::memory_order_relaxed); }

  // A running block calls these functions. They throw a Fault rather than wait for ever.
  void SyncAll(const Core& core, int64_t count);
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

  void Work(std::optional<int64_t> block) noexcept;
  std::optional<int64_t> Finish(int64_t block, bool stopped);

  // These functions need the lock.
  bool HasRoomToStart() const;
  std::optional<int64_t> Start();
  void StartHelper();
  void Wake(bool pollers);
  void FailIfStuck();
  bool Wait(Lock& lock, std::function<bool()> pass);
  Channel& ChannelFor(const SignalName& name);
  void FlushOutput();

  const Kernel& kernel_;
  Findings& findings_;
  const Equip equip_;
  const int64_t most_running_;
  const std::atomic<bool>* const stop_;

  std::mutex mutex_;
  int64_t next_block_ = 0;
  std::set<int64_t> live_;
  int64_t running_ = 0;
  int64_t helpers_ = 0;
  std::condition_variable helpers_done_;
  std::list<Waiter*> waiters_;
  bool any_stopped_ = false;
  bool stuck_on_stopped_ = false;  // if so, a deadlock is no news
  std::exception_ptr trouble_;     // a failure of the machine, not of the kernel

  std::map<int64_t, Barrier> barriers_;  // the key is the number of blocks in the SyncAll
  std::map<SignalName, Channel> channels_;
  std::map<int64_t, Clock::time_point> last_polls_;
  Clock::time_point last_progress_ = Clock::now();
  bool polling_is_stuck_ = false;
  std::map<int64_t, std::string> held_output_;
};

}  // namespace foothill::aicore
