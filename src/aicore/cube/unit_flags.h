#pragma once

#include "aicore/core.h"

namespace foothill::aicore {

// With a unitFlag, Mmad and Fixpipe hand L0C back and forth by themselves. These two functions come
// before and after such an instruction's accesses.
inline int64_t UnitTokenOf(bool is_of_mmad) { return (int64_t{1} << 20) + (is_of_mmad ? 1 : 0); }

inline void AwaitOtherUnit(const Core& core) {
  core.events().Announce(PipeWaited{core.pipe(), UnitTokenOf(core.pipe() != isa::Pipe::kCube)});
}

inline void SignalOtherUnit(const Core& core) {
  core.events().Announce(
      PipeSignalled{core.pipe(), UnitTokenOf(core.pipe() == isa::Pipe::kCube), /*lasts=*/true});
}

}  // namespace foothill::aicore
