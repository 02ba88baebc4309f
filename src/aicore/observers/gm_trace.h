// What the blocks of a launch did to GM, and the search of it for races.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "aicore/core.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// For each block, how many of its stretches are over. Null stands for none of any.
using BlockClock = std::shared_ptr<const std::map<int64_t, int64_t>>;

// A block's run from one meeting with other blocks to the next.
struct Stretch {
  int64_t block = 0;
  int64_t number = 0;
  int64_t phase = 0;   // barriers of all the blocks before it
  BlockClock after{};  // by flags, and by barriers of only some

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
};

struct GmTrace {
  std::deque<Stretch> stretches;
  std::vector<GmRows> rows;
  // By phase, the bytes that were given two different values. That does not depend on the order.
  std::map<int64_t, RangeMap<bool>> contested;
};

void FindRaces(GmTrace& trace, const aicore::Kernel& kernel, aicore::Findings& findings);

}  // namespace foothill::checks
