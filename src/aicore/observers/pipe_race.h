#pragma once

#include "aicore/observers/pipe_clocks.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// This check finds two pipes that use the same bytes of a core with nothing to order them.
class PipeRace {
 public:
  PipeRace(const aicore::Core& core, PipeClocks& clocks) : core_(core), clocks_(clocks) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::LocalAccessed& access);
  void On(const aicore::HandedOver& event);
  void On(const aicore::Multiplied& event);

 private:
  struct Stamp {
    int64_t step;
    isa::Call call;

    bool operator==(const Stamp& other) const { return step == other.step; }
  };

  struct History {
    RangeMap<Stamp> stamps;
    int64_t last_step = 0;
  };

  History& HistoryOf(isa::Pipe pipe, aicore::Access access) {
    return histories_[static_cast<size_t>(pipe)][static_cast<size_t>(access)];
  }
  void Compare(const aicore::LocalAccessed& access, isa::Pipe other, aicore::Access earlier);

  const aicore::Core& core_;
  PipeClocks& clocks_;
  std::array<std::array<History, 2>, aicore::kPipeNumbers> histories_;
  uint32_t busy_pipes_ = 0;  // a bit for each that has a history
  int64_t reported_step_ = 0;
};

}  // namespace foothill::checks
