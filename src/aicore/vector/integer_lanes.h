// The integer loops under lanes.h, which the compiler vectorises. Results wrap.
#pragma once

#include <cstdint>

#include "ascendc/kernel/isa.h"

namespace foothill::aicore {

void MapIntegers(isa::Op op, isa::Element element, uint8_t* out, const uint8_t* a, const uint8_t* b,
                 int64_t count);
void CompareIntegers(isa::Comparison comparison, isa::Element element, uint8_t* bits,
                     const uint8_t* a, const uint8_t* b, int64_t count);

}  // namespace foothill::aicore
