// Ascend has two operators of this name. They differ over NaN and in how they round lambda.
#include <cmath>

#include "aclnnop/aclnn_hard_shrink.h"
#include "aclnnop/aclnn_hardshrink.h"
#include "ops/executor.h"
#include "ops/validation.h"

namespace foothill {
namespace {

constexpr Parameter kShrinkParameters[] = {
    {"self", Role::kInput}, {"lambd", Role::kScalar}, {"out", Role::kOutput}};

long double KeepOutside(long double x, const Arguments& arguments) {
  const bool in_half = arguments.Tensor(0).dtype == ACL_FLOAT16;
  const float lambda = RoundToDtype(arguments.Float(1), in_half ? ACL_FLOAT16 : ACL_FLOAT);
  return x > lambda || x < -lambda ? x : 0;
}

long double ZeroInside(long double x, const Arguments& arguments) {
  const float lambda = RoundToDtype(arguments.Float(1), arguments.Tensor(0).dtype);
  return x >= -lambda && x <= lambda ? 0 : x;
}

}  // namespace

constinit const Operator kHardShrink = {
    .name = "aclnnHardShrink",
    .parameters = kShrinkParameters,
    .socs = kAscend950,
    .validate = ValidateElementwise,
    .reference = {KeepOutside, 0, 0},
    .native = NativeHardShrink,
    .aicore = &kAicoreHardShrink,
};

constinit const Operator kHardshrink = {
    .name = "aclnnHardshrink",
    .parameters = kShrinkParameters,
    .validate = ValidateElementwise,
    .reference = {ZeroInside, 0, 0},
    .native = NativeHardshrink,
};

}  // namespace foothill

aclnnStatus aclnnHardShrinkGetWorkspaceSize(const aclTensor* self, const aclScalar* lambd,
                                            aclTensor* out, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return foothill::FirstPhase(foothill::kHardShrink, {self, lambd, out}, workspaceSize, executor);
}

aclnnStatus aclnnHardshrinkGetWorkspaceSize(const aclTensor* self, const aclScalar* lambd,
                                            aclTensor* out, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return foothill::FirstPhase(foothill::kHardshrink, {self, lambd, out}, workspaceSize, executor);
}
