// Questions about dtypes.
#pragma once

#include <initializer_list>

#include "opdev/common_types.h"

namespace op {

inline bool CheckType(DataType dtype, const std::initializer_list<DataType>& allowed) {
  return std::find(allowed.begin(), allowed.end(), dtype) != allowed.end();
}

inline bool IsComplexType(DataType dtype) {
  return CheckType(dtype, {ge::DT_COMPLEX64, ge::DT_COMPLEX128});
}

inline bool IsFloatingType(DataType dtype) {
  return CheckType(dtype, {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_DOUBLE});
}

inline bool IsIntegralType(DataType dtype, bool with_bool = false) {
  if (dtype == ge::DT_BOOL) return with_bool;
  return dtype != ge::DT_UNDEFINED && !IsFloatingType(dtype) && !IsComplexType(dtype);
}

// As in PyTorch, a cast may narrow, but may not go down from complex to float, integer and bool.
inline bool CanCast(DataType from, DataType to) {
  const auto category = [](DataType dtype) {
    return IsComplexType(dtype) ? 3 : IsFloatingType(dtype) ? 2 : IsIntegralType(dtype) ? 1 : 0;
  };
  return from != ge::DT_UNDEFINED && to != ge::DT_UNDEFINED && category(from) <= category(to);
}

inline size_t TypeSize(DataType dtype) {
  return static_cast<size_t>(std::max(ge::GetSizeByDataType(dtype), 0));
}

}  // namespace op
