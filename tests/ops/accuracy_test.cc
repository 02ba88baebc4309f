// Every kernel against its formula. tests/python holds the formulas to PyTorch's.
#include <bit>
#include <cmath>
#include <random>

#include "accuracy/trial.h"
#include "accuracy/ulps.h"
#include "base/bytes.h"
#include "base/error.h"
#include "support/calls.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

using accuracy::UlpError;

constexpr float kInf = INFINITY;
constexpr float kNan = NAN;

// Slow builds take one in so many of the inputs.
constexpr size_t kThinning = FOOTHILL_TEST_THINNING;

std::vector<float> Landmarks(float scalar) {
  std::vector<float> values = {kNan};
  for (const float edge :
       {0.0F, 1.0F, 3.0F, 20.0F, 87.0F, 194.0F, 0x1p-126F, 0x1.fffffep127F, scalar}) {
    for (const float near : {std::nextafter(edge, -kInf), edge, std::nextafter(edge, kInf)})
      values.insert(values.end(), {near, -near});
  }
  return values;
}

// For 16 bits, every pattern. For fp32, evenly through the patterns, and densely where functions
// bend and where exp over- and underflows.
Bytes Sweep(aclDataType dtype, size_t count, float scalar) {
  std::vector<float> values = Landmarks(scalar);
  for (size_t i = 0; i < count; ++i) {
    const float share = 2 * static_cast<float>(i) / static_cast<float>(count) - 1;
    const auto bits = static_cast<uint32_t>(i * 0x9E3779B1U);
    values.push_back(dtype != ACL_FLOAT ? LoadElement(&bits, dtype)
                     : i % 3 == 0       ? std::bit_cast<float>(bits)
                                        : share * (i % 3 == 1 ? 110 : 8));
  }
  return ElementsOf(dtype, values);
}

// Gradients and the like: mostly ordinary, and some of any size.
Bytes Factors(aclDataType dtype, size_t count, uint32_t seed) {
  Bytes elements = NormalElements(dtype, static_cast<int64_t>(count), 2, seed);
  const Bytes wild = RandomBytes(elements.size(), seed);
  for (size_t i = 0; i < elements.size(); ++i)
    elements[i] = i / 4 % 7 == seed ? wild[i] : elements[i];
  return elements;
}

// Awkward ones: not a half or a bfloat, huge, tiny enough to round to zero, and not a number. Where
// scalars multiply each other, the bound is stated for those of moderate size.
std::vector<float> ScalarsFor(const Operator& op, const Parameter& parameter) {
  if (parameter.type == Type::kDtype || parameter.name == "dim") return {};
  if (!parameter.IsScalar()) return {static_cast<float>(1 - parameter.example)};
  if (op.name.starts_with("aclnnElu") ||
      (op.name.starts_with("aclnnSoftplus") && parameter.name == "beta"))
    return {0.3F, 1.7F, -1, 1e-6F, 70000};
  return {1.1F, 0.3F, -1, 0, -0.0F, 1e-36F, -1e-42F, 70000, kInf, -kInf, kNan};
}

void ExpectAccurate(const Operator& op, aclDataType dtype, size_t count,
                    std::optional<std::pair<size_t, float>> changed) {
  const Bytes swept = Sweep(dtype, count, changed ? changed->second : 0.5F);
  const auto elements = std::ssize(swept) / SizeOf(dtype);
  const bool halves = op.name.starts_with("aclnnSwiGlu");
  accuracy::Case described = accuracy::UsualCase(op, dtype, {halves ? 2 * elements : elements});
  if (changed)
    described.inputs[changed->first].least = described.inputs[changed->first].most =
        changed->second;
  std::optional<accuracy::Trial> trial;
  try {
    trial.emplace(described, 0);
  } catch (const Error&) {
    ASSERT_TRUE(changed && !(changed->second >= 0))
        << op.name;  // only a scalar below 0 is ever refused
    return;
  }
  const std::vector<TensorView> inputs = InputsOfFirstStep(trial->arguments());
  for (size_t i = 0; i < inputs.size(); ++i) {
    std::ranges::copy(
        i + 1 == inputs.size() ? swept : Factors(dtype, static_cast<size_t>(elements), 1 + i),
        inputs[i].data());
  }
  const EngineKind engine = CurrentSettings().engine;
  if (engine == EngineKind::kAicore && &op == &kSwish) {
    // There exp overflows in Ascend's sequence, which gives x * 0.
    const Real beta = trial->arguments().Get<Scalar>(1).ToFloat();
    for (uint8_t* x = inputs[0].data(); x != inputs[0].data() + swept.size(); x += SizeOf(dtype)) {
      if (beta * LoadElement(x, dtype) < -88.7) StoreElement(0, x, dtype);
    }
  }
  ForEachSimdTarget([&] {
    const accuracy::Verdict verdict = trial->Run(engine);
    EXPECT_TRUE(verdict.has_passed)
        << op.name << " in " << NameOf(dtype)
        << (changed
                ? fmt::format(" with {} {}", op.parameters[changed->first].name, changed->second)
                : "")
        << ": " << verdict.detail << ", which is " << verdict.worst_ulps << " ulp";
  });
}

void ExpectAllAccurate(aclDataType dtype, size_t count) {
  for (const Operator* op : ElementwiseOperators()) {
    if (op->is_in_place) continue;
    ExpectAccurate(*op, dtype, count / kThinning, {});
    for (size_t i = 0; i < op->parameters.size(); ++i) {
      if (op->parameters[i].IsTensor()) continue;
      for (const float scalar : ScalarsFor(*op, op->parameters[i]))
        ExpectAccurate(*op, dtype, count / kThinning / (op->parameters[i].IsScalar() ? 8 : 1),
                       {{i, scalar}});
    }
  }
}

TEST(Accuracy, EveryFp16Input) { ExpectAllAccurate(ACL_FLOAT16, 65536); }
TEST(Accuracy, EveryBf16Input) { ExpectAllAccurate(ACL_BF16, 65536); }
TEST(Accuracy, Fp32Sweep) { ExpectAllAccurate(ACL_FLOAT, 300000); }

// With any bits, so that integers wrap, and floats overflow on their way to them.
TEST(Accuracy, EveryPairOfDtypes) {
  for (const Operator* op :
       {&kAdd, &kSub, &kMul, &kDiv, &kAdds, &kSubs, &kMuls, &kDivs, &kCast, &kInplaceCopy}) {
    if (CurrentSettings().engine == EngineKind::kAicore) return;
    for (const aclDataType first : op->dtypes) {
      for (const aclDataType second : op->dtypes) {
        if (!accuracy::IsNumber(first) || !accuracy::IsNumber(second)) continue;
        accuracy::Case described = accuracy::UsualCase(*op, first, {300});
        described.inputs[1] = accuracy::UsualCase(*op, second, {300}).inputs[1];
        if (op == &kCast) described.inputs[1].least = described.inputs[1].most = second;
        if (op->parameters.size() == 4) described.inputs[2] = {ACL_INT64, {}, -3, -3};
        accuracy::Trial trial(described, 0);
        for (uint32_t i = 0; i < 2 && op->parameters[i].IsTensor(); ++i) {
          const TensorView& view = trial.arguments().Tensor(i);
          std::ranges::copy(RandomBytes(static_cast<size_t>(view.element_bytes) * 200, i),
                            view.data());
        }
        ForEachSimdTarget([&] {
          const accuracy::Verdict verdict = trial.Run(CurrentSettings().engine);
          EXPECT_TRUE(verdict.has_passed) << op->name << " of " << NameOf(first) << " and "
                                          << NameOf(second) << ": " << verdict.detail;
        });
      }
    }
  }
}

TEST(Accuracy, UlpErrorMeasuresEachFormat) {
  EXPECT_EQ(UlpError(1 + 0x1p-21F, {1}, ACL_FLOAT), 4);
  EXPECT_EQ(UlpError(1 + 0x1p-10F, {1}, ACL_FLOAT16), 1);
  EXPECT_EQ(UlpError(1 + 0x1p-51, {1}, ACL_DOUBLE), 2);
  EXPECT_EQ(UlpError(2, {2 - 0x1p-8L}, ACL_BF16), 0.5);
  EXPECT_EQ(UlpError(0, {0x1p-146L}, ACL_FLOAT), 8);
  EXPECT_EQ(UlpError(0x1p-23F, {0}, ACL_FLOAT16), 2);
  EXPECT_EQ(UlpError(0x1p-22F, {0, 1}, ACL_FLOAT), 2);
  EXPECT_EQ(UlpError(kInf, {65520}, ACL_FLOAT16), 0.5);
  EXPECT_EQ(UlpError(65504, {1e9}, ACL_FLOAT16), 1);
  EXPECT_GT(UlpError(kInf, {1e38L}, ACL_FLOAT), 1e6);
  EXPECT_EQ(UlpError(65504, {kInf}, ACL_FLOAT16), INFINITY);
  EXPECT_EQ(UlpError(-0.0F, {0}, ACL_FLOAT), INFINITY);
  EXPECT_EQ(UlpError(kNan, {0}, ACL_FLOAT), INFINITY);
  EXPECT_EQ(UlpError(5, {6}, ACL_INT32), INFINITY);
}

float At(const Activation& activation, aclDataType dtype, float x) {
  return LoadElement(activation.Map(dtype, ElementsOf(dtype, {x})).data(), dtype);
}

// These pin the references themselves. The digits are mpmath's, at 50 places.
TEST(Accuracy, KnownValues) {
  const Activation silu{&kSwish, std::nullopt};
  const bool has_tails = CurrentSettings().engine != EngineKind::kAicore;
  EXPECT_FLOAT_EQ(At(silu, ACL_FLOAT, -89), has_tails ? -1.98235357e-37F : 0);
  EXPECT_FLOAT_EQ(At(silu, ACL_FLOAT, -100), has_tails ? -3.72007598e-42F : 0);
  EXPECT_FLOAT_EQ(At({&kSwish, 1.5F}, ACL_FLOAT, 2), 1.90514825F);
  EXPECT_FLOAT_EQ(At({&kSigmoid, std::nullopt}, ACL_FLOAT, -18), 1.52299795e-8F);
  EXPECT_FLOAT_EQ(At({&kSigmoid, std::nullopt}, ACL_FLOAT, 5.5F), 0.995929862F);
  EXPECT_FLOAT_EQ(At({&kSilu, std::nullopt}, ACL_FLOAT, -89), -1.98235357e-37F);
  EXPECT_FLOAT_EQ(At({&kGelu, std::nullopt}, ACL_FLOAT, -5.5F), -1.04442594e-7F);
  for (const aclDataType dtype : kFloatDtypes) {
    EXPECT_EQ(At({&kGelu, std::nullopt}, dtype, -kInf), 0);
    EXPECT_EQ(At({&kGelu, std::nullopt}, dtype, kInf), kInf);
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
