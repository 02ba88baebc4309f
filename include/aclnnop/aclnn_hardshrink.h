#ifndef FOOTHILL_ACLNNOP_ACLNN_HARDSHRINK_H_
#define FOOTHILL_ACLNNOP_ACLNN_HARDSHRINK_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* out = 0 where |self| <= lambd, and self elsewhere, in fp32, fp16 or bf16. As in PyTorch, lambd
 * is rounded to the tensor's dtype and a NaN stays a NaN. See also aclnn_hard_shrink.h. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardshrinkGetWorkspaceSize(const aclTensor* self,
                                                                const aclScalar* lambd,
                                                                aclTensor* out,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnHardshrink(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HARDSHRINK_H_ */
