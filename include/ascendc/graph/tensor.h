// The two shape classes of operator definitions.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "types.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) {
    for (const int64_t dim : dims) AppendDim(dim);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank < kMaxDimNum ? rank : kMaxDimNum; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }

  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
  int64_t operator[](size_t axis) const { return GetDim(axis); }
  int64_t& operator[](size_t axis) { return dims_[axis < kMaxDimNum ? axis : kMaxDimNum]; }

  void SetDim(size_t axis, int64_t size) {
    (*this)[axis] = size;
    if (axis >= rank_) SetDimNum(axis + 1);
  }

  Shape& AppendDim(int64_t size) {
    SetDim(rank_, size);
    return *this;
  }

  // Returns the count of elements, or kInvalidDimValue if that overflows.
  int64_t GetShapeSize() const {
    int64_t count = 1;
    for (size_t i = 0; i < rank_; ++i) {
      if (__builtin_mul_overflow(count, dims_[i], &count)) return kInvalidDimValue;
    }
    return count;
  }

  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ &&
           __builtin_memcmp(dims_, other.dims_, rank_ * sizeof(int64_t)) == 0;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum + 1] = {};  // the last takes writes that are out of range
};

}  // namespace gert

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) {
    for (const int64_t dim : dims) shape_.AppendDim(dim);
  }

  size_t GetDimNum() const { return shape_.GetDimNum(); }
  int64_t GetDim(size_t axis) const { return axis < GetDimNum() ? shape_.GetDim(axis) : 0; }
  int64_t GetShapeSize() const { return shape_.GetShapeSize(); }

  std::vector<int64_t> GetDims() const {
    std::vector<int64_t> dims(GetDimNum());
    for (size_t i = 0; i < dims.size(); ++i) dims[i] = GetDim(i);
    return dims;
  }

 private:
  gert::Shape shape_;
};

}  // namespace ge
