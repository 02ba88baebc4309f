#include "ops/accuracy.h"

#include <bit>
#include <cmath>

#include "base/bytes.h"
#include "support/calls.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

constexpr float kInf = INFINITY;
constexpr float kNan = NAN;

Bytes AllPatterns16() {
  Bytes bytes(size_t{2} * 65536);
  for (size_t i = 0; i < 65536; ++i) StoreAs(static_cast<uint16_t>(i), &bytes[2 * i]);
  return bytes;
}

// Evenly through all bit patterns, densely where exp over- and underflows, and around `threshold`.
Bytes Sweep32(uint32_t step, float threshold) {
  std::vector<float> values = {0.0F, -0.0F, kInf, -kInf,           kNan,
                               87,   -87,   -194, 0x1.fffffep127F, -0x1.fffffep127F};
  for (uint64_t bits = 0; bits < uint64_t{1} << 32; bits += step)
    values.push_back(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  const auto half = static_cast<int>((uint64_t{1} << 30) / step);
  for (int i = -half; i <= half; ++i)
    values.push_back(110.0F * static_cast<float>(i) / static_cast<float>(half));
  for (const float edge : {threshold, -threshold}) {
    values.insert(values.end(), {std::nextafter(edge, -kInf), edge, std::nextafter(edge, kInf)});
  }
  return ElementsOf(ACL_FLOAT, values);
}

void ExpectAccurate(const Activation& activation, aclDataType dtype, const Bytes& input) {
  const std::vector<long double> exact = activation.Exact(dtype, input);
  const double allowed = AllowedUlps(activation.op->reference, dtype);
  const auto size = static_cast<size_t>(SizeOf(dtype));
  ForEachSimdTarget([&] {
    const Bytes output = activation.Map(dtype, input);
    for (size_t i = 0; i < exact.size(); ++i) {
      const float result = LoadElement(&output[i * size], dtype);
      if (UlpError(result, exact[i], dtype) <= allowed) continue;
      if (IsHeldToTolerance(*activation.op)) {
        // There exp overflows in Ascend's sequence, which gives x * 0.
        const float x = LoadElement(&input[i * size], dtype);
        const bool overflows = activation.op == &kSwish && *activation.scalar * x < -88.7F;
        if (IsWithinTolerance(result, exact[i], dtype) ||
            (overflows && UlpError(result, x * 0, dtype) == 0))
          continue;
      }
      FAIL() << activation.op->name << " in " << NameOf(dtype) << " with "
             << activation.scalar.value_or(kNan) << ": " << LoadElement(&input[i * size], dtype)
             << " gave " << result << ", not " << exact[i];
    }
  });
}

// Awkward ones: not a half or a bfloat, huge, tiny enough to round to zero, and not a number.
std::vector<float> ScalarsFor(const Operator& op) {
  if (op.parameters.size() == 2) return {0};
  return {0.5F, 1.1F, 0.3F, -1, 0, -0.0F, 1e-36F, -1e-42F, 70000, kInf, -kInf, kNan};
}

TEST(Accuracy, EverySixteenBitInput) {
  const Bytes input = AllPatterns16();
  for (const Operator* op : ActivationOperators()) {
    for (const float scalar : ScalarsFor(*op)) {
      ExpectAccurate({op, scalar}, ACL_FLOAT16, input);
      ExpectAccurate({op, scalar}, ACL_BF16, input);
    }
  }
}

TEST(Accuracy, Fp32Sweep) {
  for (const Operator* op : ActivationOperators()) {
    ExpectAccurate({op, 1}, ACL_FLOAT, Sweep32(4099, 1));
    for (const float scalar : ScalarsFor(*op))
      ExpectAccurate({op, scalar}, ACL_FLOAT, Sweep32(131101, scalar));
  }
}

TEST(Accuracy, UlpErrorMeasuresEachFormat) {
  EXPECT_EQ(UlpError(1 + 0x1p-21F, 1, ACL_FLOAT), 4);
  EXPECT_EQ(UlpError(1 + 0x1p-10F, 1, ACL_FLOAT16), 1);
  EXPECT_EQ(UlpError(2, 2 - 0x1p-8L, ACL_BF16), 0.5);
  EXPECT_EQ(UlpError(0, 0x1p-146L, ACL_FLOAT), 8);
  EXPECT_EQ(UlpError(0x1p-23F, 0, ACL_FLOAT16), 2);
  EXPECT_EQ(UlpError(-0.0F, 0, ACL_FLOAT), INFINITY);
  EXPECT_EQ(UlpError(kNan, 0, ACL_FLOAT), INFINITY);
  EXPECT_EQ(UlpError(kInf, 1e38L, ACL_FLOAT), INFINITY);
}

float At(const Activation& activation, aclDataType dtype, float x) {
  return LoadElement(activation.Map(dtype, ElementsOf(dtype, {x})).data(), dtype);
}

// These pin the references themselves. The digits are mpmath's, at 50 places.
TEST(Accuracy, KnownValues) {
  const Activation silu{&kSwish, std::nullopt};
  const bool has_tails = !IsHeldToTolerance(kSwish);
  EXPECT_FLOAT_EQ(At(silu, ACL_FLOAT, -89), has_tails ? -1.98235357e-37F : 0);
  EXPECT_FLOAT_EQ(At(silu, ACL_FLOAT, -100), has_tails ? -3.72007598e-42F : 0);
  EXPECT_FLOAT_EQ(At({&kSwish, 1.5F}, ACL_FLOAT, 2), 1.90514825F);
  EXPECT_FLOAT_EQ(At({&kSigmoid, std::nullopt}, ACL_FLOAT, -18), 1.52299795e-8F);
  EXPECT_FLOAT_EQ(At({&kSigmoid, std::nullopt}, ACL_FLOAT, 5.5F), 0.995929862F);
  for (const aclDataType dtype : kFloatDtypes) {
    EXPECT_TRUE(has_tails ? At(silu, dtype, -kInf) == 0 : std::isnan(At(silu, dtype, -kInf)));
    EXPECT_EQ(At(silu, dtype, kInf), kInf);
    EXPECT_TRUE(std::isnan(At(silu, dtype, kNan)));
  }
}

TEST(Accuracy, TheTwoHardShrinksDifferAsDocumented) {
  for (const aclDataType dtype : kFloatDtypes) {
    EXPECT_EQ(At({&kHardShrink, 0.5F}, dtype, kNan), 0);
    EXPECT_TRUE(std::isnan(At({&kHardshrink, 0.5F}, dtype, kNan)));
    EXPECT_EQ(At({&kHardShrink, kNan}, dtype, 3), 0);
    EXPECT_EQ(At({&kHardshrink, kNan}, dtype, 3), 3);
    for (const Operator* op : {&kHardShrink, &kHardshrink}) {
      EXPECT_EQ(std::bit_cast<uint32_t>(At({op, 0.5F}, dtype, -0.5F)), 0U);
      EXPECT_EQ(At({op, -1}, dtype, 0.25F), 0.25F);
    }
  }
  // 0.3 rounds up in both formats: to 0.30078125 in bf16, and to 0.300048828125 in fp16.
  EXPECT_EQ(At({&kHardShrink, 0.3F}, ACL_BF16, 0.3F), 0.30078125F);
  EXPECT_EQ(At({&kHardshrink, 0.3F}, ACL_BF16, 0.3F), 0);
  EXPECT_EQ(At({&kHardShrink, 0.3F}, ACL_FLOAT16, 0.3F), 0);
}

// The four unit cases that Ascend's Swish comes with.
TEST(Accuracy, SwishTakesBetaOfAnyRealType) {
  const auto check = [](aclDataType dtype, const Dims& dims, float range, const ScalarHandle& beta,
                        double value, double tolerance) {
    std::vector<float> x(dims.size() == 2 ? 19 * 21 : 2 * 16 * 32 * 16);
    for (size_t i = 0; i < x.size(); ++i)
      x[i] = RoundToDtype(range * std::sin(static_cast<float>(i)), dtype);
    const DeviceBytes self(ElementsOf(dtype, x));
    const DeviceBytes out(x.size() * 4);
    ASSERT_OK(Call(kSwish, {MakeTensor(self.data(), dtype, dims).get(), beta.get(),
                            MakeTensor(out.data(), dtype, dims).get()}));
    const Bytes y = out.Download();
    for (size_t i = 0; i < x.size(); ++i) {
      const double exact = x[i] / (1 + std::exp(-value * x[i]));
      ASSERT_NEAR(LoadElement(&y[i * aclDataTypeSize(dtype)], dtype), exact,
                  tolerance * std::abs(exact) + 1e-7);
    }
  };
  const Dims dims = {2, 16, 32, 16};
  check(ACL_FLOAT, dims, 2, MakeScalar(1.1F, ACL_FLOAT), 1.1, 1e-4);
  check(ACL_FLOAT16, dims, 2, MakeScalar(aclFloatToFloat16(0.01F), ACL_FLOAT16), 0.01, 1e-3);
  check(ACL_BF16, {19, 21}, 5, MakeScalar(int32_t{-1}, ACL_INT32), -1, 1e-2);
  check(ACL_FLOAT, dims, 2, {nullptr, aclDestroyScalar}, 1, 1e-4);

  check(ACL_FLOAT, dims, 2, MakeScalar(true, ACL_BOOL), 1, 1e-6);
  check(ACL_FLOAT, dims, 2, MakeScalar(0.75, ACL_DOUBLE), 0.75, 1e-6);
  check(ACL_FLOAT, dims, 2, MakeScalar(int8_t{-2}, ACL_INT8), -2, 1e-6);
  check(ACL_FLOAT, dims, 2, MakeScalar(uint64_t{3}, ACL_UINT64), 3, 1e-6);
  check(ACL_FLOAT, dims, 2, MakeScalar(uint16_t{0x4000}, ACL_BF16), 2, 1e-6);
}

// What -ffast-math does to a program's threads.
void FlushSubnormals(bool flush) {
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(flush ? 0x9FC0 : 0x1F80);
#else
  asm volatile("msr fpcr, %0" : : "r"(uint64_t{flush} << 24));
#endif
}

TEST(Accuracy, TheCallersFlushToZeroChangesNothing) {
  const Activation silu{&kSwish, std::nullopt};
  for (const size_t count : {size_t{4}, size_t{1} << 20}) {
    const Bytes input = ElementsOf(ACL_FLOAT, std::vector<float>(count, -100));
    const Bytes expected = silu.Map(ACL_FLOAT, input);
    FlushSubnormals(true);
    const Bytes actual = silu.Map(ACL_FLOAT, input);
    const volatile float subnormal = 1e-40F;
    const volatile float doubled = subnormal * 2;
    FlushSubnormals(false);
    EXPECT_TRUE(SameBytes(actual, expected));
    EXPECT_EQ(doubled, 0) << "the caller's own mode must be back";
  }
}

}  // namespace
}  // namespace foothill::test
