#include <cmath>

#include "aclnnop/aclnn_sigmoid.h"
#include "ops/executor.h"
#include "ops/validation.h"

namespace foothill {
namespace {

constexpr Parameter kSigmoidParameters[] = {{"self", Role::kInput}, {"out", Role::kOutput}};

long double ExactSigmoid(long double x, const Arguments& /*arguments*/) {
  return 1 / (1 + std::exp(-x));
}

}  // namespace

constinit const Operator kSigmoid = {
    .name = "aclnnSigmoid",
    .parameters = kSigmoidParameters,
    .validate = ValidateElementwise,
    .reference = {ExactSigmoid, 4, 1},
    .native = NativeSigmoid,
    .aicore = &kAicoreSigmoid,
};

}  // namespace foothill

aclnnStatus aclnnSigmoidGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                         uint64_t* workspaceSize, aclOpExecutor** executor) {
  return foothill::FirstPhase(foothill::kSigmoid, {self, out}, workspaceSize, executor);
}
