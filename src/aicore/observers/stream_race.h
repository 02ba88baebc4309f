// This check finds work on two streams that shares memory, with nothing to order it. Streams run
// nothing until they are waited for, so what had finished before a task was queued is ordered.
#pragma once

#include "aicore/core.h"

namespace foothill::checks {

struct StreamWork;

// What a user's kernel touches is known only when it runs. Make this object on the thread that runs
// the launch's task.
class KernelOnStream {
 public:
  KernelOnStream();

  bool MayRace() const { return work_ != nullptr; }
  void On(const aicore::GmAccessed& access) const;

 private:
  std::shared_ptr<StreamWork> work_;
};

}  // namespace foothill::checks
