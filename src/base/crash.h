// Reports a crash in a user's code, and then lets the signal do what it would have done.
#pragma once

#include <array>
#include <csignal>
#include <functional>
#include <string_view>

#include "base/finding.h"

namespace foothill {

inline constexpr std::array kCrashSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

// Make one on the stack before calling a user's code. Its texts must outlive it.
struct UsersCode {
  // `role` is what the code is, such as "kernel" or "tiling function". `describe` may add to the
  // report of a crash.
  UsersCode(std::string_view role, std::string_view name,
            std::function<void(Finding&)> describe = nullptr,
            const void* frame = __builtin_frame_address(0));
  ~UsersCode();
  UsersCode(const UsersCode&) = delete;
  UsersCode& operator=(const UsersCode&) = delete;

  // Whether this thread is within such code.
  static bool IsRunning();

  const std::string_view role;
  const std::string_view name;
  const std::function<void(Finding&)> describe;
  const void* const frame;  // the caller's; the frames beyond it are not the code's
  const UsersCode* const outer;
};

}  // namespace foothill
