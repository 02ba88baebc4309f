/* What every aclnn operator's header needs.
 *
 * An operator X is called in two phases. aclnnXGetWorkspaceSize checks the operands and returns
 * an executor with the number of workspace bytes that it needs. aclnnX queues it on a stream. */
#ifndef FOOTHILL_ACLNN_ACLNN_BASE_H_
#define FOOTHILL_ACLNN_ACLNN_BASE_H_

#include "acl/acl.h" /* programs count on an operator's header bringing in the runtime */
#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Optional: the operators need no set-up. configPath is treated as in aclInit. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize(void);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNN_ACLNN_BASE_H_ */
