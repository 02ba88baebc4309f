// Four unit cases of aclnnSwish, each compared with the formula in double.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>

#include "../../support.h"
#include "aclnn_swish.h"

namespace {

using Shape = std::vector<int64_t>;

struct Fp32 {
  static constexpr aclDataType kDtype = ACL_FLOAT;
  static float From(float value) { return value; }
  static float ToFloat(float element) { return element; }
};

struct Fp16 {
  static constexpr aclDataType kDtype = ACL_FLOAT16;
  static aclFloat16 From(float value) { return aclFloatToFloat16(value); }
  static float ToFloat(aclFloat16 element) { return aclFloat16ToFloat(element); }
};

// A bf16 value is the upper half of a float.
struct Bf16 {
  static constexpr aclDataType kDtype = ACL_BF16;
  static uint16_t From(float value) {
    uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return static_cast<uint16_t>(bits >> 16);
  }
  static float ToFloat(uint16_t element) {
    const uint32_t bits = uint32_t{element} << 16;
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }
};

template <class T>
example::Scalar ScalarOf(T value, aclDataType dtype) {
  return {aclCreateScalar(&value, dtype), aclDestroyScalar};
}

struct Case {
  Shape shape;
  float range;  // the inputs are drawn from -range to range
  double beta;
  double tolerance;
};

template <class Format>
void ExpectSwish(const example::Device& device, const Case& wanted, const aclScalar* beta) {
  using Element = decltype(Format::From(0));
  std::mt19937 random(1);
  std::uniform_real_distribution<float> values(-wanted.range, wanted.range);
  std::vector<Element> x(
      std::accumulate(wanted.shape.begin(), wanted.shape.end(), size_t{1}, std::multiplies<>()));
  for (Element& element : x) element = Format::From(values(random));

  const example::Tensor self(wanted.shape, Format::kDtype, x);
  const example::Tensor out(wanted.shape, Format::kDtype);
  const auto first_phase = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return aclnnSwishGetWorkspaceSize(self.get(), beta, out.get(), bytes, executor);
  };
  example::Run(device, first_phase, aclnnSwish);

  const std::vector<Element> y = out.Download<Element>();
  for (size_t i = 0; i < x.size(); ++i) {
    const double input = Format::ToFloat(x[i]);
    const double exact = input / (1 + std::exp(-wanted.beta * input));
    ASSERT_NEAR(Format::ToFloat(y[i]), exact, wanted.tolerance * std::abs(exact) + 1e-7) << i;
  }
}

class Swish : public testing::Test {
 protected:
  const example::Device device_;
};

TEST_F(Swish, Fp32) {
  ExpectSwish<Fp32>(device_, {.shape = {2, 16, 32, 16}, .range = 2, .beta = 1.1, .tolerance = 1e-4},
                    ScalarOf(1.1F, ACL_FLOAT).get());
}

TEST_F(Swish, Fp16) {
  ExpectSwish<Fp16>(device_,
                    {.shape = {2, 16, 32, 16}, .range = 2, .beta = 0.01, .tolerance = 1e-3},
                    ScalarOf(aclFloatToFloat16(0.01F), ACL_FLOAT16).get());
}

TEST_F(Swish, Bf16WithAnIntegerBeta) {
  ExpectSwish<Bf16>(device_, {.shape = {19, 21}, .range = 5, .beta = -1, .tolerance = 1e-2},
                    ScalarOf(int32_t{-1}, ACL_INT32).get());
}

TEST_F(Swish, ANullBetaMeansOne) {
  ExpectSwish<Fp32>(device_, {.shape = {2, 16, 32, 16}, .range = 2, .beta = 1, .tolerance = 1e-4},
                    nullptr);
}

}  // namespace
