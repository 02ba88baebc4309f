#ifndef FOOTHILL_ACLNNOP_ACLNN_HANS_DECODE_H_
#define FOOTHILL_ACLNNOP_ACLNN_HANS_DECODE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Restores what aclnnHansEncode compressed. Damage to fixed or var, or another pdf or reshuff than
 * the encoder's, fails the next synchronise. mantissa carries no checksum. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHansDecodeGetWorkspaceSize(
    const aclTensor* mantissa, const aclTensor* fixed, const aclTensor* var, const aclTensor* pdf,
    bool reshuff, const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnHansDecode(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HANS_DECODE_H_ */
