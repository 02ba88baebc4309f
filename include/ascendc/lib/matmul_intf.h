// Kernels include this by name; kernel_operator.h has all that there is.
#include "ascendc/kernel_operator.h"
