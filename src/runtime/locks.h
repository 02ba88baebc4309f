// The runtime's locks, all here so that a fork can take them in order. None is held while work
// runs, and a thread that holds one takes only those listed after it.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace foothill::locks {

// A short operator call looks up a dozen handles and addresses, and with std::mutex the locking
// alone took a third of its time. This lock is for what is held only that briefly.
class BriefLock {
 public:
  void lock() {
    if (is_held_.exchange(true, std::memory_order_acquire)) Wait();
  }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  // Sleeping lets a holder of lower priority run, and costs no CPU while a fork holds the lock.
  [[gnu::noinline]] void Wait() {
    constexpr int kYields = 64;
    for (int tries = 0; is_held_.load(std::memory_order_relaxed) ||
                        is_held_.exchange(true, std::memory_order_acquire);) {
      if (tries < kYields) {
        ++tries;
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
    }
  }

  std::atomic<bool> is_held_ = false;
};

inline constinit std::mutex devices;
inline constinit std::mutex streams;
inline constinit BriefLock handles;
inline constinit BriefLock memory;
inline constinit std::mutex listeners;  // for those who hear host_events

}  // namespace foothill::locks
