// Calls through the C interface, with the handles looked after.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "acl/acl.h"
#include "base/error.h"
#include "ops/operators.h"
#include "plan/executor.h"

namespace foothill::test {

using Bytes = std::vector<uint8_t>;
using Dims = std::vector<int64_t>;

// That a call returned `expected`; and for a failure, that its message contains `words`.
testing::AssertionResult Returns(int status, int expected, std::string_view words = "");

#define EXPECT_OK(call) EXPECT_TRUE(::foothill::test::Returns((call), 0))
#define ASSERT_OK(call) ASSERT_TRUE(::foothill::test::Returns((call), 0))
#define EXPECT_FAILS(call, status, words) \
  EXPECT_TRUE(::foothill::test::Returns((call), (status), (words)))

// Says where two runs of bytes first differ, without printing them whole.
testing::AssertionResult SameBytes(const Bytes& actual, const Bytes& expected);

class DeviceBytes {
 public:
  explicit DeviceBytes(size_t size);
  explicit DeviceBytes(const Bytes& contents);

  uint8_t* data() const { return static_cast<uint8_t*>(memory_.get()); }
  Bytes Download() const;

 private:
  size_t size_;
  std::unique_ptr<void, aclError (*)(void*)> memory_{nullptr, aclrtFree};
};

using TensorHandle = std::unique_ptr<aclTensor, aclnnStatus (*)(const aclTensor*)>;
using ScalarHandle = std::unique_ptr<aclScalar, aclnnStatus (*)(const aclScalar*)>;

// No strides mean row-major order.
TensorHandle MakeTensor(const void* storage, aclDataType dtype, const Dims& dims,
                        const Dims& strides = {}, int64_t offset = 0);

template <class T>
ScalarHandle MakeScalar(T value, aclDataType dtype) {
  return {aclCreateScalar(&value, dtype), aclDestroyScalar};
}

// Runs the first phase alone.
int TryFirstPhase(const Operator& op, const std::vector<Operand>& operands);

// Runs both phases, and frees the workspace straight after.
int Launch(const Operator& op, const std::vector<Operand>& operands, aclrtStream stream = nullptr);

// Synchronises too. Each of the three returns the first status that is not 0.
int Call(const Operator& op, const std::vector<Operand>& operands);

// An operator as a function of one tensor, which is all its inputs. `scalar` is all its scalars.
struct Activation {
  const Operator* op = nullptr;
  std::optional<float> scalar;

  std::vector<Operand> Operands(const aclTensor* self, const aclScalar* value,
                                const aclTensor* out) const;
  int Call(const TensorHandle& self, const TensorHandle& out) const;
  Bytes Map(aclDataType dtype, const Bytes& input) const;
};

// On the aicore engine, only those that have a kernel for it.
std::vector<const Operator*> ElementwiseOperators();

// Those of them whose tensors all have one shape and one float dtype, and that are not in place.
std::vector<const Operator*> ActivationOperators();

// Returns the tensors that the first step of an elementwise call reads.
std::vector<TensorView> InputsOfFirstStep(const Arguments& arguments);

Bytes RandomBytes(size_t size, uint32_t seed);
Bytes NormalElements(aclDataType dtype, int64_t count, float deviation, uint32_t seed = 1);
Bytes ElementsOf(aclDataType dtype, const std::vector<float>& values);

}  // namespace foothill::test
