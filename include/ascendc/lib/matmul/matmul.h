// Kernels also include the Matmul object by this name.
#include "ascendc/lib/matmul_intf.h"
