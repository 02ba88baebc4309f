// The host side that the cube's example kernels share.
#pragma once

#include <cmath>

#include "harness.h"

// A matrix, with a copy on the device.
template <class T>
class Matrix {
 public:
  // The values lie between -1 and 1, and follow from the seed.
  Matrix(int32_t rows, int32_t columns, uint32_t seed)
      : columns_(columns), values_(size_t{1} * rows * columns) {
    for (T& value : values_)
      value = static_cast<float>((seed = seed * 1664525 + 1013904223) >> 16) / 32768 - 1;
    Check(aclrtMalloc(&device_, Bytes(), ACL_MEM_MALLOC_HUGE_FIRST));
    Check(aclrtMemcpy(device_, Bytes(), values_.data(), Bytes(), ACL_MEMCPY_HOST_TO_DEVICE));
  }
  ~Matrix() { aclrtFree(device_); }
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;

  uint8_t* device() const { return static_cast<uint8_t*>(device_); }
  double operator()(int32_t row, int32_t column) const {
    return static_cast<float>(values_[row * columns_ + column]);
  }

  // Waits for the device, and compares its values with expected(row, column). Returns the exit
  // status.
  template <class Expected>
  int Compare(const char* name, double tolerance, Expected expected) {
    Check(aclrtSynchronizeDevice());
    Check(aclrtMemcpy(values_.data(), Bytes(), device_, Bytes(), ACL_MEMCPY_DEVICE_TO_HOST));
    for (int32_t at = 0; at < static_cast<int32_t>(values_.size()); ++at) {
      const double want = expected(at / columns_, at % columns_);
      if (std::fabs(values_[at] - want) <= tolerance) continue;
      std::printf("%s: FAIL: result %d is %g, not %g\n", name, at, values_[at], want);
      return 1;
    }
    std::printf("%s: PASS: %zu results\n", name, values_.size());
    return 0;
  }

 private:
  size_t Bytes() const { return values_.size() * sizeof(T); }

  int32_t columns_;
  std::vector<T> values_;
  void* device_ = nullptr;
};
