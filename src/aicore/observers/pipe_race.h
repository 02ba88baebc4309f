#pragma once

#include <array>
#include <deque>
#include <unordered_map>

#include "aicore/core.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// This check finds two pipes that use the same UB bytes with nothing to order them. Each pipe has a
// vector clock: for every pipe, the last of the block's instructions that it knows to be complete
// there.
class PipeRace {
 public:
  explicit PipeRace(const aicore::Core& core) : core_(core) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::UbAccessed& access);
  void On(const aicore::PipeSignalled& signal);
  void On(const aicore::PipeWaited& wait);
  void On(const aicore::PipesDrained& event);
  void On(const aicore::UbHandedOver& event);

 private:
  static constexpr std::array kPipes = {isa::Pipe::kScalar, isa::Pipe::kVector, isa::Pipe::kMte2,
                                        isa::Pipe::kMte3};
  using Clock = std::array<int64_t, kPipes.size()>;

  struct Stamp {
    int64_t step;
    isa::Call call;

    bool operator==(const Stamp& other) const { return step == other.step; }
  };

  struct History {
    RangeMap<Stamp> stamps;
    int64_t last_step = 0;
  };

  static size_t IndexOf(isa::Pipe pipe);
  static void Join(Clock& into, const Clock& other);
  Clock Completed(size_t pipe) const;
  void Compare(const aicore::UbAccessed& access, size_t other, aicore::Access earlier);

  const aicore::Core& core_;
  std::array<Clock, kPipes.size()> clocks_{};
  std::array<std::array<History, 2>, kPipes.size()> histories_;  // by pipe, then by Access
  std::unordered_map<int64_t, std::deque<Clock>> signals_;
  int64_t reported_step_ = 0;
};

}  // namespace foothill::checks
