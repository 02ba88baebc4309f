// The expected times are worked out here by hand, from the published rates in docs/timing.md.
#include <nlohmann/json.hpp>

#include "aicore/observers/profile_records.h"
#include "aicore/on_core.h"

namespace foothill::test {
namespace {

constexpr double kCyclesPerUs = 1800;
constexpr double kLaunchUs = 3;

nlohmann::json TimeOf(const Cores& cores, const std::function<void()>& body) {
  const size_t first = direct::BeginProfiles();
  OnCores(cores, body);
  return nlohmann::json::parse(direct::EndProfiles(first).at(0)).at("time");
}

double CyclesIn(const nlohmann::json& us) { return (us.get<double>() - kLaunchUs) * kCyclesPerUs; }
double CyclesOf(const Cores& cores, const std::function<void()>& body) {
  return CyclesIn(TimeOf(cores, body).at("us"));
}

#define EXPECT_ABOUT(actual, expected) EXPECT_NEAR((actual) / (expected), 1, 0.04)

using Step = std::function<void(const LocalTensor<float>&)>;

// The step is given 96 KiB, and should work on 128 repeats.
double CyclesPerRepeat(const Step& step) {
  return CyclesOf(1,
                  [&] {
                    TPipe pipe;
                    const LocalTensor<float> all = Scratch<float>(pipe, 3 * 8192 + 64);
                    for (int i = 0; i < 50; ++i) step(all);
                  }) /
         (50 * 128);
}

// clang-format off
TEST(Timeline, RepeatsCostWhatTheTableSays) {
  // Each step waits about 35 cycles for the last one's result, which is 0.27 for each repeat.
  constexpr double kWait = 35.0 / 128;
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { Adds(x, x, 1, 8192); }), 1 + kWait);
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { Exp(x, x, 8192); }), 2 + kWait);
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { const auto h = x.template ReinterpretCast<half>(); Exp(h, h, 16384); }), 4 + kWait);
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { Div(x, x, x[8192], 8192); }), 4 + kWait);
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { Cast(x, x[8192].template ReinterpretCast<half>(), RoundMode::CAST_NONE, 8192); }), 1 + kWait);
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { Add(x, x, x[8192], 8192); }), 2 + kWait);
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { Add(x, x, x[8192 + 64], 8192); }), 1 + kWait);
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { Abs(x, x[8192], 64, 128, {1, 16, 8, 1}); }), 8 + kWait);
  const double by_parts = CyclesPerRepeat([](auto x) { Muls(x, x[8192], -1, 8192), Exp(x, x, 8192), Adds(x, x, 1, 8192), Div(x, x[8192], x, 8192); });
  EXPECT_ABOUT(CyclesPerRepeat([](auto x) { Silu(x, x[8192], 8192); }), by_parts);
}
// clang-format on

// Each tile is 16 KiB, which is copied in and goes through Exp.
nlohmann::json TimeOfTiles(int buffers, int64_t blocks, int tiles, bool shares_input = true) {
  const Gm<float> in(shares_input ? 4096 : blocks * tiles * 4096);
  return TimeOf(blocks, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, buffers, 16384);
    for (int i = 0; i < tiles; ++i) {
      LocalTensor<float> tile = queue.AllocTensor<float>();
      DataCopy(tile, in[shares_input ? 0 : (GetBlockIdx() * tiles + i) * 4096], 4096);
      queue.EnQue(tile);
      tile = queue.DeQue<float>();
      Exp(tile, tile, 4096);
      queue.FreeTensor(tile);
    }
  });
}

TEST(Timeline, OneBufferTakesTurnsAndTwoOverlap) {
  constexpr double kTurn = 190 + 16384 / 126.0 + 2 * 64 + 35;
  const nlohmann::json one = TimeOfTiles(1, 1, 100);
  const nlohmann::json two = TimeOfTiles(2, 1, 100);
  EXPECT_ABOUT(CyclesIn(one.at("us")), 100 * kTurn);
  EXPECT_ABOUT(CyclesIn(two.at("us")), 100 * kTurn / 2);
  EXPECT_ABOUT(CyclesIn(one.at("us_after").at("single-buffer")), CyclesIn(two.at("us")));
  EXPECT_EQ(two.at("us_after").at("single-buffer"), two.at("us"));
}

TEST(Timeline, CoresShareTheChip) {
  const double bytes = 48 * 20 * 16384.0;
  EXPECT_ABOUT(TimeOfTiles(2, 48, 20, false).at("us").get<double>() - kLaunchUs, bytes / 1.18e6);
  EXPECT_ABOUT(TimeOfTiles(2, 48, 20).at("gm_us").get<double>(), bytes / (128 * 24 * kCyclesPerUs));
  const auto work = [] {
    TPipe pipe;
    Duplicate(Scratch<float>(pipe, 32768), 0, 32768);
  };
  EXPECT_EQ(CyclesOf(48, work), CyclesOf(1, work));
  EXPECT_ABOUT(CyclesOf(49, work), 2 * CyclesOf(1, work));
}

TEST(Timeline, ABarrierHoldsTheFasterBlock) {
  const auto kernel = [](bool has_barrier) {
    return [=] {
      TPipe pipe;
      const LocalTensor<float> x = Scratch<float>(pipe, 32768);
      for (int turn = 0; turn < 2; ++turn) {
        for (int i = 0; i < 40 && GetBlockIdx() == turn; ++i) Duplicate(x, 0, 32768);
        if (has_barrier) SyncAll();
      }
    };
  };
  EXPECT_ABOUT(CyclesOf(2, kernel(false)), 40 * (512 + 35));
  EXPECT_ABOUT(CyclesOf(2, kernel(true)), 80 * (512 + 35));
}

template <class T>
double CyclesOfProducts(bool has_hf32) {
  return CyclesOf(kOneCube, [&] {
    const LocalTensor<T> a(TPosition::A2, 0, 128 * 64), b(TPosition::B2, 0, 128 * 64);
    const LocalTensor<float> c(TPosition::CO1, 0, 128 * 128);
    SetHF32Mode(has_hf32);
    for (int i = 0; i < 20; ++i) Mmad(c, a, b, {128, 128, 64});
  });
}

TEST(Timeline, TheCubeTakesAFractalEachCycle) {
  EXPECT_ABOUT(CyclesOfProducts<half>(false), 20 * 8 * 8 * 4);
  EXPECT_ABOUT(CyclesOfProducts<float>(false), 20 * 8 * 8 * 8 * 2);
  EXPECT_ABOUT(CyclesOfProducts<float>(true), 20 * 8 * 8 * 8);
}

TEST(Timeline, IsTheSameOnEveryRun) {
  EXPECT_EQ(TimeOfTiles(1, 60, 3, false), TimeOfTiles(1, 60, 3, false));
}

}  // namespace
}  // namespace foothill::test
