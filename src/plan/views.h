// Other views of a tensor's elements, which cost nothing. None of these checks its arguments.
#pragma once

#include <initializer_list>
#include <optional>

#include "base/function_ref.h"
#include "plan/plan.h"

namespace foothill {

// A list of lengths. It refuses to grow past kMaxRank.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) { Append(dims); }
  explicit Shape(std::span<const int64_t> dims) { Append(dims); }

  Shape& Append(int64_t length);
  Shape& Append(std::span<const int64_t> dims);

  size_t size() const { return rank_; }
  const int64_t* begin() const { return dims_.data(); }
  const int64_t* end() const { return begin() + rank_; }
  int64_t& operator[](size_t i) { return dims_[i]; }

  // Returns a view with this shape and no memory, which can describe an output.
  TensorView AsView() const { return {.rank = rank_, .dims = dims_}; }

 private:
  size_t rank_ = 0;
  std::array<int64_t, kMaxRank> dims_{};
};

Tensor Transposed(Tensor tensor, size_t a, size_t b);
Tensor Moved(Tensor tensor, size_t from, size_t to);
Tensor Flipped(Tensor tensor, size_t dim);
Tensor Narrowed(Tensor tensor, size_t dim, int64_t start, int64_t length, int64_t step = 1);

// The result lacks that dimension.
Tensor Selected(Tensor tensor, size_t dim, int64_t index);

// The result has a new dimension, along which it repeats.
Tensor Inserted(Tensor tensor, size_t dim, int64_t length = 1);

// The dimension becomes two, whose lengths multiply to its own.
Tensor Split(Tensor tensor, size_t dim, int64_t outer, int64_t inner);

// The dimension becomes `count` windows, and a new last dimension runs through each of them.
Tensor Windows(Tensor tensor, size_t dim, int64_t count, int64_t stride, int64_t size,
               int64_t dilation);

Tensor Expanded(const Tensor& tensor, std::span<const int64_t> shape);

// The elements whose coordinates are all equal.
Tensor Diagonal(Tensor tensor);

// The same bits as unsigned or signed integers.
Tensor AsIntegers(Tensor tensor);

// A tensor with no dimensions gets one.
inline Tensor WithDimensions(const Tensor& tensor) {
  return tensor.rank == 0 ? Inserted(tensor, 0) : tensor;
}

inline Tensor MovedLast(const Tensor& tensor, size_t dim) {
  return tensor.rank == 0 ? Inserted(tensor, 0) : Moved(tensor, dim, tensor.rank - 1);
}

// These three give the elements another shape, in row-major order. Some strides allow no such view,
// and the second and third then add a copy to the plan.
std::optional<Tensor> TryToReshape(const Tensor& tensor, std::span<const int64_t> shape);
Tensor Reshaped(Plan& plan, const Tensor& input, std::span<const int64_t> shape);
void WriteReshaped(Plan& plan, const Tensor& out, std::span<const int64_t> shape,
                   FunctionRef<void(const Tensor&)> write);

// Returns a contiguous copy.
Tensor Copied(Plan& plan, const Tensor& input, aclDataType dtype);

}  // namespace foothill
