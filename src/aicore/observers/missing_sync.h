// A blocking copy that overtakes queued work. Streams run nothing until they are waited for, so
// work that is still queued is work that the host has not synchronised with.
#pragma once

#include <atomic>
#include <list>

#include "aicore/core.h"
#include "aicore/observers/callers.h"
#include "runtime/task.h"

namespace foothill::checks {

struct BlockingTouch {
  std::string_view function;
  Touch touch;
  Callers callers;
};

// What a user's kernel touches is known only when it runs, so it is compared then with the copies
// that overtook it. Make this on the thread that runs the launch's task.
class Overtaken {
 public:
  explicit Overtaken(const aicore::Kernel& kernel);

  bool IsPossible() const { return !suspects_.empty(); }
  void On(const aicore::GmAccessed& access);

 private:
  struct Suspect {
    explicit Suspect(const BlockingTouch& overtaking) : copy(overtaking) {}

    const BlockingTouch& copy;
    std::atomic<bool> reported = false;
  };

  const aicore::Kernel& kernel_;
  std::list<Suspect> suspects_;
};

}  // namespace foothill::checks
