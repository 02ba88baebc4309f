// Flags and barriers. Instructions complete in program order, so a flag only has to be counted.
#include "aicore/core.h"

namespace foothill::isa {
namespace {

using aicore::Core;

int64_t FlagOf(Pipe from, Pipe to, int64_t id) {
  aicore::RequireWithin("the event id", id, 0, aicore::kEventIds - 1);
  for (const Pipe pipe : {from, to}) {
    if (pipe == Pipe::kAll || pipe > Pipe::kFix)
      aicore::Stop(Kind::kNotSupported, "names PIPE_{}; a flag joins two single pipes",
                   aicore::NameOf(pipe));
  }
  return (static_cast<int64_t>(from) * 8 + static_cast<int64_t>(to)) * aicore::kEventIds + id;
}

// An instruction that synchronises blocks first waits for its own block's pipes.
template <class Body>
void BetweenBlocks(const Call& call, const Body& body) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    core.events().Announce(aicore::PipesDrained{});
    body(core);
  });
}

void RequireGroups(const Core& core, const Rendezvous& rendezvous) {
  for (const int64_t size : {rendezvous.arrivers, rendezvous.waiters})
    aicore::RequireWithin("a group's size", size, 1, core.kernel().soc->vector_cores);
}

}  // namespace

void SetFlag(const Call& call, Pipe from, Pipe to, int64_t id) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const int64_t flag = FlagOf(from, to, id);
    int32_t& sets = core.state().flags[flag];
    sets += sets < INT32_MAX ? 1 : 0;
    core.events().Announce(aicore::FlagUsed{from, to, id, flag, /*is_set=*/true});
    core.events().Announce(aicore::PipeSignalled{from, flag});
  });
}

void WaitFlag(const Call& call, Pipe from, Pipe to, int64_t id) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const int64_t flag = FlagOf(from, to, id);
    int32_t& sets = core.state().flags[flag];
    if (sets == 0) {
      throw aicore::Fault{Kind::kDeadlock,
                          fmt::format("waits for {}_{} with id {}, which no SetFlag has set",
                                      aicore::NameOf(from), aicore::NameOf(to), id),
                          {},
                          "each WaitFlag uses up one earlier SetFlag of the same event and id; set "
                          "it once before a loop that starts by waiting"};
    }
    --sets;
    core.events().Announce(aicore::FlagUsed{from, to, id, flag, /*is_set=*/false});
    core.events().Announce(aicore::PipeWaited{to, flag});
  });
}

void PipeBarrier(const Call& call, Pipe pipe) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    pipe == Pipe::kAll ? core.events().Announce(aicore::PipesDrained{})
                       : core.events().Announce(aicore::PipeFenced{std::min(pipe, Pipe::kFix)});
  });
}

void SyncAll(const Call& call, int64_t count) {
  BetweenBlocks(call, [&](Core& core) { core.grid().SyncAll(core, count); });
}

void SyncAllCores(const Call& call) {
  BetweenBlocks(call, [&](Core& core) { core.grid().SyncAllCores(core); });
}

void CrossCoreSetFlag(const Call& call, int64_t mode, Pipe pipe, int64_t id) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const bool has_mode_4 = core.kernel().soc->family == kAscend950;
    if (mode < 0 || (mode > 2 && (mode != 4 || !has_mode_4))) {
      aicore::Stop(Kind::kBadArgument, "was given mode {}; {} has {}", mode,
                   core.kernel().soc->name, has_mode_4 ? "0, 1, 2 and 4" : "0, 1 and 2");
    }
    // Vector kernels were released with any id, and with flags that wait for all pipes.
    if (core.layout().UsesCube()) {
      aicore::RequireWithin("the flag's id", id, 0,
                            (mode == 4 ? 2 : 1) * aicore::kCrossFlagIds - 1);
    } else {
      core.events().Announce(aicore::PipesDrained{});
    }
    core.grid().SetCrossFlag(core, mode, std::min(pipe, Pipe::kFix), id);
  });
}

void CrossCoreWaitFlag(const Call& call, int64_t id) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (!core.layout().UsesCube()) core.events().Announce(aicore::PipesDrained{});
    core.grid().WaitCrossFlag(core, id);
  });
}

void IBSet(const Call& call, const void* workspace, int64_t block, int64_t event) {
  BetweenBlocks(call, [&](Core& core) { core.grid().Signal(core, {workspace, event, block}); });
}

void IBWait(const Call& call, const void* workspace, int64_t block, int64_t event) {
  BetweenBlocks(call, [&](Core& core) {
    if (core.grid().Await(core, {workspace, event, block})) return;
    aicore::Stop(Kind::kDeadlock, "waits for event {} of block {}, which no IBSet ever sends",
                 event, block);
  });
}

void Arrive(const Call& call, const Rendezvous& rendezvous, int64_t arriver) {
  BetweenBlocks(call, [&](Core& core) {
    RequireGroups(core, rendezvous);
    aicore::RequireWithin("the index", arriver, 0, rendezvous.arrivers - 1);
    for (int64_t waiter = 0; waiter < rendezvous.waiters; ++waiter)
      core.grid().Signal(core, {rendezvous.workspace, rendezvous.id, arriver, waiter});
  });
}

void AwaitArrivals(const Call& call, const Rendezvous& rendezvous, int64_t waiter) {
  BetweenBlocks(call, [&](Core& core) {
    RequireGroups(core, rendezvous);
    aicore::RequireWithin("the index", waiter, 0, rendezvous.waiters - 1);
    for (int64_t arriver = 0; arriver < rendezvous.arrivers; ++arriver) {
      if (core.grid().Await(core, {rendezvous.workspace, rendezvous.id, arriver, waiter})) continue;
      aicore::Stop(
          Kind::kDeadlock, "waits for {} to arrive, but number {} never does",
          rendezvous.arrivers == 1 ? "a block" : fmt::format("{} blocks", rendezvous.arrivers),
          arriver);
    }
  });
}

}  // namespace foothill::isa
