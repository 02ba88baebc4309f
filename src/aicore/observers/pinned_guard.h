// This check finds the host at pinned memory that queued work has. It closes the pages that the
// work covers wholly, so every fault on them is such a bug.
#pragma once

#include <list>
#include <map>

#include "aicore/observers/callers.h"
#include "runtime/host_events.h"

namespace foothill::checks {

class PinnedGuard {
 public:
  void On(const MemoryMade& memory);
  void On(const MemoryUnmapped& memory);
  void On(const TaskQueued& event) { Wrap(event.task, /*is_queued=*/true); }
  void On(const BlockingCall& event) { Wrap(event.task, /*is_queued=*/false); }

  // Returns whether the fault was this check's. If so, it is reported, and the access can go on.
  bool Excuse(uintptr_t address, const void* instruction);

 private:
  struct Claim {
    const void* task;
    std::string_view name;
    Callers queued;
    ByteRange pages;
    bool writes;
  };

  struct Allocation {
    ByteRange bytes;
    ByteRange pages;
    std::list<Claim> claims{};
    int users = 0;  // the running tasks that touch it
    bool is_closed = false;
  };

  class Claimant;

  Allocation* AllocationAt(uintptr_t address);
  void Protect(Allocation& allocation) const;
  void Wrap(Task& task, bool is_queued);
  void Admit(const std::vector<uintptr_t>& addresses, bool reaches_all, int change);

  // All of this is guarded by locks::listeners.
  std::map<uintptr_t, Allocation> allocations_;
  int users_of_all_ = 0;
};

}  // namespace foothill::checks
