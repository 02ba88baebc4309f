// Tensors in host memory whose elements a test reads and writes as doubles.
#pragma once

#include <functional>

#include "support/calls.h"

namespace foothill::test {

// Its memory has exactly its size, so that AddressSanitizer finds any access outside it.
class Array {
 public:
  // The elements are drawn from a normal distribution. With `is_turned`, the last two dimensions
  // change places in memory.
  Array(aclDataType dtype, const Dims& dims, uint32_t seed = 1, bool is_turned = false);

  static Array Of(aclDataType dtype, const Dims& dims, const std::vector<double>& values);

  // The index counts the elements in row-major order.
  double operator[](int64_t index) const;
  void Set(int64_t index, double value);
  std::vector<double> Values() const;

  const aclTensor* get() const { return handle_.get(); }
  const Bytes& bytes() const { return bytes_; }
  int64_t size() const { return std::ssize(bytes_) / SizeOf(dtype_); }

 private:
  size_t PlaceOf(int64_t index) const;

  aclDataType dtype_;
  int64_t rows_ = 1;  // of a matrix that is turned
  int64_t columns_ = 1;
  Bytes bytes_;
  TensorHandle handle_{nullptr, aclDestroyTensor};
};

using IntsHandle = std::unique_ptr<aclIntArray, aclnnStatus (*)(const aclIntArray*)>;
IntsHandle MakeInts(const Dims& values);

inline constexpr const aclTensor* kNoTensor = nullptr;

// A value, and the sum of the magnitudes of its terms.
struct Reference {
  void Add(double term);

  double value = 0;
  double scale = 0;
};

// Calls `op` on every SIMD target, on one thread and on three. Each element of `out` must be within
// `ulps` of its scale, plus one rounding, and its bits must not depend on the threads.
void ExpectEverywhere(const Operator& op, const std::vector<Operand>& operands, const Array& out,
                      aclDataType dtype, double ulps,
                      const std::function<Reference(int64_t)>& exact);

}  // namespace foothill::test
