#include "simd/team.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/blocked_signals.h"
#include "base/float_environment.h"
#include "simd/parallel.h"
#include "simd/prefetch.h"

namespace foothill {
namespace {

// This covers the small operators between two matmuls, and a program's own work between two tokens.
constexpr std::chrono::microseconds kWatchTime(400);

// A thread that is slow, or late, then holds up only a small part of the work.
constexpr int64_t kRangesPerThread = 4;

constinit thread_local bool is_in_range = false;

// Returns false if the time ran out first. It yields now and then, as other threads may need the
// core.
bool WatchUntil(FunctionRef<bool()> is_met) {
  constexpr int kLooksBetweenYields = 256;
  std::chrono::steady_clock::time_point deadline;
  while (true) {
    for (int look = 0; look < kLooksBetweenYields; ++look) {
      if (is_met()) return true;
#if defined(__x86_64__)
      __builtin_ia32_pause();
#else
      asm volatile("isb");
#endif
    }
    const auto now = std::chrono::steady_clock::now();
    if (deadline == decltype(deadline)()) deadline = now + kWatchTime;
    if (now > deadline) return false;
    sched_yield();
  }
}

// A count that threads can sleep on. std::atomic's own wait shares state with other addresses,
// which a fork would leave counting threads that are gone.
class alignas(kCacheLine) Count {
 public:
  std::atomic<int32_t> value = 0;

  void SleepWhile(int32_t seen) {
    ++sleepers_;
    syscall(SYS_futex, &value, FUTEX_WAIT_PRIVATE, seen, nullptr);
    --sleepers_;
  }

  void Wake(int most) {
    if (sleepers_ != 0) syscall(SYS_futex, &value, FUTEX_WAKE_PRIVATE, most);
  }

 private:
  std::atomic<int> sleepers_ = 0;
};

// The caller takes ranges too, and waits only for those that another thread has begun. So a thread
// that is asleep, or that the system has put aside, delays nothing.
class Team {
 public:
  // Returns false, having done nothing, if another caller has the team.
  bool TryToRun(int64_t count, int32_t ranges, int threads,
                FunctionRef<void(int64_t, int64_t)> body) {
    const std::unique_lock lock(in_use_, std::try_to_lock);
    if (!lock.owns_lock()) return false;
    Recruit(threads - 1);
    job_ = {&body, count, ranges};
    unfinished_.value = ranges;
    untaken_.value = ranges;
    untaken_.Wake(std::min(threads, ranges) - 1);
    TakeRanges();
    if (!WatchUntil([&] { return unfinished_.value == 0; })) {
      while (const int32_t left = unfinished_.value) unfinished_.SleepWhile(left);
    }
    if (failure_ != nullptr) std::rethrow_exception(std::exchange(failure_, nullptr));
    return true;
  }

 private:
  struct Job {
    const FunctionRef<void(int64_t, int64_t)>* body = nullptr;
    int64_t count = 0;
    int32_t ranges = 0;

    int64_t StartOf(int64_t range) const {
      return range * (count / ranges) + std::min(range, count % ranges);
    }
  };

  void Recruit(int helpers) {
    for (; recruited_ < helpers; ++recruited_) {
      const BlockedSignals blocked;
      try {
        std::thread([this] { Help(); }).detach();
      } catch (const std::system_error&) {
        continue;  // The threads that there are do its share.
      }
    }
  }

  [[noreturn]] void Help() {
    pthread_setname_np(pthread_self(), "foothill-team");
    while (true) {
      if (WatchUntil([&] { return untaken_.value.load(std::memory_order_relaxed) != 0; })) {
        TakeRanges();
      } else {
        untaken_.SleepWhile(0);
      }
    }
  }

  // The job stays as it is for as long as a range that was taken is unfinished.
  void TakeRanges() {
    const DefaultFloatEnvironment environment;
    is_in_range = true;
    int32_t finished = 0;
    for (int32_t left = untaken_.value; left != 0;) {
      if (!untaken_.value.compare_exchange_weak(left, left - 1)) continue;
      RunRange(job_.ranges - left);
      ++finished;
      left = untaken_.value;
    }
    is_in_range = false;
    if (finished != 0 && (unfinished_.value -= finished) == 0) unfinished_.Wake(1);
  }

  void RunRange(int32_t range) {
    try {
      (*job_.body)(job_.StartOf(range), job_.StartOf(range + 1));
    } catch (...) {
      const std::lock_guard lock(failure_mutex_);
      if (failure_ != nullptr && failed_range_ < range) return;
      failure_ = std::current_exception();
      failed_range_ = range;
    }
  }

  Count untaken_;
  Count unfinished_;
  Job job_;
  std::mutex in_use_;
  int recruited_ = 0;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  int32_t failed_range_ = 0;
};

// It is never destroyed, since its threads outlive main. A forked child starts a new one in its
// place.
Team& team = *new Team;
[[maybe_unused]] const int team_fork_handler =
    pthread_atfork(nullptr, nullptr, [] { std::construct_at(&team); });

}  // namespace

void ShareOut(int64_t count, int64_t grain, FunctionRef<void(int64_t, int64_t)> body) {
  if (count <= 0) return;
  const int threads = count < 2 * grain || is_in_range ? 1 : UsableThreads();
  if (threads == 1) {
    const DefaultFloatEnvironment environment;
    return body(0, count);
  }
  int64_t ranges = std::min(count / std::max<int64_t>(grain, 1), threads * kRangesPerThread);
  if (ranges > threads) ranges -= ranges % threads;
  if (team.TryToRun(count, static_cast<int32_t>(ranges), threads, body)) return;
  // The general pool can serve any number of callers at once.
  ParallelFor(count, 2 * grain, body);
}

}  // namespace foothill
