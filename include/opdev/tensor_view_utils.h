#pragma once

#include "opdev/common_types.h"

namespace op {

inline bool IsContiguous(const aclTensor* tensor) {
  if (tensor->IsEmpty()) return true;
  const Shape& shape = tensor->GetViewShape();
  int64_t stride = 1;
  for (size_t i = shape.GetDimNum(); i-- > 0; stride *= shape[i]) {
    if (shape[i] != 1 && tensor->GetViewStrides()[i] != stride) return false;
  }
  return true;
}

}  // namespace op
