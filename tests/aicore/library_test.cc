// The math library, and functions of rows, against their formulas in long double.
#include <cmath>
#include <random>

#include "aicore/on_core.h"

namespace foothill::test {
namespace {

using Exact = long double;
using Exacts = std::vector<Exact>;

// Multiples of 1/64, which every float type but bfloat16 holds exactly.
template <class T>
std::vector<T> Drawn(size_t count, int least, int most, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = least + static_cast<float>(random() % (64 * (most - least))) / 64;
  return values;
}

// Within `ulps` of the element type, or of `floor` where the exact value is smaller than that.
template <class T>
void ExpectNear(const char* name, const LocalTensor<T>& got, const Exacts& wanted, Exact ulps = 1,
                Exact floor = 1e-4) {
  using Limits = std::numeric_limits<T>;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const float value = got.GetValue(i);
    const float rounded = static_cast<T>(static_cast<float>(wanted[i]));
    const Exact room =
        ulps * static_cast<float>(Limits::epsilon()) * std::max(std::abs(wanted[i]), floor);
    ASSERT_TRUE(std::isnan(rounded) ? std::isnan(value)
                                    : value == rounded || std::abs(value - wanted[i]) <= room)
        << name << " gives " << value << " at " << i << ", not " << wanted[i];
  }
}

Exact TanhGelu(Exact x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PIl) * (x + 0.044715L * x * x * x)));
}
Exact Swished(Exact x, Exact beta) { return x / (1 + std::exp(-beta * x)); }

// The derivative of lgamma, by differences.
Exact Psi(Exact x) {
  if (x <= 0 && x == std::floor(x)) return x == 0 ? -INFINITY : NAN;
  const auto slope = [x](Exact h) { return (std::lgamma(x + h) - std::lgamma(x - h)) / (2 * h); };
  return (4 * slope(0x1p-17L) - slope(0x1p-16L)) / 3;
}

Exact ParabolicGelu(Exact x) {
  const Exact clipped = std::min(std::abs(0.7071L * x), 1.769L);
  return x * ((x < 0 ? -1 : 1) * (-0.1444L * std::pow(clipped - 1.769L, 2) + 0.5L) + 0.5L);
}

template <class T>
class Elementwise {
 public:
  static constexpr size_t kCount = 304;

  void Expect(const char* name, Exact (*exact)(Exact, Exact)) const {
    Exacts wanted;
    for (size_t i = 0; i < kCount; ++i)
      wanted.push_back(exact(static_cast<float>(x.GetValue(i)), static_cast<float>(y.GetValue(i))));
    ExpectNear(name, z, wanted);
    Duplicate(z, 77, kCount);
  }

  TPipe pipe;
  const LocalTensor<T> x = Filled(pipe, Drawn<T>(kCount, -5, 5, 1));
  const LocalTensor<T> y = Filled(pipe, Drawn<T>(kCount, -3, 3, 2));
  const LocalTensor<T> z = Scratch<T>(pipe, kCount);
  const LocalTensor<uint8_t> work = Scratch<uint8_t>(pipe, 256);
};

#define CASE(EXACT, ...) \
  (__VA_ARGS__,          \
   on.Expect(#__VA_ARGS__, [](Exact a, [[maybe_unused]] Exact b) -> Exact { return EXACT; }))

template <class T>
void ExpectMath() {
  const Elementwise<T> on;
  const auto& [pipe, x, y, z, work] = on;
  constexpr int kCount = Elementwise<T>::kCount;
  CASE(std::tan(a), Tan(z, x));
  CASE(std::asin(a), Asin(z, x, work));
  CASE(std::acos(a), Acos(z, x, kCount));
  CASE(std::atan(a), Atan<T, false>(z, x, work, kCount));
  CASE(std::sinh(a), Sinh(z, x));
  CASE(std::cosh(a), Cosh(z, x));
  CASE(std::asinh(a), Asinh(z, x));
  CASE(std::acosh(a), Acosh(z, x));
  CASE(std::atanh(a), Atanh(z, x));
  CASE(std::erf(a), Erf(z, x));
  CASE(std::erfc(a), Erfc(z, x));
  CASE(std::lgamma(a), Lgamma(z, x));
  CASE(Psi(a), Digamma(z, x));
  CASE(std::log(a), Log(z, x));
  CASE(std::log2(a), Log2(z, x));
  CASE(std::log10(a), Log10(z, x));
  CASE(std::exp(a), Exp<T, 10>(z, x, kCount));
  CASE(std::fmod(a, 1), Frac(z, x));
  CASE(std::nearbyint(a), Rint(z, x));
  CASE((a > 0) - (a < 0), Sign(z, x));
  CASE(1 / std::sqrt(a), Rsqrt(z, x, kCount));
  CASE(std::fmod(a, b), Fmod(z, x, y));
  CASE(std::sqrt(a * a + b * b), Hypot(z, x, y, work));
  CASE((a * a * a), Power(z, x, 3));
  CASE(std::exp2(a), Power(z, 2, x, work, kCount));
  CASE(std::min(a, 1.5L), ClampMax(z, x, 1.5, kCount));
  CASE(std::max(a, -1.0L), ClampMin(z, x, work, -1, kCount));
  CASE(77 + a / 2, Axpy(z, x, 0.5, work, kCount));
}

template <class T>
void ExpectActivations() {
  const Elementwise<T> on;
  const auto& [pipe, x, y, z, work] = on;
  constexpr int kCount = Elementwise<T>::kCount;
  CASE((1 + std::tanh(a / 2)) / 2, Sigmoid(z, x));
  CASE(TanhGelu(a), Gelu<T, true, false>(z, x, kCount));
  CASE(a / (1 + std::exp(-1.702L * std::abs(a))) * std::exp(0.851L * (a - std::abs(a))),
       FasterGelu(z, x, kCount));
  CASE(ParabolicGelu(a), FasterGeluV2(z, x, work, kCount));
  CASE(Swished(a, 1), Silu(z, x, kCount));
  CASE(Swished(a, -0.5), Swish(z, x, kCount, -0.5));
  CASE(Swished(b, 2) * a, SwiGLU(z, x, y, 2));
  CASE(Swished(b, 1) * a, SwiGLU(z, x, y, 1, kCount));
  CASE(TanhGelu(b) * a, GeGLU(z, x, y, work, kCount));
  CASE(b > 0 ? a * b : 0, ReGlu(z, x, y, kCount));
  CASE(std::max(a + b, 0.0L), AddRelu(z, x, y, kCount));
  CASE(std::max(a - b, 0.0L), SubRelu(z, x, y, kCount));
  CASE(std::max(77 * a + b, 0.0L), FusedMulAddRelu(z, x, y, kCount));
  CASE(a + b, z = x + y);
  CASE(a - b, z = x - y);
  CASE((a * b), z = x * y);
  CASE(a / b, z = x / y);
}
#undef CASE

TEST(Library, MathFollowsItsFormulas) {
  OnCore(ExpectMath<float>);
  OnCore(ExpectMath<half>);
}

TEST(Library, ActivationsFollowTheirFormulas) {
  OnCore(ExpectActivations<float>);
  OnCore(ExpectActivations<half>);
}

// Five rows of 21, padded to 32 with NaNs, which would show in any result.
template <class T>
class Table {
 public:
  static constexpr uint32_t kRows = 5;
  static constexpr uint32_t kColumns = 21;
  static constexpr uint32_t kPitch = 32;

  Table() {
    for (uint32_t i = 0; i < kRows * kPitch; ++i) {
      if (i % kPitch >= kColumns) x.SetValue(i, NAN);
    }
  }

  Exacts Row(size_t row) const { return Line(row * kPitch, kColumns, 1); }
  Exacts Column(size_t column) const { return Line(column, kRows, kPitch); }

  Exacts Each(bool row, Exact (*summary)(const Exacts&)) const {
    Exacts results;
    for (size_t i = 0; i < (row ? kRows : kColumns); ++i)
      results.push_back(summary(row ? Row(i) : Column(i)));
    return results;
  }

  TPipe pipe;
  const LocalTensor<T> x = Filled(pipe, Drawn<T>(kRows* kPitch, -1, 2, 3));
  const LocalTensor<T> y = Scratch<T>(pipe, kRows* kPitch);
  const LocalTensor<T> first = Scratch<T>(pipe, kRows* kPitch);
  const LocalTensor<T> second = Scratch<T>(pipe, kRows* kPitch);

 private:
  Exacts Line(size_t start, size_t count, size_t step) const {
    Exacts values;
    for (size_t i = 0; i < count; ++i)
      values.push_back(static_cast<float>(x.GetValue(start + i * step)));
    return values;
  }
};

Exact Total(const Exacts& values) { return std::accumulate(values.begin(), values.end(), 0.0L); }
Exact Average(const Exacts& values) { return Total(values) / values.size(); }
Exact Greatest(const Exacts& values) { return std::ranges::max(values); }
Exact Least(const Exacts& values) { return std::ranges::min(values); }
Exact Product(const Exacts& values) {
  return std::accumulate(values.begin(), values.end(), 1.0L, std::multiplies());
}

template <class T>
void ExpectSummaries() {
  using Pattern::Reduce::AR;
  using Pattern::Reduce::RA;
  const Table<T> t;
  const uint32_t shape[] = {t.kRows, t.kColumns};
  Sum(t.y, t.x, {t.kRows, t.kPitch, t.kColumns});
  ExpectNear("Sum", t.y, t.Each(true, Total));
  Mean<T, float>(t.y, t.x, {t.kRows, t.kPitch, t.kColumns});
  ExpectNear("Mean", t.y, t.Each(true, Average));
  if (sizeof(T) != 2) return;  // only halves pad 21 to 32
  ReduceSum<T, RA>(t.y, t.x, shape, true);
  ExpectNear("ReduceSum", t.y, t.Each(false, Total));
  ReduceMean<T, RA>(t.y, t.x, shape, true);
  ExpectNear("ReduceMean", t.y, t.Each(false, Average));
  ReduceProd<T, RA>(t.y, t.x, shape, true);
  ExpectNear("ReduceProd", t.y, t.Each(false, Product));
  ReduceMax<T, AR>(t.y, t.x, shape, true);
  ExpectNear("ReduceMax", t.y, t.Each(true, Greatest), 0);
  ReduceMin<T, AR>(t.y, t.x, shape, true);
  ExpectNear("ReduceMin", t.y, t.Each(true, Least), 0);
}

TEST(Library, SummariesSkipThePadding) {
  OnCore(ExpectSummaries<float>);
  OnCore(ExpectSummaries<half>);
}

constexpr CumSumConfig kDownColumns{false, false, true};

TEST(Library, RunningSumsGoEitherWay) {
  OnCore([] {
    TPipe pipe;
    const Floats values = Drawn<float>(3 * 16, -4, 4, 4);
    Floats across = values;
    Floats down = values;
    for (size_t i = 0; i < values.size(); ++i) {
      if (i % 16 > 0) across[i] += across[i - 1];
      if (i >= 16) down[i] += down[i - 16];
    }
    const auto x = Filled(pipe, values);
    const auto y = Scratch<float>(pipe, 48);
    const auto last = Scratch<float>(pipe, 16);
    CumSum(y, last, x, {3, 16});
    EXPECT_EQ(Front(y, 48), across);
    CumSum<float, kDownColumns>(x, last, x, {3, 16});
    EXPECT_EQ(Front(x, 48), down);
    EXPECT_EQ(Front(last, 16), Floats(down.begin() + 32, down.end()));
  });
}

template <class T>
void ExpectSoftmax() {
  const Table<T> t;
  const SoftMaxShapeInfo shape{t.kRows, t.kPitch, t.kRows, t.kColumns};
  const auto expect = [&](const char* name) {
    for (size_t i = 0; i < t.kRows; ++i) {
      Exacts row = t.Row(i);
      const Exact greatest = Greatest(row);
      for (Exact& value : row) value = std::exp(value);
      const Exact total = Total(row);
      for (Exact& value : row) value /= total;
      row.resize(t.kPitch);
      ExpectNear(name, t.y[i * t.kPitch], row, 2);
      ExpectNear("the sum", t.first[i * 32 / sizeof(T)],
                 Exacts(32 / sizeof(T), total / std::exp(greatest)));
      ExpectNear("the maximum", t.second[i * 32 / sizeof(T)], Exacts(32 / sizeof(T), greatest), 0);
    }
    Duplicate(t.y, 77, t.y.GetSize());
  };
  SoftMax<T, false>(t.y, t.first, t.second, t.x, {}, shape);
  expect("SoftMax");
  SimpleSoftMax(t.y, t.first, t.second, t.x, SoftMaxTiling(), shape);
  expect("SimpleSoftMax");
  LocalTensor<T> shaped = t.x;
  shaped.SetShapeInfo({2, std::array{t.kRows, t.kPitch}.data(), 2,
                       std::array{t.kRows, t.kColumns}.data(), DataFormat::ND});
  SoftMax(t.y, shaped, SoftMaxTiling());
  expect("SoftMax by the tensor's shape");
}

TEST(Library, SoftmaxFollowsItsFormula) {
  OnCore(ExpectSoftmax<float>);
  OnCore(ExpectSoftmax<half>);
}

TEST(Library, NormsFollowTheirFormulas) {
  OnCore([] {
    Table<float> t;
    const Floats gammas = Drawn<float>(t.kColumns, 1, 3, 5);
    const Floats betas = Drawn<float>(t.kColumns, -1, 1, 6);
    const auto gamma = Filled(t.pipe, gammas);
    const auto scaled = Scratch<float>(t.pipe, t.y.GetSize());
    LayerNorm(t.y, t.first, t.second, t.x, gamma, Filled(t.pipe, betas), 0.25,
              {1, t.kRows, t.kPitch, t.kColumns});
    RmsNorm(scaled, t.x, gamma, 0.25, {t.kRows, 1, t.kPitch, t.kColumns});
    for (size_t i = 0; i < t.kRows; ++i) {
      const Exacts row = t.Row(i);
      const Exact mean = Average(row);
      const Exact square =
          std::inner_product(row.begin(), row.end(), row.begin(), 0.0L) / row.size();
      Exacts layer;
      Exacts rms;
      for (size_t j = 0; j < row.size(); ++j) {
        layer.push_back(gammas[j] * (row[j] - mean) / std::sqrt(square - mean * mean + 0.25L) +
                        betas[j]);
        rms.push_back(gammas[j] * row[j] / std::sqrt(square + 0.25L));
      }
      ExpectNear("LayerNorm", t.y[i * t.kPitch], layer);
      ExpectNear("the mean", t.first[i], {mean});
      ExpectNear("the variance", t.second[i], {square - mean * mean});
      ExpectNear("RmsNorm", scaled[i * t.kPitch], rms);
    }
  });
}

}  // namespace
}  // namespace foothill::test
