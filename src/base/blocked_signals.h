#pragma once

#include <pthread.h>

#include <csignal>

#include "base/crash.h"

namespace foothill {

// The program's signal handlers should not find themselves on a thread that it knows nothing of.
// A thread that starts in this scope gets only the signals that it brings on itself.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int own : kCrashSignals) sigdelset(&signals, own);
    for (const int own : {SIGPIPE, SIGXFSZ, SIGPROF}) sigdelset(&signals, own);
    pthread_sigmask(SIG_BLOCK, &signals, &saved_);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;

 private:
  sigset_t saved_{};
};

}  // namespace foothill
