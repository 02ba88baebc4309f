// How far a result is from the truth.
#pragma once

#include "plan/map_function.h"

namespace foothill::accuracy {

// In units of the dtype's spacing at the exact value, or at its scale if that is larger. An
// overflow counts as the next power of two. It is infinite if only one is a NaN, if an infinity is
// missed, if zeros with no scale differ in sign, and if integers differ at all.
double UlpError(long double result, Exact exact, aclDataType dtype);

double AllowedUlps(const MapFunction& function, aclDataType dtype);

// What an Ascend C kernel is held to instead, as it follows Ascend's instruction sequence.
bool IsWithinTolerance(long double result, long double exact, aclDataType dtype);

// What Cast must make of a value, worked out one plain step at a time.
long double CastExactly(long double value, aclDataType from, aclDataType to);

// The value must be one that the dtype has.
void StoreExactly(long double value, void* to, aclDataType dtype);

}  // namespace foothill::accuracy
