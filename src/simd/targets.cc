#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/targets.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
int64_t ThisTarget() { return HWY_TARGET; }
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <hwy/targets.h>

namespace foothill {

HWY_EXPORT(ThisTarget);

std::vector<int64_t> SimdTargets() { return hwy::SupportedAndGeneratedTargets(); }

int64_t CurrentSimdTarget() { return HWY_DYNAMIC_DISPATCH(ThisTarget)(); }

std::string SimdTargetName(int64_t target) {
  if (target == HWY_AVX3) return "AVX-512";
  if (target == HWY_EMU128) return "portable";
  return hwy::TargetName(target);
}

}  // namespace foothill
#endif
