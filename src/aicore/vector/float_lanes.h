// The SIMD under lanes.h. Pointers are to floats at any alignment, unless a type says otherwise.
#pragma once

#include <cstdint>

#include "ascendc/kernel/isa.h"

namespace foothill::aicore {

void MapFloats(isa::Op op, uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count);
void CompareFloats(isa::Comparison comparison, uint8_t* bits, const uint8_t* a, const uint8_t* b,
                   int64_t count);

// For half and bfloat16. Narrowing rounds to nearest, ties to even.
void WidenToFloats(isa::Type type, const uint8_t* from, uint8_t* to, int64_t count);
void NarrowFloats(isa::Type type, const uint8_t* from, uint8_t* to, int64_t count);

// Whole floats to int32, saturating, with NaN as 0; and back, to nearest.
void FloatsToInt32(const uint8_t* from, uint8_t* to, int64_t count);
void Int32ToFloats(const uint8_t* from, uint8_t* to, int64_t count);

// For elements of any type.
void SelectByBits(int64_t element_bytes, const uint8_t* bits, uint8_t* out, const uint8_t* a,
                  const uint8_t* b, int64_t count);

}  // namespace foothill::aicore
