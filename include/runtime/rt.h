/* The one function of Ascend's lower runtime that build scripts call. */
#ifndef FOOTHILL_RUNTIME_RT_H_
#define FOOTHILL_RUNTIME_RT_H_

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes what aclrtGetSocName gives. The result is 64 bits wide, as scripts read it so. */
ACL_FUNC_VISIBILITY int64_t rtGetSocVersion(char* version, uint32_t maxLength);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_RUNTIME_RT_H_ */
