/* The headers of hand-written aclnn functions mark each function with ACLNN_API. */
#ifndef FOOTHILL_ACLNN_UTIL_H_
#define FOOTHILL_ACLNN_UTIL_H_

#include "aclnn/aclnn_base.h"

#define ACLNN_API __attribute__((visibility("default")))

#endif /* FOOTHILL_ACLNN_UTIL_H_ */
