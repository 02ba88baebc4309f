#pragma once

#include <array>
#include <map>
#include <vector>

#include "aicore/core.h"

namespace foothill::checks {

// This observer follows what orders a core's pipes, for the checks that subscribe after it. Each
// pipe has a vector clock: for every pipe, the last instruction that it knows to be complete there.
class PipeClocks {
 public:
  explicit PipeClocks(const aicore::Core& core) : core_(core) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::PipeSignalled& signal);
  void On(const aicore::PipeWaited& wait);
  void On(const aicore::PipeFenced& fence);
  void On(const aicore::PipesDrained& event);

  // Returns the last step on `other` that is complete before the next work of `pipe` starts.
  int64_t Known(isa::Pipe pipe, isa::Pipe other) const {
    return std::max(clocks_[IndexOf(pipe)][IndexOf(other)], clocks_[kIssuer][IndexOf(other)]);
  }

  // The scalar unit waits for all that the pipe has been given.
  void Await(isa::Pipe pipe) { Join(clocks_[kIssuer], Completed(pipe)); }

 private:
  using Clock = std::array<int64_t, aicore::kPipeNumbers>;

  struct Pending {
    std::vector<Clock> sets;
    bool lasts = false;
  };

  // The scalar unit issues every instruction, so what it has waited for, all later ones have.
  static constexpr size_t kIssuer = 0;

  static size_t IndexOf(isa::Pipe pipe) {
    return pipe == isa::Pipe::kAll ? kIssuer : static_cast<size_t>(pipe);
  }
  static void Join(Clock& into, const Clock& other);
  Clock Completed(isa::Pipe pipe) const;

  const aicore::Core& core_;
  std::array<Clock, aicore::kPipeNumbers> clocks_{};
  std::map<int64_t, Pending> signals_;
};

}  // namespace foothill::checks
