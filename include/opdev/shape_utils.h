#pragma once

#include "opdev/common_types.h"

namespace op {

inline FVector<int64_t> ToShapeVector(const Shape& shape) {
  FVector<int64_t> dims(shape.GetDimNum());
  for (size_t i = 0; i < dims.size(); ++i) dims[i] = shape[i];
  return dims;
}

inline void ToShape(const int64_t* dims, uint64_t rank, Shape& shape) {
  shape.SetScalar();
  for (uint64_t i = 0; i < rank; ++i) shape.AppendDim(dims[i]);
}

// Returns false if the shapes do not broadcast.
inline bool BroadcastInferShape(const Shape& self, const Shape& other, Shape& both) {
  const bool is_longer = self.GetDimNum() >= other.GetDimNum();
  const Shape& shorter = is_longer ? other : self;
  Shape result = is_longer ? self : other;
  for (size_t i = 0; i < shorter.GetDimNum(); ++i) {
    int64_t& dim = result[result.GetDimNum() - shorter.GetDimNum() + i];
    if (dim == 1) dim = shorter[i];
    if (shorter[i] != 1 && shorter[i] != dim) return false;
  }
  both = result;
  return true;
}

}  // namespace op
