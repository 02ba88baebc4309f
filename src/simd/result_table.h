// A 16-bit function has only 65,536 results. The kernel itself computes them, so a lookup gives
// the very bits that it would.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "simd/unary.h"

namespace foothill {

using ResultTable = std::array<uint16_t, 65536>;

// From a small cache, or newly made; null if `count` elements would not repay that.
std::shared_ptr<const ResultTable> ResultTableFor(UnaryKernel kernel, const Constants& constants,
                                                  int64_t count);

RunKernel LookUpKernel(const ResultTable& table);

}  // namespace foothill
