// The two phases of aclnnSwish. They take the place of those that would be generated.
#include "aclnn_swish.h"

#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "opdev/make_op_executor.h"
#include "opdev/op_dfx.h"
#include "swish.h"

namespace {

constexpr size_t kMostDimensions = 8;
constexpr std::initializer_list<op::DataType> kDtypes = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};

aclnnStatus CheckArguments(const aclTensor* self, const aclScalar* betaOptional,
                           const aclTensor* out) {
  OP_CHECK_NULL(self, return ACLNN_ERR_PARAM_NULLPTR);
  OP_CHECK_NULL(out, return ACLNN_ERR_PARAM_NULLPTR);
  OP_CHECK_DTYPE_NOT_SUPPORT(self, kDtypes, return ACLNN_ERR_PARAM_INVALID);
  OP_CHECK_DTYPE_NOT_SAME(self, out, return ACLNN_ERR_PARAM_INVALID);
  OP_CHECK_MAX_DIM(self, kMostDimensions, return ACLNN_ERR_PARAM_INVALID);
  OP_CHECK_SHAPE_NOT_EQUAL(self, out, return ACLNN_ERR_PARAM_INVALID);
  CHECK_COND(betaOptional == nullptr || op::CanCast(betaOptional->GetDataType(), ge::DT_FLOAT),
             ACLNN_ERR_PARAM_INVALID, "betaOptional cannot be cast to float");
  return ACLNN_SUCCESS;
}

}  // namespace

aclnnStatus aclnnSwishGetWorkspaceSize(const aclTensor* self, const aclScalar* betaOptional,
                                       aclTensor* out, uint64_t* workspaceSize,
                                       aclOpExecutor** executor) {
  OP_CHECK_COMM_INPUT(workspaceSize, executor);
  L2_DFX_PHASE_1(aclnnSwish, DFX_IN(self, betaOptional), DFX_OUT(out));
  auto steps = CREATE_EXECUTOR();
  CHECK_RET(steps.get() != nullptr, ACLNN_ERR_INNER_CREATE_EXECUTOR);
  const aclnnStatus status = CheckArguments(self, betaOptional, out);
  CHECK_RET(status == ACLNN_SUCCESS, status);

  if (!self->IsEmpty()) {
    const aclTensor* x = l0op::Contiguous(self, steps.get());
    CHECK_RET(x != nullptr, ACLNN_ERR_INNER_NULLPTR);
    const float scale = betaOptional == nullptr ? 1 : betaOptional->ToFloat();
    const aclTensor* y = l0op::Swish(x, scale, steps.get());
    CHECK_RET(y != nullptr, ACLNN_ERR_INNER_NULLPTR);
    CHECK_RET(l0op::ViewCopy(y, out, steps.get()) != nullptr, ACLNN_ERR_INNER_NULLPTR);
  }
  *workspaceSize = steps->GetWorkspaceSize();
  steps.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnSwish(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                       aclrtStream stream) {
  L2_DFX_PHASE_2(aclnnSwish);
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}
