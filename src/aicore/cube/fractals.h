#pragma once

#include "ascendc/kernel/isa.h"

namespace foothill::aicore {

constexpr int64_t BitsIn(isa::Element element) {
  return element.type == isa::Type::kInt4 ? 4 : int64_t{8} * element.bytes;
}

}  // namespace foothill::aicore
