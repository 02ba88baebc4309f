// A 16-bit function has only 65,536 results. The kernel itself computes them, so a lookup gives
// the very bits that it would.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "simd/map.h"

namespace foothill {

using ResultTable = std::array<uint16_t, 65536>;

// What tells one table from another.
struct TableKey {
  decltype(MapKernel::function) function;
  aclDataType dtype;
  Constants constants;
};

// From a small cache, or newly made; null if `count` elements would not repay that.
std::shared_ptr<const ResultTable> ResultTableFor(const TableKey& key, RunKernel kernel,
                                                  int64_t count);

RunKernel LookUpKernel(const ResultTable& table);

}  // namespace foothill
