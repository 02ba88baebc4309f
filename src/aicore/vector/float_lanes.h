// The SIMD under lanes.h. Pointers are to floats at any alignment, unless a type says otherwise.
#pragma once

#include <cstdint>

#include "ascendc/kernel/isa.h"

namespace foothill::aicore {

// A kernel's next tiles mostly follow its last ones in GM. Exp is slow, and fetches them into the
// cache meanwhile, much as a device's pipes overlap.
struct Ahead {
  const uint8_t* streams[2];  // the ends of the latest copy in and of the latest copy out
  int64_t done;
};
inline constinit thread_local Ahead next_in_gm{};

void AddOrMultiply(isa::Op op, uint8_t* out, const uint8_t* a, float scalar, int64_t count);
void MapFloats(isa::Op op, uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count);
void CompareFloats(isa::Comparison comparison, uint8_t* bits, const uint8_t* a, const uint8_t* b,
                   int64_t count);

// These functions convert half and bfloat16. Narrowing rounds to nearest, ties to even.
void WidenToFloats(isa::Type type, const uint8_t* from, uint8_t* to, int64_t count);
void NarrowFloats(isa::Type type, const uint8_t* from, uint8_t* to, int64_t count);

// Whole floats become int32 with saturation, and NaN becomes 0. The way back rounds to nearest.
void FloatsToInt32(const uint8_t* from, uint8_t* to, int64_t count);
void Int32ToFloats(const uint8_t* from, uint8_t* to, int64_t count);

// The elements may be of any type.
void SelectByBits(int64_t element_bytes, const uint8_t* bits, uint8_t* out, const uint8_t* a,
                  const uint8_t* b, int64_t count);

}  // namespace foothill::aicore
