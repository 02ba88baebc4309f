// Copies, selects, gathers and reductions, against results worked out by hand.
#include <cmath>

#include "aicore/on_core.h"

namespace foothill::test {
namespace {

TEST(Copy, StridesAreGapsInBlocks) {
  const Gm<float> in(Counting<float>(64));
  const Gm<float> out(Floats(32, -1));
  OnCore([&] {
    TPipe pipe;
    const auto x = Filled(pipe, Floats(32, -2));
    DataCopy(x, in[1], {2, 1, 2, 1});
    EXPECT_EQ(Front(x[6], 12), (Floats{7, 8, -2, -2, -2, -2, -2, -2, -2, -2, 25, 26}));
    const auto y = Scratch<float>(pipe, 32);
    DataCopy(y, x, 32);
    Order<HardEvent::V_MTE3>();
    DataCopy(out[3], y, {2, 1, 1, 0});
  });
  Floats wanted(32, -1);
  std::iota(&wanted[3], &wanted[11], 1);
  std::iota(&wanted[11], &wanted[19], 25);
  EXPECT_EQ(out.Values(), wanted);
}

TEST(Copy, PaddedRowsStepByWholeBlocks) {
  const Gm<int32_t> in(Counting<int32_t>(9, 1));
  const Gm<int32_t> out(Ints(11, -1));
  OnCore([&] {
    TPipe pipe;
    const auto x = Scratch<int32_t>(pipe, 16);
    DataCopyPad(x, in, DataCopyExtParams{2, 12, 8, 0, 0},
                DataCopyPadExtParams<int32_t>{true, 1, 2, 99});
    EXPECT_EQ(Front(x, 6), (Ints{99, 1, 2, 3, 99, 99}));
    EXPECT_EQ(Front(x[8], 6), (Ints{99, 6, 7, 8, 99, 99}));
    DataCopyPad(out, x, DataCopyParams{2, 16, 0, 4});
  });
  EXPECT_EQ(out.Values(), (Ints{99, 1, 2, 3, -1, 99, 6, 7, 8, -1, -1}));
}

TEST(Copy, AtomicsCombineAllBlocks) {
  const Gm<int32_t> sums(Ints(8, 5));
  const Gm<float> greatest(8);
  OnCores(500, [&] {
    TPipe pipe;
    const auto index = static_cast<int32_t>(GetBlockIdx());
    SetAtomicAdd<int32_t>();
    DataCopy(sums, Filled(pipe, Ints(8, index)), 8);
    SetAtomicMax<float>();
    DataCopy(greatest, Filled(pipe, Floats(8, static_cast<float>(index % 77))), 8);
    SetAtomicNone();
  });
  EXPECT_EQ(sums.Values(), Ints(8, 5 + 499 * 250));
  EXPECT_EQ(greatest.Values(), Floats(8, 76));
}

TEST(Select, ComparisonsGiveOneBitEachLowestFirst) {
  ForEachSimdTarget([] {
    OnCore([] {
      TPipe pipe;
      const auto x = Filled(pipe, Floats{1, 2, 3, NAN, 2, 1, 3, 3, 1, 2});
      const auto bits = Scratch<uint8_t>(pipe, 32);
      const std::pair<CMPMODE, Bytes> cases[] = {
          {CMPMODE::LT, {0x21, 1}}, {CMPMODE::GT, {0xC4, 0}}, {CMPMODE::EQ, {0x12, 2}},
          {CMPMODE::LE, {0x33, 3}}, {CMPMODE::GE, {0xD6, 2}}, {CMPMODE::NE, {0xED, 1}}};
      for (const auto& [mode, wanted] : cases) {
        CompareScalar(bits, x, 2, mode, 10);
        EXPECT_EQ(Front(bits, 2), wanted);
      }
      const auto y = Filled(pipe, Counting<float>(10, 20));
      Select(y, bits, y, -1, SELMODE::VSEL_TENSOR_SCALAR_MODE, 10);
      EXPECT_EQ(Front(y, 10), (Floats{20, -1, 22, 23, -1, 25, 26, 27, 28, -1}));
      Compare(bits, y, x, CMPMODE::LT, 10);
      Select(y, bits, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 10);
      EXPECT_EQ(Front(y, 10), (Floats{20, 2, 22, 23, 2, 25, 26, 27, 28, 2}));
    });
  });
}

TEST(Rearrange, GathersAndBroadcasts) {
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, Counting<float>(128));
    const auto y = Scratch<float>(pipe, 128);
    Gather(y, x, Filled(pipe, std::vector<uint32_t>{8, 0, 400}), 4, 3);
    EXPECT_EQ(Front(y, 3), (Floats{3, 1, 101}));

    uint64_t kept = 0;
    GatherMask(y, x, 2, false, 0, {1, 2, 8, 0}, kept);
    EXPECT_EQ(kept, 64U);
    EXPECT_EQ(Front(y[30], 4), (Floats{61, 63, 65, 67}));
    GatherMask(y, x, Filled(pipe, std::vector<uint32_t>{0b10100110}), true, 7, {1, 1, 8, 0}, kept);
    EXPECT_EQ(Front(y, kept), (Floats{1, 2, 5}));

    Brcb(y, x[8], 1, {});
    EXPECT_EQ(Front(y[6], 4), (Floats{8, 8, 9, 9}));
    const uint32_t whole[] = {2, 3};
    const uint32_t column[] = {2, 1};
    const uint32_t row[] = {1, 3};
    BroadCast<float, 2, 1>(y, x, whole, column);
    EXPECT_EQ(Front(y, 6), (Floats{0, 0, 0, 1, 1, 1}));
    Broadcast<float, 2, 0>(y, x, whole, row);
    EXPECT_EQ(Front(y, 6), (Floats{0, 1, 2, 0, 1, 2}));

    Pad(y, x, {1, 0, 9}, {2, 8, 7});
    EXPECT_EQ(Front(y[6], 4), (Floats{5, 6, 9, 8}));
    UnPad(y, x, {0, 5}, {2, 8});
    EXPECT_EQ(Front(y, 6), (Floats{0, 1, 2, 8, 9, 10}));
  });
}

TEST(Reduce, AtEachScope) {
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, Counting<float>(200));
    const auto y = Scratch<float>(pipe, 64);
    const auto work = Scratch<float>(pipe, 64);
    ReduceSum(y, x, work, 200);
    EXPECT_EQ(y.GetValue(0), 19900);
    EXPECT_EQ(GetAccVal<float>(), 19900);
    WholeReduceSum(y, x, 3, 2, 1, 1, 8);
    EXPECT_EQ(Front(y, 2), (Floats{3, 195}));
    BlockReduceSum(y, x, 1, 64, 1, 1, 8);
    EXPECT_EQ(Front(y, 3), (Floats{28, 92, 156}));
    PairReduceSum(y, x, 1, 64, 1, 1, 8);
    EXPECT_EQ(Front(y, 3), (Floats{1, 5, 9}));

    x.SetValue(70, 500);
    x.SetValue(90, 500);
    ReduceMax(y, x, work, 200, true);
    EXPECT_EQ(y.GetValue(0), 500);
    EXPECT_EQ(y.ReinterpretCast<uint32_t>().GetValue(1), 70U);
    ReduceMin(y, x[8], work, 10, 2, 8, false);
    EXPECT_EQ(y.GetValue(0), 8);
  });
}

// One after another, the sum would stick at 2048.
TEST(Reduce, HalvesAddAsATree) {
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, std::vector<half>(4096, 1));
    ReduceSum(x, x, x, 4096);
    EXPECT_EQ(static_cast<float>(x.GetValue(0)), 4096);
  });
}

}  // namespace
}  // namespace foothill::test
