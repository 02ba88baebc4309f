// This check finds a blocking copy that overtakes queued work. Streams run nothing until they are
// waited for, so work that is still queued is work that the host has not synchronised with.
#pragma once

#include <set>

#include "aicore/core.h"

namespace foothill::checks {

// What a user's kernel touches is known only when it runs, so each access is compared then with the
// copies that overtook the launch. Make this object on the thread that runs the launch's task.
class Overtaken {
 public:
  explicit Overtaken(const aicore::Kernel& kernel);

  bool IsPossible() const { return first_copy_ < end_copy_; }
  void On(const aicore::GmAccessed& access);

 private:
  const aicore::Kernel& kernel_;
  // These are the numbers of the blocking copies that were made while the launch was queued.
  int64_t first_copy_ = 0;
  int64_t end_copy_ = 0;
  std::set<int64_t> reported_copies_;  // guarded by locks::listeners
};

}  // namespace foothill::checks
