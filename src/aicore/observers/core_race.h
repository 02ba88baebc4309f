#pragma once

#include <mutex>

#include "aicore/observers/gm_trace.h"
#include "aicore/observers/pipe_clocks.h"

namespace foothill::checks {

// This check finds two cores that use the same GM bytes with no barrier between. Each core keeps a
// trace, and the traces are compared when the launch is over.
class CoreRace {
 public:
  class Shared {
   public:
    void Finish(const aicore::Kernel& kernel, aicore::Findings& findings) {
      FindRaces(trace_, kernel, findings);
    }

   private:
    friend class CoreRace;

    std::mutex mutex_;  // held from before a write to after it
    GmTrace trace_;
    int64_t phase_ = 0;
    RangeMap<bool> written_;                                   // the bytes written in phase_
    std::map<std::pair<int64_t, int64_t>, Stretch> released_;  // by channel and sequence
  };

  CoreRace(aicore::Core& core, const PipeClocks& clocks, Shared& shared)
      : core_(core), clocks_(clocks), shared_(shared), writing_(shared.mutex_, std::defer_lock) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::BlockEnded& event);
  void On(const aicore::GmAccessed& access);
  void On(const aicore::GmWritten& event);
  void On(const aicore::BlockReleased& event);
  void On(const aicore::BlockAcquired& event);

 private:
  void Begin(const Stretch& stretch);
  void NoteValues(const aicore::GmAccessed& write);
  bool Add(const GmRows& row);
  void Release(isa::Pipe after);

  aicore::Core& core_;
  const PipeClocks& clocks_;
  Shared& shared_;
  std::unique_lock<std::mutex> writing_;
  const Stretch* stretch_ = nullptr;
  std::vector<GmRows> rows_;
  // Where a flag can leave a pipe's work out, this has each pipe's rows that none has covered yet.
  bool follows_pipes_ = false;
  std::array<std::deque<size_t>, aicore::kPipeNumbers> unreleased_;
  int64_t last_release_ = -1;  // the number of the stretch that it ended
  // This block may still add this many records.
  int64_t room_for_reads_ = 0;
  int64_t room_for_others_ = 0;
};

}  // namespace foothill::checks
