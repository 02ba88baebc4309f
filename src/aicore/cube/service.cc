// What the Matmul object needs beyond the instructions.
#include <utility>

#include "aicore/core.h"
#include "ascendc/tiling/platform/platform_ascendc.h"

namespace foothill::isa {
namespace {

using aicore::Core;

constexpr int64_t kFirstRequestChannel = int64_t{1} << 40;

// This is past the ids that a kernel can use.
constexpr int64_t kPartnerFlag = 2 * aicore::kCrossFlagIds;

aicore::BlockToken RequestToken(const Core& client, int64_t ticket, bool is_answer) {
  return {kFirstRequestChannel + 2 * client.number() + (is_answer ? 1 : 0), ticket,
          /*everyone=*/false};
}

bool IsServed(const Core& core) {
  return core.units() == aicore::Units::kVector && core.layout().IsMixed();
}

// An address in a bank of the library is greater than any other token.
int64_t TokenOf(const Local& place) { return place.address; }

}  // namespace

Role ServeMatmul(const Call& call, const void* system_workspace) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (!core.kernel().soc->HasSplitCores()) return Role::kOwnUnit;
    if (!core.layout().IsMixed()) {
      throw aicore::Fault{Kind::kPosition,
                          fmt::format("needs both kinds of core, but the launch has only {} cores",
                                      core.layout().cubes() > 0 ? "cube" : "vector"),
                          {},
                          "name KERNEL_TYPE_MIX_AIC_1_2, or define ASCENDC_CUBE_ONLY before "
                          "lib/matmul_intf.h to run the object on a cube core"};
    }
    if (IsServed(core)) return Role::kClient;
    const int64_t bytes = core.gm().BytesFrom(system_workspace);
    if (bytes < kSystemWorkspaceBytes && system_workspace != aicore::UnusedWorkspace()) {
      core.Report(Severity::kWarning,
                  {Kind::kMatmulUse,
                   fmt::format("has a system workspace of {} bytes; a device needs {}", bytes,
                               kSystemWorkspaceBytes),
                   {},
                   "add GetLibApiWorkSpaceSize to the workspace's size"});
    }
    if (!std::exchange(core.state().has_retired, true)) core.grid().Retire();
    return Role::kServer;
  });
}

bool EnterCube(const Call& call, Request request) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (request == Request::kNone || !IsServed(core)) {
      core.Require(aicore::Units::kCube);
      if (core.units() == aicore::Units::kBoth) core.events().Announce(aicore::PipesDrained{});
      return true;
    }
    Core& server = core.Server();
    if (request == Request::kNew) {
      const aicore::BlockToken token =
          RequestToken(core, ++core.state().requests, /*is_answer=*/false);
      core.events().Announce(aicore::BlockReleased{token});
      server.events().Announce(aicore::BlockAcquired{token});
    }
    server.MakeCurrent();
    return true;
  });
}

int64_t LeaveCube(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) -> int64_t {
    Core* client = core.client();
    if (client == nullptr) return 0;
    const int64_t ticket = ++client->state().requests;
    core.events().Announce(
        aicore::BlockReleased{RequestToken(*client, ticket, /*is_answer=*/true)});
    client->MakeCurrent();
    return ticket;
  });
}

void AwaitCube(const Call& call, int64_t ticket) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (IsServed(core))
      core.events().Announce(aicore::BlockAcquired{RequestToken(core, ticket, /*is_answer=*/true)});
    if (core.units() == aicore::Units::kBoth) core.events().Announce(aicore::PipesDrained{});
  });
}

bool MeetPartner(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    if (!IsServed(core)) return true;
    core.grid().SetCrossFlag(core, /*mode=*/1, Pipe::kAll, kPartnerFlag);
    try {
      core.grid().WaitCrossFlag(core, kPartnerFlag);
    } catch (const aicore::Fault&) {
      throw aicore::Fault{Kind::kDeadlock,
                          "waits for the block's other vector core, which never asks",
                          {},
                          "with A and B both shared, both vector cores must ask for each product"};
    }
    return core.layout().PlaceOf(core.number()) == 0;
  });
}

Span ReserveFor(const Call& call, const void* owner, Space space, int64_t bytes) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    return core.local().SpanOf(core.local().Reserve(space, owner, bytes, call.site));
  });
}

uint8_t* StagingFor(const Call& call, const void* owner, int64_t bytes) {
  return Core::Execute(call, Pipe::kScalar,
                       [&](Core& core) { return core.gm().Stage(owner, bytes); });
}

void HandOver(const Call& call, Pipe from, const Local& place) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    core.events().Announce(aicore::PipeSignalled{from, TokenOf(place), /*lasts=*/true});
  });
}

void TakeOver(const Call& call, Pipe to, const Local& place) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    core.events().Announce(aicore::PipeWaited{to, TokenOf(place)});
  });
}

// A host that overwrites the base sizes may leave the rest as Ascend's own search would have set
// it, which is not known. So only a single tile that is too large is an error.
void RequireRoom(const Call& call, Space space, int64_t each, int64_t copies, int64_t other) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const int64_t capacity = aicore::CapacityOf(space, *core.kernel().soc);
    if (each * copies + other <= capacity) return;
    core.Report(
        each > capacity ? Severity::kError : Severity::kWarning,
        {Kind::kCubeCapacity,
         fmt::format("has a tiling that needs {} x {} bytes{} of {}, which has {}", copies, each,
                     other == 0 ? "" : fmt::format(" and {} more", other),
                     aicore::WithArticle(space), capacity),
         {},
         space == Space::kL1 ? "lower depthA1, depthB1 or the base sizes"
                             : "lower baseM, baseN or baseK, or the db field of that memory"});
  });
}

void WarnOfMatmul(const Call& call, const char* message, const char* remedy) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    core.Report(Severity::kWarning, {Kind::kMatmulUse, message, {}, remedy});
  });
}

}  // namespace foothill::isa
