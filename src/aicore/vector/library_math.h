// The math library's functions of single values.
#pragma once

#include "ascendc/kernel/isa.h"

namespace foothill::aicore {

// For the operations from kSin on.
double LibraryFunction(isa::Op op, double x, double y);

}  // namespace foothill::aicore
