#include <cmath>

#include "aclnnop/aclnn_swish.h"
#include "ops/executor.h"
#include "ops/validation.h"

namespace foothill {
namespace {

constexpr Parameter kSwishParameters[] = {
    {"self", Role::kInput}, {"betaOptional", Role::kOptionalScalar}, {"out", Role::kOutput}};

long double ExactSwish(long double x, const Arguments& arguments) {
  const long double z = arguments.FloatOr(1, 1) * static_cast<float>(x);  // rounded to float
  return std::isinf(z) && z < 0 ? std::copysign(0.0L, x) : x / (1 + std::exp(-z));
}

}  // namespace

constinit const Operator kSwish = {
    .name = "aclnnSwish",
    .parameters = kSwishParameters,
    .socs = kEverySoc & ~kAtlas200I,
    .validate = ValidateElementwise,
    .reference = {ExactSwish, 4, 1},
    .native = NativeSwish,
    .aicore = &kAicoreSwish,
};

}  // namespace foothill

aclnnStatus aclnnSwishGetWorkspaceSize(const aclTensor* self, const aclScalar* betaOptional,
                                       aclTensor* out, uint64_t* workspaceSize,
                                       aclOpExecutor** executor) {
  return foothill::FirstPhase(foothill::kSwish, {self, betaOptional, out}, workspaceSize, executor);
}
