/* Ascend programs include this header both with and without its folder. */
#include "aclnnop/aclnn_hans_encode.h"
