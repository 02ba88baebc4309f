/* Programs that call aclnn operators often include this and use nothing of it. Foothill has no
 * single-operator graphs, so it declares no aclop function. */
#ifndef FOOTHILL_ACL_ACL_OP_COMPILER_H_
#define FOOTHILL_ACL_ACL_OP_COMPILER_H_

#include "acl/acl_op.h"

#endif /* FOOTHILL_ACL_ACL_OP_COMPILER_H_ */
