#pragma once

#include <string>

#include "ascendc/graph/types.h"

namespace ge {

struct TypeUtils {
  // The length is in bytes. The result is false for a type that has no size.
  static bool GetDataTypeLength(DataType type, uint32_t& length) {
    if (GetSizeByDataType(type) < 0) return false;
    length = static_cast<uint32_t>(GetSizeByDataType(type));
    return true;
  }

  static std::string DataTypeToSerialString(DataType type) {
    return foothill::isa::FactsOfDtype(type).name;
  }
};

}  // namespace ge
