#pragma once

#include <pthread.h>

#include <csignal>
#include <ctime>

namespace foothill::hccl {

// Gloo's write to a rank that has died raises SIGPIPE, which would end this process too. Within
// this scope it has no effect, nor on a thread that starts there.
class IgnoredSigpipe {
 public:
  IgnoredSigpipe() {
    sigemptyset(&sigpipe_);
    sigaddset(&sigpipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe_, &saved_);
  }
  ~IgnoredSigpipe() {
    if (sigismember(&saved_, SIGPIPE) == 1) return;
    const timespec no_wait{};
    sigtimedwait(&sigpipe_, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &saved_, nullptr);
  }
  IgnoredSigpipe(const IgnoredSigpipe&) = delete;
  IgnoredSigpipe& operator=(const IgnoredSigpipe&) = delete;

 private:
  sigset_t sigpipe_{};
  sigset_t saved_{};
};

}  // namespace foothill::hccl
