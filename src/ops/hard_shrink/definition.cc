// Ascend has two operators of this name. They differ over NaN and in how they round lambda.
#include <cmath>

#include "aclnnop/aclnn_hard_shrink.h"
#include "aclnnop/aclnn_hardshrink.h"
#include "ops/elementwise.h"

namespace foothill {

extern "C" const isa::BuiltOperator foothill_operator_HardShrink;

namespace {

constexpr Parameter kHardShrinkParameters[] = {kSelf, {"lambd", Role::kScalar, 0.5}, kOut};
constexpr Parameter kHardshrinkParameters[] = {kSelf, {"lambd", Role::kThreshold, 0.5}, kOut};

Exact KeepOutside(const Point& p) {
  const float lambda = RoundToDtype(static_cast<float>(p.scalars[0]),
                                    p.dtype == ACL_FLOAT16 ? ACL_FLOAT16 : ACL_FLOAT);
  return {p.in[0] > lambda || p.in[0] < -lambda ? p.in[0] : 0};
}

Exact ZeroInside(const Point& p) {
  return {p.in[0] >= -p.scalars[0] && p.in[0] <= p.scalars[0] ? 0 : p.in[0]};
}

constexpr Function kKeepOutside = {KeepOutside, HardShrinkKernel, 0, 0};
constexpr Function kZeroInside = {ZeroInside, HardshrinkKernel, 0, 0};

}  // namespace

constexpr Operator kHardShrink =
    With(Elementwise("aclnnHardShrink", kHardShrinkParameters, kKeepOutside), &Operator::socs,
         kAscend950, &Operator::aicore, &foothill_operator_HardShrink);
constexpr Operator kHardshrink = Elementwise("aclnnHardshrink", kHardshrinkParameters, kZeroInside);

FOOTHILL_FIRST_PHASE(HardShrink, (In self, Number lambd, Out out), self, lambd, out)
FOOTHILL_FIRST_PHASE(Hardshrink, (In self, Number lambd, Out out), self, lambd, out)

}  // namespace foothill
