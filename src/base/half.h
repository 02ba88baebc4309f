// Scalar conversions of the 16-bit floats. Narrowing rounds to nearest, ties to even.
#pragma once

#include <cstdint>

namespace foothill {

float HalfToFloat(uint16_t bits);
uint16_t FloatToHalf(float value);

float Bfloat16ToFloat(uint16_t bits);
uint16_t FloatToBfloat16(float value);

}  // namespace foothill
