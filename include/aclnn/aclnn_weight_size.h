#ifndef FOOTHILL_ACLNN_ACLNN_WEIGHT_SIZE_H_
#define FOOTHILL_ACLNN_ACLNN_WEIGHT_SIZE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the number of elements that a weight needs room for after aclnnTransMatmulWeight. Here that
 * is the number that it has. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* tensorShape,
                                                                 aclDataType dataType,
                                                                 uint64_t* weightTensorSize);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNN_ACLNN_WEIGHT_SIZE_H_ */
