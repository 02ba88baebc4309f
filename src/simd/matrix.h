#pragma once

#include <cstdint>

#include "base/tensor_view.h"

namespace foothill {

// Two dimensions of a tensor. Its user keeps the lengths. The steps are in bytes.
struct Matrix {
  // These are the view's last two dimensions. One of length 1 counts as dense.
  static Matrix Of(const TensorView& view, uint8_t* data) {
    if (view.Count() == 0) return {};
    const auto step = [&](size_t dim) {
      return (view.dims[dim] == 1 ? 1 : view.strides[dim]) * view.element_bytes;
    };
    return {data, view.dtype, view.element_bytes, step(view.rank - 2), step(view.rank - 1)};
  }
  static Matrix Of(const TensorView& view) { return Of(view, view.data()); }

  static Matrix OfFloats(float* data, int64_t row_length) {
    return {reinterpret_cast<uint8_t*>(data), ACL_FLOAT, 4, 4 * row_length, 4};
  }

  uint8_t* At(int64_t row, int64_t column) const {
    return data + row * row_step + column * column_step;
  }
  Matrix From(int64_t row, int64_t column) const {
    return {At(row, column), dtype, element_bytes, row_step, column_step};
  }
  Matrix Transposed() const { return {data, dtype, element_bytes, column_step, row_step}; }
  bool HasDenseRows() const { return column_step == element_bytes; }
  bool HasDenseColumns() const { return row_step == element_bytes; }

  uint8_t* data = nullptr;
  aclDataType dtype = ACL_FLOAT;
  int64_t element_bytes = 0;
  int64_t row_step = 0;
  int64_t column_step = 0;
};

}  // namespace foothill
