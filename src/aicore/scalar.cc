// What the scalar unit does: reading the launch's facts, and single elements.
#include <cstring>

#include "aicore/core.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;

// Kernels from before the boundary had a number give none, and are of this version.
constexpr int32_t kOldestBoundary = 1;

const uint8_t* Read(Core& core, const Endpoint& from, int64_t bytes) {
  if (!from.is_global) {
    core.local().RequireIn(Space::kUb, from.local);
    return core.local().Touch(from.local, 0, bytes, Access::kRead);
  }
  core.NoteGmRead(from.global);
  return core.gm().Read(from.global, bytes);
}

}  // namespace

bool InKernel() { return Core::Current() != nullptr; }

void ReachRefused(Refused what, Site site) {
  if (const Core* core = Core::Current())
    core->events().Announce(aicore::ReachedRefused{what, site});
}

Registers* Self() { return InKernel() ? &Core::Current()->state().registers : nullptr; }

int64_t GetBlockIdx(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) {
    const aicore::Layout& layout = core.layout();
    return core.block() * layout.PeersOf(core.number()) + layout.PlaceOf(core.number());
  });
}

int64_t GetSubBlockIdx(const Call& call) {
  if (!InKernel()) return 0;
  return Core::Execute(call, Pipe::kScalar,
                       [](Core& core) { return core.layout().PlaceOf(core.number()); });
}

int64_t GetTaskRation(const Call& call) {
  if (!InKernel()) return 1;
  return Core::Execute(call, Pipe::kScalar,
                       [](Core& core) { return core.layout().PeersOf(core.number()); });
}

// A core with both units counts as a vector core for as long as its kernel leaves the cube alone.
int32_t CoreType() {
  const Core* core = Core::Current();
  if (core == nullptr || !core->layout().UsesCube())
    return static_cast<int32_t>(aicore::Units::kVector);
  return core->units() == aicore::Units::kBoth ? 0 : static_cast<int32_t>(core->units());
}

void RequireBoundary(int32_t version) {
  if (version >= kOldestBoundary && version <= kBoundaryVersion) return;
  const Location& launched = Core::Current()->kernel().launched;
  Core::Execute({"the kernel", Here(launched.file.c_str(), launched.line)}, Pipe::kScalar,
                [&](Core& /*core*/) {
                  aicore::Stop(Kind::kBadArgument,
                               "was compiled for version {} of Foothill's kernel interface, and "
                               "this library has version {}; compile it again",
                               version, kBoundaryVersion);
                });
  Core::Leave();
}

int64_t GetBlockNum(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.kernel().blocks; });
}

uint64_t TilingKey(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.kernel().tiling_key; });
}

int64_t GetSystemCycle(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.step(); });
}

void Load(const Call& call, const Endpoint& from, int64_t count, void* to) {
  const int64_t bytes = count * from.local.element.bytes;
  const uint8_t* values =
      Core::Execute(call, Pipe::kScalar, [&](Core& core) { return Read(core, from, bytes); });
  if (values != nullptr) {
    std::memcpy(to, values, static_cast<size_t>(bytes));
  } else {
    std::memset(to, aicore::kUnwritten, static_cast<size_t>(bytes));
  }
}

void LoadDescriptor(const Call& call, const void* from, int64_t bytes, void* to) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const bool is_plain =
        core.kernel().on_cpu_route && from != nullptr && !core.gm().IsAllocated(from);
    std::memcpy(to, is_plain ? from : core.gm().Read(from, bytes), static_cast<size_t>(bytes));
  });
}

void Store(const Call& call, const Endpoint& to, const void* value) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const int64_t bytes = to.local.element.bytes;
    if (to.is_global) {
      core.NoteGmWrite();
      return core.gm().Write(to.global, static_cast<const uint8_t*>(value), bytes);
    }
    core.local().RequireIn(Space::kUb, to.local);
    std::memcpy(core.local().Touch(to.local, 0, bytes, Access::kWrite), value,
                static_cast<size_t>(bytes));
    core.events().Announce(aicore::Folded{{to.local.address, to.local.address + bytes}, {}});
  });
}

// Whether the kernel will read or write through it is not known.
void* Reference(const Call& call, const Endpoint& element) {
  void* place = Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const Local& local = element.local;
    auto* address = const_cast<uint8_t*>(Read(core, element, local.element.bytes));
    if (element.is_global) return address == element.global ? address : nullptr;
    core.events().Announce(aicore::UbExposed{{local.address, local.address + local.element.bytes}});
    return address;
  });
  return place != nullptr ? place : Core::Current()->Nowhere(element.local.element.bytes);
}

void* GetPhyAddr(const Call& call, const Local& local) {
  void* place = Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    uint8_t* address = core.local().Check(local, 0, 0, Access::kRead);
    core.events().Announce(aicore::UbExposed{core.local().BufferAt(local.buffer).range});
    return address;
  });
  Core& core = *Core::Current();
  return place != nullptr ? place : core.Nowhere(core.local().capacity());
}

}  // namespace foothill::isa
