#ifndef FOOTHILL_ACLNNOP_ACLNN_HARD_SHRINK_H_
#define FOOTHILL_ACLNNOP_ACLNN_HARD_SHRINK_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* out = self where |self| > lambd, and 0 elsewhere, so a NaN gives 0. fp16 is compared in half;
 * fp32 and bf16 in float. See also aclnn_hardshrink.h. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHardShrinkGetWorkspaceSize(const aclTensor* self,
                                                                const aclScalar* lambd,
                                                                aclTensor* out,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnHardShrink(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}

extern "C++" {
/* Takes lambd as a number. Being a template, it loses to the form above on a literal 0. */
template <class = void>
aclnnStatus aclnnHardShrinkGetWorkspaceSize(const aclTensor* self, double lambd, aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  const aclScalar* scalar = aclCreateScalar(&lambd, ACL_DOUBLE);
  const aclnnStatus status =
      aclnnHardShrinkGetWorkspaceSize(self, scalar, out, workspaceSize, executor);
  aclDestroyScalar(scalar);
  return status;
}
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HARD_SHRINK_H_ */
