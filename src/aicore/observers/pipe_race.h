#pragma once

#include "aicore/observers/pipe_clocks.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// This check finds two pipes that use the same bytes of a core with nothing to order them.
class PipeRace {
 public:
  // A strict check counts on none of the flags and barriers that Ascend's compiler can add.
  PipeRace(const aicore::Core& core, PipeClocks& clocks, bool is_strict)
      : core_(core), clocks_(clocks), is_strict_(is_strict) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::LocalAccessed& access);
  void On(const aicore::HandedOver& event);
  void On(const aicore::Multiplied& event);
  void On(const aicore::ScratchTaken& /*event*/) { scratch_step_ = core_.step(); }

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
  void CompareWithinVector(const aicore::LocalAccessed& access);

  const aicore::Core& core_;
  PipeClocks& clocks_;
  const bool is_strict_;
  int64_t scratch_step_ = 0;
  std::array<std::array<History, 2>, aicore::kPipeNumbers> histories_;
  uint32_t busy_pipes_ = 0;  // a bit for each that has a history
  int64_t reported_step_ = 0;
};

}  // namespace foothill::checks
