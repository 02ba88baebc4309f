// Flags and barriers. Instructions complete in program order, so a flag only has to be counted.
#include "aicore/core.h"

namespace foothill::isa {
namespace {

using aicore::Core;

int64_t FlagOf(Pipe from, Pipe to, int64_t id) {
  aicore::RequireWithin("the event id", id, 0, aicore::kEventIds - 1);
  for (const Pipe pipe : {from, to}) {
    if (pipe != Pipe::kScalar && pipe != Pipe::kVector && pipe != Pipe::kMte2 &&
        pipe != Pipe::kMte3) {
      aicore::Stop(Kind::kNotSupported,
                   "names PIPE_{}; a vector core's flags join S, V, MTE2 and MTE3",
                   aicore::NameOf(pipe));
    }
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
    core.events().Announce(aicore::PipeWaited{to, flag});
  });
}

void PipeBarrier(const Call& call, Pipe pipe) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (pipe == Pipe::kAll) core.events().Announce(aicore::PipesDrained{});
  });
}

void SyncAll(const Call& call, int64_t count) {
  BetweenBlocks(call, [&](Core& core) { core.grid().SyncAll(core, count); });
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
