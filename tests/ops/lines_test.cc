// The kernels that work on whole lines, against plain loops in doubles.
#include <algorithm>
#include <cmath>

#include "support/arrays.h"

namespace foothill::test {
namespace {

// Each case is some lines of one length, which are dense or lie across the memory.
template <class Check>
void ForEachLineCase(const Check& check) {
  int number = 0;
  for (const auto& [lines, length] :
       {std::pair<int64_t, int64_t>(3, 2), {70, 18}, {33, 130}, {9, 8300}}) {
    for (const bool is_turned : {false, true}) {
      const aclDataType dtype = kFloatDtypes[number++ % 3];
      SCOPED_TRACE(
          fmt::format("{} lines of {} in {}, turned {}", lines, length, NameOf(dtype), is_turned));
      check(Array(dtype, {lines, length}, 1, is_turned), dtype, Dims{lines, length});
    }
  }
}

std::vector<Reference> SumsOfLines(const Array& x, const Dims& dims, double (*term)(double)) {
  std::vector<Reference> sums(dims[0]);
  for (int64_t i = 0; i < x.size(); ++i) sums[i / dims[1]].Add(term(x[i]));
  return sums;
}

TEST(Lines, Softmax) {
  ForEachLineCase([](const Array& x, aclDataType dtype, const Dims& dims) {
    const Array out(dtype, dims);
    const auto sums = SumsOfLines(x, dims, [](double value) { return std::exp(value); });
    ExpectEverywhere(kSoftmax, {x.get(), int64_t{1}, out.get()}, out, dtype, 4, [&](int64_t at) {
      const double exact = std::exp(x[at]) / sums[at / dims[1]].value;
      return Reference{exact, exact * (2 - std::log(exact))};
    });
  });
}

TEST(Lines, RmsNorm) {
  ForEachLineCase([](const Array& x, aclDataType dtype, const Dims& dims) {
    const Array gamma(ACL_FLOAT, {dims[1]}, 2);
    const Array out(dtype, dims);
    const auto sums = SumsOfLines(x, dims, [](double value) { return value * value; });
    ExpectEverywhere(kRmsNorm, {x.get(), gamma.get(), 1e-5, out.get(), kNoTensor}, out, dtype, 8,
                     [&](int64_t at) {
                       const double mean = sums[at / dims[1]].value / static_cast<double>(dims[1]);
                       const double exact = x[at] / std::sqrt(mean + 1e-5) * gamma[at % dims[1]];
                       return Reference{exact, std::abs(exact)};
                     });
  });
}

TEST(Lines, LayerNormOfAConstantIsZero) {
  for (const auto& [value, length] :
       {std::pair<double, int64_t>(1000.1, 768), {3.3, 1000}, {12345.678, 4096}}) {
    const Array x = Array::Of(ACL_FLOAT, {1, length}, std::vector<double>(length, value));
    const Array out(ACL_FLOAT, {1, length});
    ExpectEverywhere(kLayerNorm,
                     {x.get(), MakeInts({length}).get(), kNoTensor, kNoTensor, 1e-12, out.get(),
                      kNoTensor, kNoTensor},
                     out, ACL_FLOAT, 0, [](int64_t /*at*/) { return Reference(); });
  }
}

TEST(Lines, ASumRoundsItsTermsToItsDtype) {
  const Array x = Array::Of(ACL_FLOAT, {3}, {2049, -2048, 3});
  const Array out(ACL_FLOAT, {});
  for (const auto& [dtype, sum] : {std::pair(ACL_FLOAT, 4), {ACL_FLOAT16, 3}, {ACL_BOOL, 1}}) {
    ASSERT_OK(Call(kReduceSum, {x.get(), MakeInts({0}).get(), false, int64_t{dtype}, out.get()}));
    EXPECT_EQ(out[0], sum);
  }
}

TEST(Lines, ALongDotProductAddsNoLongChain) {
  constexpr int64_t kDepth = 100'003;
  const Array tenths = Array::Of(ACL_FLOAT, {2, kDepth}, std::vector<double>(2 * kDepth, 0.1));
  const Array ones = Array::Of(ACL_FLOAT, {kDepth, 1}, std::vector<double>(kDepth, 1));
  const Array out(ACL_FLOAT, {2, 1});
  const double exact = tenths[0] * kDepth;
  ExpectEverywhere(kMm, {tenths.get(), ones.get(), out.get(), int64_t{0}}, out, ACL_FLOAT, 128,
                   [&](int64_t /*at*/) {
                     return Reference{exact, exact};
                   });
}

TEST(Lines, Sum) {
  ForEachLineCase([](const Array& x, aclDataType dtype, const Dims& dims) {
    const Array out(dtype, {dims[0]});
    const auto sums = SumsOfLines(x, dims, [](double value) { return value; });
    ExpectEverywhere(kReduceSum, {x.get(), MakeInts({1}).get(), false, int64_t{dtype}, out.get()},
                     out, dtype, 8, [&](int64_t at) { return sums[at]; });
  });
}

TEST(Lines, ArgMax) {
  ForEachLineCase([](const Array& x, aclDataType /*dtype*/, const Dims& dims) {
    const Array out(ACL_INT32, {dims[0]});
    const std::vector<double> values = x.Values();
    ExpectEverywhere(
        kArgMax, {x.get(), int64_t{1}, false, out.get()}, out, ACL_INT32, 0, [&](int64_t at) {
          const auto line = values.begin() + at * dims[1];
          return Reference{static_cast<double>(std::max_element(line, line + dims[1]) - line)};
        });
  });
}

TEST(Lines, RotaryPositionEmbedding) {
  ForEachLineCase([](const Array& x, aclDataType dtype, const Dims& dims) {
    const Array cos(dtype, {dims[1]}, 2);
    const Array sin(dtype, {dims[1]}, 3);
    const Array out(dtype, dims);
    for (const int64_t mode : {0, 1}) {
      const int64_t apart = mode == 0 ? dims[1] / 2 : 1;
      ExpectEverywhere(
          kRotaryPositionEmbedding, {x.get(), cos.get(), sin.get(), mode, out.get()}, out, dtype, 2,
          [&](int64_t at) {
            Reference sum;
            sum.Add(x[at] * cos[at % dims[1]]);
            sum.Add((at / apart % 2 == 0 ? -x[at + apart] : x[at - apart]) * sin[at % dims[1]]);
            return sum;
          });
    }
  });
}

// RoPE's angles grow with the length of the context.
TEST(Lines, SinesFarFromZero) {
  Array x(ACL_FLOAT, {4000});
  for (int64_t i = 0; i < x.size(); ++i)
    x.Set(i, static_cast<double>(i * i) / 64 * M_PI_2 * (i % 3 - 1));
  const Array out(ACL_FLOAT, {4000});
  for (const Operator* op : {&kSin, &kCos}) {
    ExpectEverywhere(*op, {x.get(), out.get()}, out, ACL_FLOAT, 1.5, [&](int64_t at) {
      const double exact = op == &kSin ? std::sin(x[at]) : std::cos(x[at]);
      return Reference{exact, std::abs(exact)};
    });
  }
}

}  // namespace
}  // namespace foothill::test
