#pragma once

#include <deque>

#include "aicore/observers/range_map.h"
#include "aicore/timing/launch_time.h"
#include "aicore/timing/work.h"

namespace foothill::timing {

// This observer runs a clock for each of a core's pipes. The scalar unit issues instructions
// without waiting for them, and each pipe takes its own in order, as soon as its flags allow.
class Timeline {
 public:
  Timeline(const aicore::Core& core, LaunchTime& launch) : core_(core), launch_(launch) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::BlockEnded& event);

  void On(const aicore::LocalAccessed& access);
  void On(const aicore::GmAccessed& access);
  void On(const aicore::Mapped& map) { Current().Add(map); }
  void On(const aicore::Computed& computed) { Current().Add(computed); }
  void On(const aicore::Copied& copy) { Current().Add(copy); }
  void On(const aicore::Transferred& copy) { Current().Add(copy); }
  void On(const aicore::BandWritten& /*band*/) { Current().makes_fractals = true; }
  void On(const aicore::Multiplied& product) {
    Current().Add(product, core_.state().hf32 != isa::Hf32::kOff);
  }

  void On(const aicore::PipeSignalled& signal);
  void On(const aicore::PipeWaited& wait);
  void On(const aicore::PipeFenced& fence);
  void On(const aicore::PipesDrained& event);
  void On(const aicore::BlockReleased& release);
  void On(const aicore::BlockAcquired& acquire);

 private:
  struct PipeClock {
    Times free;  // for the next instruction
    Times done;  // with all that it has been given
  };

  struct Signal {
    std::deque<Times> sets;
    Times last_taken;
    bool lasts = false;
  };

  struct VectorResult {
    ByteRange range;
    Times done;
  };

  // This is all that starts afresh with each block.
  struct State {
    CoreTime time;
    std::array<PipeClock, aicore::kPipeNumbers> pipes;
    std::map<int64_t, Signal> signals;
    std::array<VectorResult, 2> latest_results;
    // Few kernels read the UB with the scalar unit, so this is kept only from the first such
    // access.
    std::optional<checks::RangeMap<Times>> written_at;
    Work work;
    Times work_ready;
    int64_t issued_steps = 0;
    Times serving_since;
    std::pair<uintptr_t, Footprint*> last_region{};
  };

  Work& Current();
  void Finish();
  void CatchUp();
  void Issue(int64_t step);
  PipeClock& ClockOf(isa::Pipe pipe) {
    return state_.pipes[pipe == isa::Pipe::kAll ? 0 : static_cast<size_t>(pipe)];
  }
  Times& Now() { return state_.pipes[0].free; }
  Times Completion(isa::Pipe pipe);

  const aicore::Core& core_;
  LaunchTime& launch_;
  State state_;
  size_t most_slices_ = 0;
};

}  // namespace foothill::timing
