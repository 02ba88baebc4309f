// The math library's functions of single values.
#pragma once

#include "ascendc/kernel/isa.h"

namespace foothill::aicore {

// `op` must be kSin or a later operation.
double LibraryFunction(isa::Op op, double x, double y);

}  // namespace foothill::aicore
