// The values of the cube's instructions.
#include "aicore/matrices.h"

namespace foothill::test {
namespace {

void Drain() { PipeBarrier<PIPE_ALL>(); }

template <class T>
LocalTensor<T> Banded(TPipe& pipe, const GlobalTensor<T>& matrix, int rows, int columns) {
  const int count = Up(rows, 32) * Up(columns, 64);
  const auto bands = Scratch<T, TPosition::A1>(pipe, count);
  InitConstValue(bands.template ReinterpretCast<uint16_t>(), {1, count * sizeof(T) / 32, 0, 0});
  DataCopy(bands, matrix, Nd2NzParams(1, rows, columns, 0, columns, Up(rows, 32), 1, 0));
  Drain();
  return bands;
}

// Multiplies a by the transpose of b, which needs no turning for any type.
template <class T, class Sum>
LocalTensor<Sum> TimesTransposed(TPipe& pipe, const GlobalTensor<T>& a, const GlobalTensor<T>& b,
                                 Sizes3 size, const LocalTensor<Sum>& bias = {}) {
  constexpr int kWidth = 32 / sizeof(T) * isa::kPacked<T>;
  const auto [m, n, k] = size;
  const int deep = Up(k, kWidth) / kWidth;
  const auto a1 = Banded(pipe, a, m, k);
  const auto b1 = Banded(pipe, b, n, k);
  const auto a2 = Scratch<T, TPosition::A2>(pipe, Up(m) * deep * kWidth);
  const auto b2 = Scratch<T, TPosition::B2>(pipe, Up(n) * deep * kWidth);
  const auto c = Scratch<Sum, TPosition::CO1>(pipe, Up(m) * Up(n));
  for (int i = 0; i < Up(m) / 16; ++i)
    LoadData(a2[i * deep * 16 * kWidth], a1, {i, deep, Up(m, 32) / 16, 0, 0, false, 0});
  for (int i = 0; i < Up(n) / 16; ++i)
    LoadData(b2[i * 16 * kWidth], b1, {i, deep, Up(n, 32) / 16, 0, Up(n) / 16 - 1, false, 0});
  Drain();
  Mmad(c, a2, b2, bias, {m, n, k, 0, false, bias.GetSize() == 0});
  Drain();
  return c;
}

template <class T, class Sum>
void ExpectProducts(double tolerance) {
  for (const Sizes3 size : {Sizes3{1, 1, 1}, {16, 16, 32}, {33, 17, 70}, {7, 50, 129}}) {
    const Gm<T> a(Drawn<T>(size.m * size.k, 1));
    const Gm<T> b(Drawn<T>(size.n * size.k, 2));
    const Gm<Sum> c(size.m * size.n);
    OnCores(kOneCube, [&] {
      TPipe pipe;
      Fixpipe(c, TimesTransposed<T, Sum>(pipe, a, b, size),
              FixpipeParamsV220(size.n, size.m, Up(size.m), size.n, false));
    });
    ExpectNear(c.Values(), ProductOf(a.Values(), b.Values(), size, false, true), tolerance);
  }
}

TEST(Mmad, MultipliesEachTypeAtOddSizes) {
  ExpectProducts<half, float>(1e-5);
  ExpectProducts<bfloat16_t, float>(1e-5);
  ExpectProducts<float, float>(1e-5);
  ExpectProducts<int8_t, int32_t>(0);
}

TEST(Mmad, SumsIntegersExactlyPastWhatAFloatHolds) {
  constexpr Sizes3 kSize{2, 2, 4001};
  const Gm<int8_t> a(std::vector<int8_t>(2 * kSize.k, 127));
  const Gm<int32_t> c(4);
  OnCores(kOneCube, [&] {
    TPipe pipe;
    Fixpipe(c, TimesTransposed<int8_t, int32_t>(pipe, a, a, kSize),
            FixpipeParamsV220(2, 2, 16, 2, false));
  });
  EXPECT_EQ(c.Values(), Ints(4, 127 * 127 * 4001));
}

TEST(Mmad, Hf32KeepsElevenBits) {
  const Gm<float> a(Floats{1 + 0x1p-10F, 1 + 0x1p-12F, 1 + 0x3p-12F, 1 + 0x1p-11F});
  const Gm<float> one(Floats{1});
  const Gm<float> c(4);
  OnCores(kOneCube, [&] {
    TPipe pipe;
    SetHF32Mode(true);
    Fixpipe(c, TimesTransposed<float, float>(pipe, a, one, {4, 1, 1}),
            FixpipeParamsV220(1, 4, 16, 1, false));
  });
  EXPECT_EQ(c.Values(), (Floats{1 + 0x1p-10F, 1, 1 + 0x1p-10F, 1}));
}

TEST(Mmad, StartsFromAWidenedBias) {
  constexpr Sizes3 kSize{5, 32, 16};
  const Gm<half> a(Drawn<half>(5 * 16, 1));
  const Gm<half> b(Drawn<half>(32 * 16, 2));
  const Gm<half> bias(Drawn<half>(32, 3));
  const Gm<float> c(5 * 32);
  OnCores(kOneCube, [&] {
    TPipe pipe;
    const auto c1 = Scratch<half, TPosition::C1>(pipe, 32);
    const auto c2 = Scratch<float, TPosition::C2>(pipe, 32);
    DataCopy(c1, bias, 32);
    Drain();
    DataCopy(c2, c1, {1, 1, 0, 0});
    Fixpipe(c, TimesTransposed<half, float>(pipe, a, b, kSize, c2),
            FixpipeParamsV220(32, 5, 16, 32, false));
  });
  std::vector<double> wanted = ProductOf(a.Values(), b.Values(), kSize, false, true);
  for (size_t i = 0; i < wanted.size(); ++i) wanted[i] += AsDouble(bias.Values()[i % 32]);
  ExpectNear(c.Values(), wanted, 1e-5);
}

TEST(Bands, FollowTheFormulaAndPadTheLastWithZeros) {
  const Gm<half> matrix(Drawn<half>(32 * 21, 1));
  const Gm<half> out(32 * 32);
  OnCores(kOneCube, [&] {
    TPipe pipe;
    const auto bands = Scratch<half, TPosition::B1>(pipe, 32 * 32);
    DataCopy(bands, matrix, Nd2NzParams(2, 16, 21, 16 * 21, 21, 32, 1, 16 * 16));
    Drain();
    DataCopy(out, bands, 32 * 32);
  });
  EXPECT_EQ(out.Values(), InBands(matrix.Values(), 32, 21));
}

// B is stored by rows, so each of its squares must be turned.
template <class T, class Sum>
void ExpectTurnedSquares() {
  constexpr int kWidth = 32 / sizeof(T);
  constexpr int kSide = std::max(16, kWidth);
  constexpr int kSize = 2 * kSide;
  constexpr int kSquare = kSide * kSide;
  const Gm<T> a(Drawn<T>(16 * kSize, 1));
  const Gm<T> b(Drawn<T>(kSize * kSize, 2));
  const Gm<Sum> c(16 * kSize);
  OnCores(kOneCube, [&] {
    TPipe pipe;
    const auto b1 = Scratch<T, TPosition::B1>(pipe, 4 * kSquare);
    const auto a2 = Scratch<T, TPosition::A2>(pipe, 16 * kSize);
    const auto b2 = Scratch<T, TPosition::B2>(pipe, 4 * kSquare);
    const auto sums = Scratch<Sum, TPosition::CO1>(pipe, 16 * kSize);
    DataCopy(b1, b, Nd2NzParams(2, kSide, kSize, kSide * kSize, kSize, kSide, 1, 2 * kSquare));
    LoadData(a2, Banded(pipe, a, 16, kSize), {0, kSize / kWidth, 2, 0, 0, false, 0});
    for (int i = 0; i < 2; ++i)
      LoadDataWithTranspose(b2[2 * i * kSquare], b1,
                            {2 * i, 2, 1, kWidth == 32 ? 1 : 0, kWidth == 8 ? 1 : 0});
    Drain();
    Mmad(sums, a2, b2, {16, kSize, kSize});
    Drain();
    Fixpipe(c, sums, FixpipeParamsV220(kSize, 16, 16, kSize, false));
  });
  ExpectNear(c.Values(), ProductOf(a.Values(), b.Values(), {16, kSize, kSize}), 1e-5);
}

TEST(LoadDataWithTranspose, TurnsSquaresOfEachWidth) {
  ExpectTurnedSquares<int8_t, int32_t>();
  ExpectTurnedSquares<half, float>();
  ExpectTurnedSquares<float, float>();
}

TEST(Fixpipe, NarrowsRectifiesKeepsBandsAndAdds) {
  constexpr Sizes3 kSize{32, 48, 16};
  const Gm<half> a(Drawn<half>(32 * 16, 1));
  const Gm<half> b(Drawn<half>(48 * 16, 2));
  const Gm<half> banded(32 * 48);
  const Gm<float> added(Floats(32 * 48, 1));
  const Gm<float> older(32 * 48);
  OnCores(kOneCube, [&] {
    TPipe pipe;
    const auto c = TimesTransposed<half, float>(pipe, a, b, kSize);
    const auto l1 = Scratch<half, TPosition::B1>(pipe, 32 * 48);
    Fixpipe<half, float, CFG_NZ>(l1, c,
                                 FixpipeParamsV220(48, 32, 32, 32, true, F322F16, 0, 1, 0, 0, 0));
    Drain();
    DataCopy(banded, l1, 32 * 48);
    FixpipeParams<float> bursts(3, 32 * 2, 0, 48);
    bursts.nz2ndParams = {true, 1, 0, 0, 48};
    Fixpipe(older, c, bursts);
    SetAtomicAdd<float>();
    Fixpipe(added, c, FixpipeParamsV220(48, 32, 32, 48, false));
  });
  const std::vector<double> product = ProductOf(a.Values(), b.Values(), kSize, false, true);
  std::vector<double> wanted = product;
  ExpectNear(older.Values(), wanted, 1e-5);
  for (double& value : wanted) value += 1;
  ExpectNear(added.Values(), wanted, 1e-5);
  for (size_t i = 0; i < wanted.size(); ++i) wanted[i] = std::max(product[i], 0.0);
  ExpectNear(banded.Values(), InBands(wanted, 32, 48, 16), 2e-3);
}

TEST(OlderProducts, EmptyL0cThroughTheUb) {
  const WithSettings settings(OnSoc("Ascend310P3"));
  constexpr Sizes3 kSize{32, 32, 40};
  const Gm<half> a(Drawn<half>(32 * 40, 1));
  const Gm<half> b(Drawn<half>(32 * 40, 2));
  const Gm<float> c(32 * 32);
  OnCores(kOneCube, [&] {
    TPipe pipe;
    const auto co2 = Scratch<float, TPosition::CO2>(pipe, 32 * 32);
    DataCopy(co2, TimesTransposed<half, float>(pipe, a, b, kSize), {1, 4, 0, 0},
             {BlockMode::BLOCK_MODE_MATRIX});
    Drain();
    DataCopy(c, co2, 32 * 32);
  });
  ExpectNear(c.Values(), InBands(ProductOf(a.Values(), b.Values(), kSize, false, true), 32, 32, 16),
             1e-5);
  Finds(Kind::kPosition, "cannot go from L0C to GM on Ascend310P3", kOneCube, [&] {
    TPipe pipe;
    const auto sums = TimesTransposed<half, float>(pipe, a, b, kSize);
    HERE Fixpipe(c, sums, FixpipeParamsV220(32, 32, 32, 32, false));
  });
}

TEST(MixedLaunch, NumbersItsCores) {
  const Gm<int32_t> seen(9 * 16);
  OnCores({3, isa::KernelType::kOneToTwo}, [&] {
    const int64_t place = g_coreType == AIC ? 6 + GetBlockIdx() : GetBlockIdx();
    seen.SetValue(16 * place, static_cast<int32_t>(1000 * GetBlockNum() + 100 * get_block_idx() +
                                                   10 * GetTaskRation() + GetSubBlockIdx()));
  });
  Ints firsts;
  for (size_t i = 0; i < 9; ++i) firsts.push_back(seen.Values()[16 * i]);
  EXPECT_EQ(firsts, (Ints{3020, 3021, 3120, 3121, 3220, 3221, 3010, 3110, 3210}));
}

// Each round passes a number from the cube cores to the vector cores and back, and on to the next
// block.
TEST(MixedLaunch, FlagsAndBarriersOrderTheCores) {
  for (const auto type : {isa::KernelType::kOneToTwo, isa::KernelType::kOneToOne}) {
    const int vectors = type == isa::KernelType::kOneToTwo ? 2 : 1;
    const Gm<int32_t> cells(24 * 48);
    OnCores({24, type}, [&] {
      const int64_t own = 48 * get_block_idx();
      for (int round = 0; round < 3; ++round) {
        if ASCEND_IS_AIC {
          const int64_t before = (own + 23 * 48) % (24 * 48);
          cells.SetValue(own, cells.GetValue(before + 16) + cells.GetValue(before + 32) + 1);
          CrossCoreSetFlag<0, PIPE_FIX>(1);
          CrossCoreWaitFlag(1);
          ffts_cross_core_sync(PIPE_FIX, 1 | 2 << 4 | 5 << 8);
        } else {
          wait_flag_dev(5);
          cells.SetValue(own + 16 + 16 * GetSubBlockIdx(), cells.GetValue(own));
        }
        SyncAll<false>();
      }
    });
    EXPECT_EQ(cells.Values()[16], vectors == 2 ? 7 : 3);
  }
}

TEST(Quantising, FollowsTheFormulas) {
  OnCore([] {
    TPipe pipe;
    const auto wide = Scratch<half>(pipe, 32);
    AscendDequant(wide, Filled(pipe, Counting<int32_t>(16, -3)), Filled(pipe, Floats{1, 0.5, 0.25}),
                  {2, 8, 3});
    EXPECT_EQ(Front(wide, 3), (std::vector<half>{-3, -1, -0.25}));
    EXPECT_EQ(Front(wide[16], 3), (std::vector<half>{5, 3, 1.75}));
    const auto narrow = Scratch<int8_t>(pipe, 32);
    AscendQuant(narrow, Filled(pipe, Floats{0.75, 1.25, -3, 100}), 2, 1, 4);
    EXPECT_EQ(Front(narrow, 4), (std::vector<int8_t>{2, 4, -5, 127}));
    const auto offsets = Filled(pipe, Counting<half>(16));
    AscendAntiQuant<int8_t, half, false>(wide, Filled(pipe, Counting<int8_t>(32)), offsets, offsets,
                                         {}, 2);
    EXPECT_EQ(Front(wide[16], 4), (std::vector<half>{0, 18, 40, 66}));
  });
}

TEST(SoftmaxFlash, InTwoStretchesIsSoftmax) {
  const Floats x = Drawn<float>(16, 1);
  double total = 0;
  for (const float each : x) total += std::exp(each);
  for (const bool divides : {false, true}) {
    OnCore([&] {
      TPipe pipe;
      const auto all = Filled(pipe, x);
      const auto sums = Scratch<float>(pipe, 24);
      const auto maxima = sums[8];
      const auto factors = sums[16];
      if (divides) {
        SoftmaxFlash(all, sums, maxima, all, factors, sums, maxima, SoftMaxTiling{1, 8});
        SoftmaxFlash(all[8], sums, maxima, all[8], factors, sums, maxima, SoftMaxTiling{1, 8},
                     true);
      } else {
        SoftmaxFlashV2<float>(all, sums, maxima, all, factors, sums, maxima, SoftMaxTiling{1, 8});
        SoftmaxFlashV2<float, true>(all[8], sums, maxima, all[8], factors, sums, maxima,
                                    SoftMaxTiling{1, 8});
      }
      for (size_t i = 0; i < 16; ++i) {
        EXPECT_NEAR(
            all.GetValue(i) * (i < 8 ? factors.GetValue(7) : 1) / (divides ? 1 : sums.GetValue(7)),
            std::exp(x[i]) / total, 1e-7);
      }
    });
  }
}

}  // namespace
}  // namespace foothill::test
