#ifndef FOOTHILL_ACLNNOP_ACLNN_SWISH_H_
#define FOOTHILL_ACLNNOP_ACLNN_SWISH_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* out = self / (1 + exp(-beta * self)), in fp32, fp16 or bf16. A null beta means 1. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSwishGetWorkspaceSize(const aclTensor* self,
                                                           const aclScalar* betaOptional,
                                                           aclTensor* out, uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnSwish(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SWISH_H_ */
