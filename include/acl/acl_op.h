/* Foothill has no single-operator graphs, so this declares no aclop function. */
#ifndef FOOTHILL_ACL_ACL_OP_H_
#define FOOTHILL_ACL_ACL_OP_H_

#include "acl/acl_base.h"
#include "acl/acl_rt.h"

#endif /* FOOTHILL_ACL_ACL_OP_H_ */
