// What the cores of a launch did to GM, and the search of it for races.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "aicore/core.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// A clock says, for each core, how many of its stretches are over. A null clock says that none is
// over.
using BlockClock = std::shared_ptr<const std::map<int64_t, int64_t>>;

// A stretch is a core's run from one synchronisation with other cores to the next.
struct Stretch {
  int64_t core = 0;
  int64_t number = 0;
  int64_t phase = 0;   // how many SyncAll calls of all cores precede it
  BlockClock after{};  // what flags and partial SyncAll calls order before it

  bool Follows(const Stretch& other) const;
};

// Equal rows at a constant pitch, from one line and one stretch.
struct GmRows {
  int64_t begin;  // an address
  int64_t bytes;
  int64_t pitch;
  int64_t count;
  int64_t allocation;  // its address
  const Stretch* stretch;
  isa::Call call;
  aicore::GmAccessed::How how;
  bool is_scalar;
  int64_t step = 0;  // of the instruction that made the first row
};

struct GmTrace {
  std::deque<Stretch> stretches;
  std::vector<GmRows> rows;
  // For each phase, this has the bytes that were given two different values. They do not depend on
  // the order of the writes.
  std::map<int64_t, RangeMap<bool>> contested;
};

void FindRaces(GmTrace& trace, const aicore::Kernel& kernel, aicore::Findings& findings);

}  // namespace foothill::checks
