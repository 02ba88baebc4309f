#include "aicore/launch/platform.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "aicore/launch/run.h"
#include "runtime/guard.h"

namespace foothill {
namespace {

using platform_ascendc::PlatformAscendC;
using platform_ascendc::SocVersion;

struct Family {
  SocFamily family;
  SocVersion version;
  int vector_cores_per_cube;
};

constexpr Family kFamilies[] = {
    {kAtlasA2, SocVersion::ASCEND910B, 2},      {kAtlasA3, SocVersion::ASCEND910_93, 2},
    {kAscend950, SocVersion::ASCEND950, 2},     {kAtlasInference, SocVersion::ASCEND310P, 1},
    {kAtlasTraining, SocVersion::ASCEND910, 1}, {kAtlas200I, SocVersion::ASCEND310B, 1},
};

constinit thread_local const Soc* soc_in_use = nullptr;

// The list is made as the library loads, since a fork could copy the guard of a local static while
// it is held.
auto& all_platforms = *new std::vector<PlatformAscendC>([] {
  std::vector<PlatformAscendC> platforms;
  for (const Soc& soc : Socs()) {
    const fe::PlatFormInfos facts = PlatformOf(soc);
    platforms.emplace_back(&facts);
  }
  return platforms;
}());

}  // namespace

fe::PlatFormInfos PlatformOf(const Soc& soc) {
  const Family& family = *std::ranges::find(kFamilies, soc.family, &Family::family);
  return {family.version, static_cast<uint32_t>(soc.vector_cores),
          static_cast<uint32_t>(soc.vector_cores / family.vector_cores_per_cube),
          static_cast<uint64_t>(soc.unified_buffer_bytes)};
}

PlatformInUse::PlatformInUse(const Soc& soc) : earlier_(std::exchange(soc_in_use, &soc)) {}
PlatformInUse::~PlatformInUse() { soc_in_use = earlier_; }

PlatformAscendC* isa::FindPlatform(const char* name) {
  return GuardCreate("PlatformAscendCManager", [&] {
    const Soc* soc = soc_in_use != nullptr ? soc_in_use : &SocFor(name);
    return &all_platforms[static_cast<size_t>(soc - Socs().data())];
  });
}

}  // namespace foothill
