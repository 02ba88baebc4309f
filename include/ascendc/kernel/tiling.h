// What a registered operator's kernel gets from its host side: tiling data, a key and a workspace.
#pragma once

#include "ascendc/kernel/tensor.h"
#include "ascendc/tiling/platform/platform_ascendc.h"

namespace foothill::isa {

template <class Tiling>
Tiling LoadTiling(const void* address, Site site = Here()) {
  Tiling tiling;
  Load({"GET_TILING_DATA", site}, {{}, true, address}, sizeof tiling, &tiling);
  return tiling;
}

template <class Key>
bool FoothillKeyIs(Key key, Site site = Here()) {
  return TilingKey({"TILING_KEY_IS", site}) == static_cast<uint64_t>(key);
}

struct LaunchKey {
  // NOLINTNEXTLINE(google-explicit-constructor)
  operator uint64_t() const { return TilingKey({"TILING_KEY_VAR", Here()}); }
};

}  // namespace foothill::isa

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define GET_TILING_DATA_WITH_STRUCT(Tiling, name, address) \
  [[maybe_unused]] auto name = ::foothill::isa::LoadTiling<Tiling>(address)
#define GET_TILING_DATA_MEMBER(Tiling, member, name, address)                         \
  [[maybe_unused]] auto name = ::foothill::isa::LoadTiling<decltype(Tiling::member)>( \
      reinterpret_cast<const char*>(address) + __builtin_offsetof(Tiling, member))
// NOLINTEND(bugprone-macro-parentheses)

// The struct is the one that REGISTER_TILING_DEFAULT, or -DFOOTHILL_TILING_DATA=NAME, gives.
#define GET_TILING_DATA(name, address) \
  GET_TILING_DATA_WITH_STRUCT(FOOTHILL_TILING_DATA, name, address)
#define REGISTER_TILING_DEFAULT(...) using FOOTHILL_TILING_DATA [[maybe_unused]] = __VA_ARGS__

// Ascend's build sizes the tiling buffer by this. Here the host's own size counts.
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) static_assert(sizeof(__VA_ARGS__) > 0)

// `foothill op build` finds a kernel's keys by this function's name.
#define TILING_KEY_IS(key) (::foothill::isa::FoothillKeyIs(key))

// A build for one key defines TILING_KEY_VAR as that key. Otherwise it is the launch's key.
#ifndef TILING_KEY_VAR
inline constexpr foothill::isa::LaunchKey TILING_KEY_VAR;
#endif

namespace AscendC {

inline void SetSysWorkspace(GM_ADDR workspace) {
  if (isa::InKernel()) isa::Self()->system_workspace = workspace;
}

inline void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkspace(workspace); }

inline GM_ADDR GetSysWorkSpacePtr() {
  return isa::InKernel() ? isa::Self()->system_workspace : nullptr;
}

// Returns the workspace after the part that GetLibApiWorkSpaceSize reserves.
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
  GlobalTensor<uint8_t> bytes;
  bytes.SetGlobalBuffer(workspace);
  return bytes.GetPhyAddr(isa::kSystemWorkspaceBytes);
}

}  // namespace AscendC

using AscendC::GetSysWorkSpacePtr;
