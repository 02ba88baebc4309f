#include "swish.h"

#include "opdev/make_op_executor.h"

namespace l0op {

OP_TYPE_REGISTER(Swish);

const aclTensor* Swish(const aclTensor* x, float scale, aclOpExecutor* executor) {
  L0_DFX(Swish, x, scale);
  const aclTensor* y = executor->AllocTensor(x->GetViewShape(), x->GetDataType());
  const aclnnStatus status =
      ADD_TO_LAUNCHER_LIST_AICORE(Swish, OP_INPUT(x), OP_OUTPUT(y), OP_ATTR(scale));
  OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE(status != ACLNN_SUCCESS, return nullptr,
                                       "the Swish kernel could not be added");
  return y;
}

}  // namespace l0op
