// The form of aclnnHardShrink's first phase that only C++ has.
#ifndef FOOTHILL_FOOTHILL_HARD_SHRINK_OVERLOAD_H_
#define FOOTHILL_FOOTHILL_HARD_SHRINK_OVERLOAD_H_

#include "aclnnop/aclnn_hard_shrink.h"

extern "C++" {
// It takes lambd as a number. Being a template, it loses to the C function on a literal 0.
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

#endif  // FOOTHILL_FOOTHILL_HARD_SHRINK_OVERLOAD_H_
