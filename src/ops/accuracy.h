// How far a result is from an operator's reference.
#pragma once

#include "ops/operator.h"

namespace foothill {

// In units of the dtype's spacing at the exact value. Infinite if only one of them is a NaN or an
// infinity, or if they are zeros of different signs.
double UlpError(float result, long double exact, aclDataType dtype);

double AllowedUlps(const Reference& reference, aclDataType dtype);

// An Ascend C kernel follows Ascend's instruction sequence, and is held to Ascend's tolerance.
bool IsHeldToTolerance(const Operator& op);
bool IsWithinTolerance(float result, long double exact, aclDataType dtype);

}  // namespace foothill
