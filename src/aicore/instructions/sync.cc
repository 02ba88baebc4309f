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

// What crosses between blocks first waits for the block's own pipes.
template <class Body>
void BetweenBlocks(const Call& call, const Body& body) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    core.events().Announce(aicore::PipesDrained{});
    body(core);
  });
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
    if (core.state().flags[flag]-- == 0) {
      throw aicore::Fault{Kind::kDeadlock,
                          fmt::format("waits for {}_{} with id {}, which no SetFlag has set",
                                      aicore::NameOf(from), aicore::NameOf(to), id),
                          {},
                          "each WaitFlag uses up one earlier SetFlag of the same event and id; set "
                          "it once before a loop that starts by waiting"};
    }
    core.events().Announce(aicore::PipeWaited{to, flag});
  });
}

void Barrier(const Call& call, Pipe pipe) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (pipe == Pipe::kAll) core.events().Announce(aicore::PipesDrained{});
  });
}

void MeetBlocks(const Call& call, int64_t count) {
  BetweenBlocks(call, [&](Core& core) { core.grid().Meet(core, count); });
}

void SignalBlock(const Call& call, const void* workspace, int64_t block, int64_t event) {
  BetweenBlocks(call, [&](Core& core) { core.grid().Signal(core, workspace, block, event); });
}

void AwaitBlock(const Call& call, const void* workspace, int64_t block, int64_t event) {
  BetweenBlocks(call, [&](Core& core) { core.grid().Await(core, workspace, block, event); });
}

}  // namespace foothill::isa
