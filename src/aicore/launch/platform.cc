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
};

constexpr Family kFamilies[] = {
    {kAtlasA2, SocVersion::ASCEND910B},      {kAtlasA3, SocVersion::ASCEND910_93},
    {kAscend950, SocVersion::ASCEND950},     {kAtlasInference, SocVersion::ASCEND310P},
    {kAtlasTraining, SocVersion::ASCEND910}, {kAtlas200I, SocVersion::ASCEND310B},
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
  return {family.version,
          static_cast<uint32_t>(soc.vector_cores),
          static_cast<uint32_t>(soc.cube_cores),
          static_cast<uint64_t>(soc.unified_buffer_bytes),
          static_cast<uint64_t>(soc.l1_bytes),
          static_cast<uint64_t>(soc.l0_input_bytes),
          static_cast<uint64_t>(soc.l0c_bytes),
          static_cast<uint64_t>(soc.bias_bytes)};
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
