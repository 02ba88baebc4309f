// Expected values come from the C library in double or long double, and from plain loops.
#include <cfenv>
#include <cmath>
#include <random>

#include "aicore/on_core.h"
#include "base/half.h"

namespace foothill::test {
namespace {

bool SameFloat(float a, float b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

Floats Awkward(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  Floats values = {0,    1,      -1,    0.5F,    -2.5F,    5.5F,      88.7F,
                   -103, 1e-40F, 65504, 8388609, INFINITY, -INFINITY, NAN};
  while (values.size() < count)
    values.push_back(std::ldexp(static_cast<float>(random() % 200001) - 100000,
                                static_cast<int>(random() % 24) - 28));
  std::shuffle(values.begin(), values.end(), random);
  return values;
}

template <class T>
void ExpectFloatArithmetic() {
  constexpr size_t kCount = 701;
  const Floats wide_x = Awkward(kCount, 1);
  const Floats wide_y = Awkward(kCount, 2);
  const std::vector<T> xs(wide_x.begin(), wide_x.end());
  const std::vector<T> ys(wide_y.begin(), wide_y.end());
  TPipe pipe;
  const LocalTensor<T> x = Filled(pipe, xs);
  const LocalTensor<T> y = Filled(pipe, ys);
  const LocalTensor<T> z = Filled(pipe, std::vector<T>(kCount + 1, 7));
  const auto expect = [&](const char* name, double (*exact)(double, double)) {
    for (size_t i = 0; i < kCount; ++i) {
      const float wanted = RoundToDtype(static_cast<float>(exact(xs[i], ys[i])),
                                        sizeof(T) == 2 ? ACL_FLOAT16 : ACL_FLOAT);
      ASSERT_TRUE(SameFloat(z.GetValue(i), wanted))
          << name << " of " << wide_x[i] << " and " << wide_y[i];
    }
    EXPECT_EQ(static_cast<float>(z.GetValue(kCount)), 7) << name;
  };
#define CASE(NAME, EXACT, ...)  \
  NAME(z, __VA_ARGS__, kCount); \
  expect(#NAME, [](double a, [[maybe_unused]] double b) -> double { return EXACT; })
  CASE(Add, a + b, x, y);
  CASE(Sub, a - b, x, y);
  CASE(Mul, (a * b), x, y);
  CASE(Div, a / b, x, y);
  CASE(Max, std::isnan(a) || a > b ? a : b, x, y);
  CASE(Min, std::isnan(a) || a < b ? a : b, x, y);
  CASE(Adds, a + 3, x, 3);
  CASE(Muls, a * -0.25, x, -0.25);
  CASE(Maxs, a < 1 ? 1 : a, x, 1);
  CASE(Mins, a > 1 ? 1 : a, x, 1);
  CASE(LeakyRelu, a < 0 ? a / 8 : a, x, 0.125);
  CASE(Abs, std::abs(a), x);
  CASE(Relu, a <= 0 ? 0 : a, x);
  CASE(Sqrt, std::sqrt(a), x);
  CASE(Reciprocal, 1 / a, x);
  CASE(Exp, std::exp(a), x);
  CASE(Ln, std::log(a), x);
  CASE(Floor, std::floor(a), x);
  CASE(Ceil, std::ceil(a), x);
  CASE(Round, std::nearbyint(a), x);
  CASE(Trunc, std::trunc(a), x);
  CASE(Sin, std::sin(a), x);
  CASE(Cos, std::cos(a), x);
  CASE(Tanh, std::tanh(a), x);
  CASE(Power, std::pow(a, b), x, y);
#undef CASE
}

TEST(Arithmetic, FloatsRoundAsIeeeDoes) {
  ForEachSimdTarget([] {
    OnCore(ExpectFloatArithmetic<float>);
    OnCore(ExpectFloatArithmetic<half>);
  });
}

TEST(Arithmetic, SomeReadTheirDestination) {
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, Floats{1, 2, 3});
    const auto y = Filled(pipe, Floats{10, 20, 30});
    const auto z = Filled(pipe, Floats{5, 5, 5});
    MulAddDst(z, x, y, 3);
    EXPECT_EQ(Front(z, 3), (Floats{15, 45, 95}));
    Axpy(z, Filled(pipe, std::vector<half>{1, 2, 3}), -5, 3);
    EXPECT_EQ(Front(z, 3), (Floats{10, 35, 80}));
    FusedMulAdd(z, x, y, 3);
    EXPECT_EQ(Front(z, 3), (Floats{20, 90, 270}));
    ArithProgression(z, 1.5F, -2.0F, 3);
    EXPECT_EQ(Front(z, 3), (Floats{1.5, -0.5, -2.5}));
  });
}

TEST(Arithmetic, IntegersWrapAndNeverTrap) {
  const Changed product = OnThe950();
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, Ints{INT32_MAX, INT32_MIN, -7, 12});
    const auto y = Filled(pipe, Ints{1, -1, 0, 10});
    const auto z = Scratch<int32_t>(pipe, 4);
    const auto result = [&] { return Front(z, 4); };
    EXPECT_EQ((Add(z, x, y, 4), result()), (Ints{INT32_MIN, INT32_MAX, -7, 22}));
    EXPECT_EQ((Div(z, x, y, 4), result()), (Ints{INT32_MAX, INT32_MIN, 0, 1}));
    EXPECT_EQ((Max(z, x, y, 4), result()), (Ints{INT32_MAX, -1, 0, 12}));
    EXPECT_EQ((ShiftRight(z, x, 2, 4), result()), (Ints{0x1FFFFFFF, -0x20000000, -2, 3}));
    EXPECT_EQ((ShiftLeft(z, x, 32, 4), result()), (Ints{0, 0, 0, 0}));
    EXPECT_EQ((And(z, x, y, 4), result()), (Ints{1, INT32_MIN, 0, 8}));
    EXPECT_EQ((Not(z, y, 4), result()), (Ints{-2, 0, -1, -11}));
    EXPECT_EQ((CreateVecIndex(z, -1, 4), result()), (Ints{-1, 0, 1, 2}));
  });
}

TEST(Arithmetic, MasksAndStridesAddressAsDocumented) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 60; ++round) {
    const uint64_t bits[2] = {random(), 0};
    const uint64_t leading = 1 + random() % 64;
    const auto repeats = static_cast<int>(random() % 4);
    const auto stride = [&](int least) { return least + static_cast<int>(random() % 3); };
    const BinaryRepeatParams params(stride(1), stride(0), stride(0), stride(24), stride(0),
                                    stride(8));
    const auto at = [](int repeat, int lane, int block_stride, int repeat_stride) {
      return static_cast<size_t>(8 * (repeat * repeat_stride + lane / 8 * block_stride)) + lane % 8;
    };
    Ints wanted(800, -1);
    for (int i = 0; i < 64 * repeats; ++i) {
      const int lane = i % 64;
      if (round % 3 == 0 ? lane >= static_cast<int>(leading) : (bits[0] >> lane & 1) == 0) continue;
      wanted[at(i / 64, lane, params.dstBlkStride, params.dstRepStride)] =
          static_cast<int>(1000 * at(i / 64, lane, params.src0BlkStride, params.src0RepStride) +
                           at(i / 64, lane, params.src1BlkStride, params.src1RepStride));
    }
    OnCore([&] {
      TPipe pipe;
      const auto x = Filled(pipe, Counting<int32_t>(800));
      const auto y = Filled(pipe, Counting<int32_t>(800));
      const auto z = Filled(pipe, Ints(800, -1));
      Muls(x, x, 1000, 800);
      if (round % 3 == 0) Add(z, x, y, leading, repeats, params);
      if (round % 3 == 1) Add(z, x, y, bits, repeats, params);
      if (round % 3 == 2)
        SetVectorMask<int32_t>(0, bits[0]),
            Add<int32_t, false>(z, x, y, MASK_PLACEHOLDER, repeats, params);
      EXPECT_EQ(Front(z, 800), wanted) << "round " << round;
    });
  }
}

TEST(Arithmetic, ACountingMaskSetsTheRepeats) {
  OnCore([] {
    TPipe pipe;
    const auto z = Filled(pipe, Floats(200, 1));
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(0, 150);
    Adds<float, false>(z, z, 1, MASK_PLACEHOLDER, 1, {});
    SetMaskNorm();
    EXPECT_EQ(Front(z[148], 4), (Floats{2, 2, 1, 1}));
  });
}

template <class To, class From>
std::vector<To> Converted(const std::vector<From>& values, RoundMode mode) {
  TPipe pipe;
  const LocalTensor<To> to = Scratch<To>(pipe, values.size());
  Cast(to, Filled(pipe, values), mode, std::ssize(values));
  return Front(to, values.size());
}

TEST(Cast, ToIntegersInEveryMode) {
  ForEachSimdTarget([] {
    OnCore([] {
      const Floats x = {0.5, 1.5, 2.5, -0.5, -1.5, -2.7F, 3e9, -INFINITY, NAN};
      const auto tail = [](Ints head) {
        return head.insert(head.end(), {INT32_MAX, INT32_MIN, 0}), head;
      };
      EXPECT_EQ(Converted<int32_t>(x, RoundMode::CAST_RINT), tail({0, 2, 2, 0, -2, -3}));
      EXPECT_EQ(Converted<int32_t>(x, RoundMode::CAST_FLOOR), tail({0, 1, 2, -1, -2, -3}));
      EXPECT_EQ(Converted<int32_t>(x, RoundMode::CAST_CEIL), tail({1, 2, 3, 0, -1, -2}));
      EXPECT_EQ(Converted<int32_t>(x, RoundMode::CAST_ROUND), tail({1, 2, 3, -1, -2, -3}));
      EXPECT_EQ(Converted<int32_t>(x, RoundMode::CAST_TRUNC), tail({0, 1, 2, 0, -1, -2}));
      EXPECT_EQ(Converted<float>(Floats{2.5, -2.5}, RoundMode::CAST_ROUND), (Floats{3, -3}));
      EXPECT_EQ(Converted<uint8_t>(std::vector<half>{-3, 7.5, 300}, RoundMode::CAST_NONE),
                (Bytes{0, 8, 255}));
      EXPECT_EQ(Converted<float>(Ints{16777217, -16777219}, RoundMode::CAST_RINT),
                (Floats{16777216, -16777220}));
      EXPECT_EQ(Converted<float>(Ints{16777217, -16777219}, RoundMode::CAST_CEIL),
                (Floats{16777218, -16777218}));
      EXPECT_EQ((ScalarCast<float, int32_t, RoundMode::CAST_FLOOR>(-0.1F)), -1);
    });
  });
}

// Between each pair of neighbours in the narrow type: at a quarter, a half and three quarters.
template <class T>
void ExpectNarrowing(float (*widen)(uint16_t), uint16_t infinity) {
  Floats x;
  std::vector<uint16_t> below;
  for (uint16_t bits = 0; bits + 1 < infinity; bits += 13) {
    for (int i = 0; i < 8; ++i) {
      x.push_back((i < 4 ? 1.0F : -1.0F) *
                  (widen(bits) + (widen(bits + 1) - widen(bits)) * static_cast<float>(i % 4) / 4));
      below.push_back(bits);
    }
  }
  for (int mode = 0; mode < 7; ++mode) {
    const std::vector<T> y = Converted<T>(x, static_cast<RoundMode>(mode));
    for (size_t i = 0; i < x.size(); ++i) {
      const size_t quarter = i % 4;
      const bool negative = i % 8 >= 4;
      const bool odd = below[i] % 2 != 0;
      const bool nearest = quarter == 3 || (quarter == 2 && odd);
      const bool away[] = {nearest, nearest, negative, !negative, quarter >= 2, false, !odd};
      ASSERT_EQ(isa::BitsOf(y[i]),
                (negative ? 0x8000U : 0U) + below[i] + (quarter > 0 && away[mode] ? 1 : 0))
          << x[i] << " in mode " << mode;
    }
  }
}

TEST(Cast, NarrowsInEveryMode) {
  const Changed product = OnThe950();
  OnCore([] { ExpectNarrowing<half>(HalfToFloat, 0x7C00); });
  OnCore([] { ExpectNarrowing<bfloat16_t>(Bfloat16ToFloat, 0x7F80); });
}

TEST(Cast, TheHeadersShortFloatsAgreeWithTheLibrarys) {
  for (uint32_t bits = 0; bits < 65536; ++bits) {
    ASSERT_TRUE(SameFloat(isa::FromBits<half>(bits), HalfToFloat(static_cast<uint16_t>(bits))));
    const auto x = std::bit_cast<float>(bits * 65537U * 3);
    ASSERT_TRUE(SameFloat(half(x), RoundToDtype(x, ACL_FLOAT16)) &&
                SameFloat(bfloat16_t(x), RoundToDtype(x, ACL_BF16)))
        << x;
  }
  EXPECT_EQ(static_cast<float>(half(2048) + half(1)), 2048);
}

TEST(Scalars, KeepTheirTypes) {
  EXPECT_EQ(::abs(-0.75F), 0.75F);
  EXPECT_EQ(::abs(int64_t{-5000000000}), 5000000000);
  EXPECT_EQ(static_cast<float>(::sqrt(::abs(half(-6.25)))), 2.5F);
  half h = 1.5;
  EXPECT_EQ(::max(h++, 2.25F), 2.25F);
  EXPECT_EQ(::max(h, 2.25F), 2.5F);
  EXPECT_EQ(isa::BitsOf(std::numeric_limits<half>::lowest()), 0xFBFFU);
  EXPECT_EQ(isa::BitsOf(std::numeric_limits<bfloat16_t>::max()), 0x7F7FU);
}

TEST(Cast, WidensInMaskForm) {
  OnCore([] {
    TPipe pipe;
    const auto wide = Scratch<float>(pipe, 128);
    Cast(wide, Filled(pipe, Counting<half>(128)), RoundMode::CAST_NONE, 64, 2, {1, 1, 8, 4});
    EXPECT_EQ(Front(wide, 128), Counting<float>(128));
  });
}

TEST(Arithmetic, MoreOnIntegers) {
  const Changed product = OnThe950();
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, Ints{3, -2, -1, 7, 0, 6, -6, 1});
    const auto y = Filled(pipe, Ints{4, 5, -3, -1, 0, 13, 1, -8});
    const auto z = Scratch<int32_t>(pipe, 8);
    const auto result = [&] { return Front(z, 8); };
    EXPECT_EQ((Power(z, x, y), result()), (Ints{81, -32, -1, 0, 1, 175792128, -6, 1}));
    EXPECT_EQ((Xor(z, x, y), result()), (Ints{7, -5, 2, -8, 0, 11, -5, -7}));
    EXPECT_EQ((z = x | y, result()), (Ints{7, -1, -1, -1, 0, 15, -5, -7}));
    EXPECT_EQ((Or(z, z, x, 8), z = z & y, result()), (Ints{4, 5, -3, -1, 0, 13, 1, -8}));
    EXPECT_EQ((ShiftRight(z, x, 2, 8, 1, {}, true), result()), (Ints{1, 0, 0, 2, 0, 2, -1, 0}));
    EXPECT_EQ((Arange(z, 9, -2, 8), result()), (Ints{9, 7, 5, 3, 1, -1, -3, -5}));
    const uint64_t odd_lanes[] = {0xAA, 0};
    EXPECT_EQ((CreateVecIndex(z, 20, odd_lanes, 1, 1, 8), result()),
              (Ints{9, 21, 5, 23, 1, 25, -3, 27}));
    const auto a = Filled(pipe, std::vector<int16_t>{1, 6, -1});
    ReduceXorSum(a, a, Filled(pipe, std::vector<int16_t>{3, 3, 3}), 3);
    EXPECT_EQ(a.GetValue(0), 2 + 5 - 4);
  });
}

TEST(Cast, AfterArithmeticOrAScale) {
  OnCore([] {
    using Small = std::vector<int8_t>;
    TPipe pipe;
    const auto x = Filled(pipe, std::vector<half>{1.25, -4, 100});
    const auto y = Filled(pipe, std::vector<half>{2.25, 1, 90});
    const auto z = Scratch<int8_t>(pipe, 3);
    EXPECT_EQ((AddReluCast(z, x, y, 3), Front(z, 3)), (Small{4, 0, 127}));
    EXPECT_EQ((SubReluCast(z, y, x, 3, 1, {}), Front(z, 3)), (Small{1, 5, 0}));
    EXPECT_EQ((MulCast(z, x, y, 3), Front(z, 3)), (Small{3, -4, 127}));
    SetDeqScale(0.125);
    Cast(x, Filled(pipe, Ints{100000, -4}), RoundMode::CAST_NONE, 2);
    EXPECT_EQ(Front(x, 2), (std::vector<half>{12496, -0.5}));
  });
}

TEST(Cast, PacksTwoInt4ToAByte) {
  const Gm<uint8_t> gm(Bytes(64, 0xEE));
  OnCore([&] {
    TPipe pipe;
    std::vector<half> values = {1, -1, 2.5, -20, 20, -8};
    values.resize(64);
    const auto x = Filled(pipe, values);
    const auto packed = Scratch<uint8_t>(pipe, 64).ReinterpretCast<int4b_t>();
    EXPECT_EQ(packed.GetSize(), 128U);
    Cast(packed[64], x, RoundMode::CAST_RINT, 64);
    Cast(x, packed[64], RoundMode::CAST_NONE, 6);
    EXPECT_EQ(Front(x, 6), (std::vector<half>{1, -1, 2, -8, 7, -8}));
    Order<HardEvent::V_MTE3>();
    DataCopy(gm.ReinterpretCast<int4b_t>()[2], packed[64], 64);
  });
  Bytes wanted = {0xEE, 0xF1, 0x82, 0x87};
  wanted.resize(33);
  wanted.resize(64, 0xEE);
  EXPECT_EQ(gm.Values(), wanted);
  Finds(Kind::kUnsupportedType, "cannot work on int4", 1, [] {
    TPipe pipe;
    const auto packed = Scratch<int4b_t>(pipe, 64);
    HERE Not(packed, packed, 64);
  });
}

TEST(Scalars, CountBits) {
  for (int ones = 0; ones <= 63; ++ones) {
    const uint64_t word = (uint64_t{1} << ones) - 1;
    EXPECT_EQ(ScalarGetCountOfValue<1>(word), ones);
    EXPECT_EQ(ScalarGetCountOfValue<0>(word), 64 - ones);
    EXPECT_EQ(ScalarCountLeadingZero(word), 64 - ones);
    EXPECT_EQ(ScalarGetSFFValue<0>(word), ones);
    EXPECT_EQ(CountBitsCntSameAsSignBit(static_cast<int64_t>(~word)), ones == 0 ? -1 : 63 - ones);
  }
}

}  // namespace
}  // namespace foothill::test
