// Host code includes this by name, for the ACLNN_ERR_ statuses.
#include "aclnn/aclnn_base.h"
