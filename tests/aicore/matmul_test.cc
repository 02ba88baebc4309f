// The Matmul object, and its tilings.
#include "aicore/matrices.h"
#include "lib/matmul_intf.h"
#include "tiling/tiling_api.h"

namespace foothill::test {
namespace {

template <class T, CubeFormat kFormat = CubeFormat::ND, bool kIsShared = false>
using Operand = MatmulType<TPosition::GM, kFormat, T, true, LayoutMode::NONE, kIsShared>;
using HalfMatmul = Matmul<Operand<half>, Operand<half>, Operand<float>>;

TCubeTiling TilingFor(Sizes3 size, Sizes3 base, int element_bytes = 2) {
  using matmul_tiling::DataType;
  matmul_tiling::MatmulApiTiling search;
  search.SetAType({}, {},
                  element_bytes == 1   ? DataType::DT_INT8
                  : element_bytes == 2 ? DataType::DT_FLOAT16
                                       : DataType::DT_FLOAT);
  search.SetShape(size.m, size.n, size.k);
  search.SetFixSplit(base.m, base.n, base.k);
  TCubeTiling tiling;
  EXPECT_EQ(search.GetTiling(tiling), 0);
  return tiling;
}

// Runs the body on the first vector core, with an object that the cube core serves.
template <class Object>
std::function<void()> WithObject(const TCubeTiling& tiling,
                                 const std::function<void(TPipe&, Object&)>& body) {
  return [tiling, body] {
    TPipe pipe;
    Object object;
    REGIST_MATMUL_OBJ(&pipe, aicore::UnusedWorkspace(), object, &tiling);
    if (GetSubBlockIdx() == 0) body(pipe, object);
  };
}

template <class T, class Sum, CubeFormat kFormat>
void ExpectEveryForm() {
  using Object = Matmul<Operand<T, kFormat>, Operand<T, kFormat>, Operand<Sum>>;
  std::mt19937 random(sizeof(T));
  const auto below = [&](int most) { return static_cast<int>(random() % most); };
  for (int trial = 0; trial < 16; ++trial) {
    const Sizes3 size{1 + below(80), 1 + below(80), 1 + below(150)};
    const bool turns_a = (trial & 1) != 0;
    const bool turns_b = (trial & 2) != 0;
    SCOPED_TRACE(testing::Message()
                 << size.m << " " << size.n << " " << size.k << ", trial " << trial);
    const int unit = sizeof(T) == 1 ? 32 : 16;
    TCubeTiling tiling = TilingFor(
        size, {unit * (1 + below(3)), unit * (1 + below(3)), unit * (1 + below(3))}, sizeof(T));
    tiling.stepKa = 1 + below(3), tiling.depthA1 = 1 + below(6), tiling.iterateOrder = below(2);
    const std::vector<T> left = Drawn<T>(size.m * size.k, trial);
    const std::vector<T> right = Drawn<T>(size.k * size.n, trial + 100);
    const auto stored = [](const std::vector<T>& matrix, int rows) {
      return kFormat == CubeFormat::NZ
                 ? InBands(matrix, rows, static_cast<int>(matrix.size()) / rows)
                 : matrix;
    };
    const Gm<T> a(stored(left, turns_a ? size.k : size.m));
    const Gm<T> b(stored(right, turns_b ? size.n : size.k));
    const Gm<Sum> bias(Drawn<Sum>(size.n, 7));
    const Gm<Sum> c(size.m * size.n);
    OnCores(kOneServed, WithObject<Object>(tiling, [&](TPipe&, Object& mm) {
              mm.SetTensorA(a, turns_a), mm.SetTensorB(b, turns_b), mm.SetBias(bias);
              if (trial < 8) mm.IterateAll(c);
              while (trial >= 8 && mm.Iterate()) mm.GetTensorC(c);
              mm.End();
            }));
    std::vector<double> wanted = ProductOf(left, right, size, turns_a, turns_b);
    const std::vector<Sum> row = bias.Values();
    for (size_t i = 0; i < wanted.size(); ++i) wanted[i] += row[i % size.n];
    ExpectNear(c.Values(), wanted, 2e-5);
  }
}

TEST(Matmul, TakesEveryTypeLayoutAndTailWithABias) {
  ExpectEveryForm<half, float, CubeFormat::ND>();
  ExpectEveryForm<bfloat16_t, float, CubeFormat::NZ>();
  ExpectEveryForm<float, float, CubeFormat::ND>();
  ExpectEveryForm<float, float, CubeFormat::NZ>();
  ExpectEveryForm<int8_t, int32_t, CubeFormat::ND>();
  ExpectEveryForm<int8_t, int32_t, CubeFormat::NZ>();
}

class MatmulUse : public testing::Test {
 protected:
  static constexpr Sizes3 kSize{48, 40, 32};

  std::function<void()> Kernel(const std::function<void(TPipe&, HalfMatmul&)>& body) {
    return WithObject<HalfMatmul>(tiling_, [this, body](TPipe& pipe, HalfMatmul& mm) {
      mm.SetTensorA(a_), mm.SetTensorB(b_);
      body(pipe, mm);
    });
  }
  void Run(const std::function<void(TPipe&, HalfMatmul&)>& body, double factor = 1) {
    OnCores(kOneServed, Kernel([&](TPipe& pipe, HalfMatmul& mm) { body(pipe, mm), mm.End(); }));
    Expect(factor);
  }
  void Expect(double factor = 1) {
    std::vector<double> wanted = ProductOf(a_.Values(), b_.Values(), kSize);
    for (double& value : wanted) value *= factor;
    ExpectNear(c_.Values(), wanted, 1e-5);
  }

  // Takes the four packed tiles, which come with M varying fastest.
  void TakeTiles(TPipe& pipe, const std::function<void(const LocalTensor<float>&)>& take) {
    const auto tile = Scratch<float>(pipe, 32 * 32);
    for (int i = 0; i < 4; ++i) {
      const int width = i < 2 ? 32 : 8;
      take(tile);
      DataCopy(c_[i % 2 * 32 * 40 + i / 2 * 32], tile,
               {i % 2 == 0 ? 32 : 16, width / 8, 0, (40 - width) / 8});
    }
  }

  TCubeTiling tiling_ = TilingFor(kSize, {32, 32, 16});
  const Gm<half> a_{Drawn<half>(48 * 32, 1)};
  const Gm<half> b_{Drawn<half>(32 * 40, 2)};
  const Gm<float> c_{48 * 40};
};

TEST_F(MatmulUse, PackedTilesReachTheUb) {
  Run([&](TPipe& pipe, HalfMatmul& mm) {
    TakeTiles(pipe, [&](const auto& tile) {
      EXPECT_TRUE(mm.Iterate());
      mm.GetTensorC(tile, 0, true);
    });
    EXPECT_FALSE(mm.Iterate());
  });
}

TEST_F(MatmulUse, TilesAreMadeAheadInTheWorkspace) {
  const Gm<float> workspace(48 * 40);
  Run([&](TPipe& pipe, HalfMatmul& mm) {
    mm.SetWorkspace(workspace), mm.Iterate<false>();
    TakeTiles(pipe, [&](const auto& tile) { mm.GetTensorC<false>(tile, 0, true); });
  });
  Run(
      [&](TPipe&, HalfMatmul& mm) {
        mm.Iterate<false>();
        for (int i = 0; i < 4; ++i) mm.GetTensorC<false>(c_, /*atomic=*/1);
      },
      2);
}

TEST_F(MatmulUse, OperandsAndResultsMayBeInTheUb) {
  Run([&](TPipe& pipe, HalfMatmul& mm) {
    const auto result = Scratch<float>(pipe, 48 * 40);
    mm.SetTensorA(Filled(pipe, a_.Values())), mm.IterateAll(result);
    DataCopy(c_, result, 48 * 40);
  });
}

TEST_F(MatmulUse, AVectorCoreFillsTscm) {
  using Object = Matmul<Operand<half>, Operand<half, CubeFormat::NZ>, Operand<float>>;
  OnCores(kOneServed, WithObject<Object>(tiling_, [&](TPipe& pipe, Object& mm) {
            TSCM<TPosition::GM> queue;
            pipe.InitBuffer(queue, 1, 32 * 48 * 2);
            const auto bands = queue.AllocTensor<half>();
            DataCopy(bands, b_, Nd2NzParams(1, 32, 40, 0, 40, 32, 1, 0));
            queue.EnQue(bands);
            mm.SetTensorA(a_), mm.SetTensorB(queue.DeQue<half>()), mm.IterateAll(c_), mm.End();
          }));
  Expect();
}

TEST_F(MatmulUse, SumsInL0cAndInGm) {
  tiling_ = TilingFor(kSize, {48, 48, 16});
  Run([&](TPipe&, HalfMatmul& mm) {
    mm.SetSingleShape(48, 40, 16), mm.Iterate();
    mm.SetTensorA(a_[16]), mm.SetTensorB(b_[16 * 40]), mm.Iterate(true), mm.GetTensorC(c_);
  });
  Run([&](TPipe&, HalfMatmul& mm) { mm.IterateAll(c_, /*atomic=*/1); }, 2);
}

TEST_F(MatmulUse, ASharedProductIsMadeOnce) {
  OnCores(kOneServed, [&] {
    TPipe pipe;
    Matmul<Operand<half, CubeFormat::ND, true>, Operand<half, CubeFormat::ND, true>, Operand<float>>
        mm;
    REGIST_MATMUL_OBJ(&pipe, aicore::UnusedWorkspace(), mm, &tiling_);
    mm.SetTensorA(a_), mm.SetTensorB(b_), mm.IterateAll(c_, /*atomic=*/1), mm.End();
    DataCopy(Scratch<float>(pipe, 8), c_, 8);
  });
  Expect();
}

TEST_F(MatmulUse, RunsOnACubeCoreAndOnTheOlderProducts) {
  for (const char* name : {"Ascend910B4", "Ascend310P3"}) {
    const WithSettings settings(OnSoc(name));
    const Gm<float> bands(48 * 48);
    OnCores(kOneCube, [&] {
      MatmulImpl<Operand<half>, Operand<half>, Operand<float, CubeFormat::NZ>> mm;
      mm.Init(&tiling_), mm.SetTensorA(a_), mm.SetTensorB(b_), mm.IterateAll(bands);
    });
    ExpectNear(bands.Values(), InBands(ProductOf(a_.Values(), b_.Values(), kSize), 48, 40, 16),
               1e-5);
  }
}

TEST(Matmul, ScalesAnIntegerResult) {
  using Object = Matmul<Operand<int8_t>, Operand<int8_t>, Operand<half>>;
  const Gm<int8_t> a(std::vector<int8_t>{100, -3});
  const Gm<half> c(4);
  OnCores(kOneServed,
          WithObject<Object>(TilingFor({2, 2, 1}, {-1, -1, -1}, 1), [&](TPipe&, Object& mm) {
            mm.SetQuantScalar(isa::BitsOf(0.25F)), mm.SetTensorA(a), mm.SetTensorB(a),
                mm.IterateAll(c), mm.End();
          }));
  EXPECT_EQ(c.Values(), (std::vector<half>{2500, -75, -75, 2.25}));
}

// clang-format off
TEST_F(MatmulUse, ItsRulesAreReportedAtTheCall) {
  using M = HalfMatmul;
  constexpr Severity kWarning = Severity::kWarning;
  const auto read = [&](TPipe& pipe) { DataCopy(Scratch<float>(pipe, 8), c_, 8); };
  Run([&](TPipe& pipe, M& mm) { mm.IterateAll<false>(c_, 0, false, true), mm.WaitIterateAll(), read(pipe); });
  Finds(Kind::kCoreRace, "WaitIterateAll", kOneServed, Kernel([&](TPipe& pipe, M& mm) { HERE mm.IterateAll<false>(c_), read(pipe), mm.End(); }));
  Finds(Kind::kMatmulUse, "never followed by End", kOneServed, Kernel([&](TPipe&, M& mm) { HERE mm.IterateAll(c_); }), kWarning);
  Finds(Kind::kMatmulUse, "no product to wait for", kOneServed, Kernel([&](TPipe&, M& mm) { mm.IterateAll<false>(c_); HERE mm.WaitIterateAll(), mm.End(); }), kWarning);
  Finds(Kind::kGmBounds, "IterateAll writes", kOneServed, Kernel([&](TPipe&, M& mm) { HERE mm.IterateAll(c_[40]); }));
  Finds(Kind::kUbBounds, "GetTensorC writes", kOneServed, Kernel([&](TPipe& pipe, M& mm) { mm.Iterate(); HERE mm.GetTensorC(Scratch<float>(pipe, 1000), 0, true); }));
  Finds(Kind::kBadArgument, "Iterate has made no tile", kOneServed, Kernel([&](TPipe&, M& mm) { HERE mm.GetTensorC(c_); }));
  using Plain = Matmul<MatmulType<TPosition::GM, CubeFormat::ND, half>, Operand<half>, Operand<float>>;
  Finds(Kind::kMatmulUse, "does not allow", kOneServed, WithObject<Plain>(tiling_, [&](TPipe&, Plain& mm) { HERE mm.SetTensorA(a_, true); }), kWarning);
  Finds(Kind::kMatmulUse, "system workspace of 7680 bytes", kOneServed, [&] { M mm; marked_line = __LINE__; REGIST_MATMUL_OBJ(nullptr, c_.GetPhyAddr(), mm, &tiling_); }, kWarning);
  Finds(Kind::kPosition, "needs both kinds of core", 1, [&] { M mm; marked_line = __LINE__; REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling_); });
  tiling_.baseK = 1024, tiling_.dbL0A = tiling_.dbL0B = 1, tiling_.depthA1 = tiling_.depthB1 = 4;
  OnCores(kOneServed, Kernel([&](TPipe&, M& mm) { mm.IterateAll(c_), mm.End(); }));
  tiling_.depthB1 = 5;
  Finds(Kind::kCubeCapacity, "of L1, which has 524288", kOneServed, Kernel([&](TPipe&, M& mm) { HERE mm.IterateAll(c_), mm.End(); }), kWarning);
  tiling_.depthB1 = 1, tiling_.dbL0A = 2;
  Finds(Kind::kCubeCapacity, "2 x 65536 bytes of L0A", kOneServed, Kernel([&](TPipe&, M& mm) { HERE mm.IterateAll(c_), mm.End(); }), kWarning);
  tiling_.dbL0A = 1, tiling_.baseN = 48;
  Finds(Kind::kCubeCapacity, "1 x 98304 bytes of L0B", kOneServed, Kernel([&](TPipe&, M& mm) { HERE mm.IterateAll(c_), mm.End(); }));
}
// clang-format on

TEST(MatmulTiling, CoversTheResultAndFitsTheMemories) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const auto size = [&] {
      return 1 + static_cast<int>(random() % (trial % 2 == 0 ? 300 : 20000));
    };
    const int m = size(), n = size(), k = size(), cores = 1 + trial % 48;
    const int bytes = 1 << trial % 3;
    using matmul_tiling::DataType;
    matmul_tiling::MultiCoreMatmulTiling search;
    search.SetAType({}, {},
                    bytes == 1   ? DataType::DT_INT8
                    : bytes == 2 ? DataType::DT_BF16
                                 : DataType::DT_FLOAT);
    search.SetDim(cores), search.SetShape(m, n, k);
    optiling::TCubeTiling t;
    ASSERT_EQ(search.GetTiling(t), 0);
    EXPECT_EQ(t.usedCoreNum, CeilDivision(m, t.singleCoreM) * CeilDivision(n, t.singleCoreN));
    EXPECT_LE(t.usedCoreNum, cores);
    EXPECT_EQ((t.baseM | t.baseN | t.baseK) % 16, 0);
    EXPECT_LE(std::max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * bytes, 64 << 10);
    EXPECT_LE(t.baseM * t.baseN * 4 * t.dbL0C, 128 << 10);
    EXPECT_LE((t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * bytes, 512 << 10);
  }
}

TEST(MatmulTiling, SuitsKernelsThatHaveNoTails) {
  const auto tiled = [](int cores, int base_m, int base_n) {
    matmul_tiling::MultiCoreMatmulTiling search;
    search.SetDim(cores), search.SetShape(1024, 640, 256), search.SetFixSplit(base_m, base_n, -1);
    TCubeTiling tiling;
    return search.GetTiling(tiling) == 0 ? tiling : TCubeTiling();
  };
  EXPECT_EQ(std::pair(tiled(2, 128, 128).singleCoreM, tiled(2, 128, 128).singleCoreN),
            std::pair(512, 640));
  const TCubeTiling wide = tiled(48, -1, 160);
  EXPECT_EQ(1024 % wide.singleCoreM + wide.singleCoreM % wide.baseM + 640 % wide.singleCoreN +
                wide.singleCoreN % 160,
            0);
  testing::internal::CaptureStderr();
  EXPECT_EQ(tiled(2, 256, 256).usedCoreNum, 0);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("do not fit"), std::string::npos);
}

}  // namespace
}  // namespace foothill::test
