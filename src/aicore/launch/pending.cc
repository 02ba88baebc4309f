// Under `foothill check` and `foothill profile`, no queued kernel goes unexamined without a word.
#include <atomic>
#include <cstdlib>

#include "base/crash.h"
#include "base/journal.h"
#include "runtime/host_events.h"
#include "runtime/stream.h"

namespace foothill {
namespace {

// A program that never waits must still be told of its kernels' bugs.
void FinishKernelsAtExit() {
  if (UsersCode::IsRunning()) return;  // the kernel that calls exit would wait for itself
  try {
    Stream::FinishAll({});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the journal has it
  }
}

class PendingKernels {
 public:
  void On(const TaskQueued& event) {
    Task& task = event.task;
    if (task.kernel.empty() || task.is_callback) return;
    if (!finishes_at_exit_.exchange(true)) std::atexit(FinishKernelsAtExit);
    task.work = [pending = std::make_shared<PendingLaunch>(task.kernel),
                 work = std::move(task.work)] { work(); };
  }

 private:
  std::atomic<bool> finishes_at_exit_ = false;
};

[[maybe_unused]] const bool kFollowsKernels =
    (UnderCheck() || UnderProfile()) && (host_events.Subscribe(*new PendingKernels), true);

}  // namespace
}  // namespace foothill
