#pragma once

#include <span>

#include "plan/operator.h"
// GCC would warn of enumerators there that came after operators of the same names.
#include "plan/primitives.h"

namespace foothill {

// Returns the rows of every family, with their in-place forms, in the order of their names.
std::span<const Operator* const> Operators();

}  // namespace foothill
