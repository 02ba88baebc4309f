// Copies, selects, gathers and reductions, against plain loops and worked examples.
#include <cmath>
#include <random>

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

TEST(Copy, WithNoPaddingARowsFirstElementFillsItsBlock) {
  const Gm<int32_t> in(Ints{-5, -6, -7, -1, -2, -3});
  OnCore([&] {
    TPipe pipe;
    for (const bool has_value : {false, true}) {
      const auto x = Filled(pipe, Ints(17, 9));
      DataCopyPad(x, in, DataCopyExtParams{2, 12, 0, 0, 0}, {has_value, 0, 0, 44});
      EXPECT_EQ(Front(x, 17),
                (Ints{-5, -6, -7, -5, -5, -5, -5, -5, -1, -2, -3, -1, -1, -1, -1, -1, 9}));
    }
  });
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
  const Changed product = OnThe950();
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

// Each repeat's, or each block's, active lanes go through a plain loop.
TEST(Reduce, MasksAndStridesAddressAsDocumented) {
  std::mt19937 random(5);
  Floats values(1024);
  for (float& value : values) value = static_cast<float>(random() % 2000);
  for (int round = 0; round < 12; ++round) {
    const int lanes = 8 * (1 + static_cast<int>(random() % 8));
    const int block_stride = 1 + round % 2;
    const int repeat_stride = 8 + round;
    const auto expect = [&](const LocalTensor<float>& got, int width, int pitch, auto fold) {
      for (int repeat = 0; repeat < 3; ++repeat) {
        const auto at = [&](int lane) {
          return values[8 * (repeat * repeat_stride + lane / 8 * block_stride) + lane % 8];
        };
        for (int first = 0; first < lanes; first += width) {
          float wanted = at(first);
          for (int lane = first + 1; lane < std::min(first + width, lanes); ++lane)
            wanted = fold(wanted, at(lane));
          ASSERT_EQ(got.GetValue(repeat * pitch + first / width), wanted) << "round " << round;
        }
      }
    };
    OnCore([&] {
      TPipe pipe;
      const auto x = Filled(pipe, values);
      const auto y = Scratch<float>(pipe, 256);
      RepeatReduceSum(y, x, 3, lanes, 0, block_stride, 2, repeat_stride);
      expect(y, 64, 2, std::plus());
      WholeReduceMax(y, x, lanes, 3, 1, block_stride, repeat_stride);
      expect(y, 64, 2, std::ranges::max);
      WholeReduceMin(y, x, lanes, 3, 1, block_stride, repeat_stride, ReduceOrder::ORDER_ONLY_VALUE);
      expect(y, 64, 1, std::ranges::min);
      BlockReduceMax(y, x, 3, lanes, 2, block_stride, repeat_stride);
      expect(y, 8, 16, std::ranges::max);
      BlockReduceMin(y, x, 3, lanes, 1, block_stride, repeat_stride);
      expect(y, 8, 8, std::ranges::min);
      PairReduceSum(y, x, 3, lanes, 1, block_stride, repeat_stride);
      expect(y, 2, 32, std::plus());
    });
  }
}

TEST(Reduce, TheLatestExtremeIsRemembered) {
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, Counting<float>(192));
    x.SetValue(70, 500);
    WholeReduceMax(Scratch<float>(pipe, 8), x, 64, 3, 1, 1, 8);
    float value = 0;
    float index = 0;
    GetReduceMaxMinCount(value, index);
    EXPECT_EQ(value, 500);
    EXPECT_EQ(isa::BitsOf(index), 70U);
  });
}

TEST(Select, OperatorsAndTheRegister) {
  const Changed product = OnThe950();
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, Floats{1, 2, 3, NAN, 2, 1, 3, 3});
    const auto y = Filled(pipe, Floats(8, 2));
    const auto z = Scratch<float>(pipe, 8);
    const auto bits = Scratch<uint8_t>(pipe, 32);
    Bytes got;
    const auto take = [&] { got.push_back(bits.GetValue(0)); };
    bits = x<y, take(), bits = x> y, take(), bits = x == y, take();
    bits = x <= y, take(), bits = x >= y, take(), bits = x != y, take();
    Compare(x, y, CMPMODE::GT, 8, {});
    GetCmpMask(bits), take();
    EXPECT_EQ(got, (Bytes{0x21, 0xC4, 0x12, 0x33, 0xD6, 0xED, 0xC4}));

    const Floats greater = {2, 2, 3, 2, 2, 2, 3, 3};
    Select<float, SELMODE::VSEL_CMPMASK_SPR>(z, x, y, 1, {});
    EXPECT_EQ(Front(z, 8), greater);
    SetCmpMask(Filled(pipe, Floats(8, -1)));
    Select(z, bits, x, 1, {});
    EXPECT_EQ(Front(z, 8), (Floats{-1, -1, 3, -1, -1, -1, 3, 3}));
    SetCmpMask(Filled(pipe, std::vector<uint64_t>{bits.GetPhyAddr(), 0}));
    Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(z, x, y, 1, {});
    EXPECT_EQ(Front(z, 8), greater);
  });
}

TEST(Rearrange, ScattersAndBlockGathersFollowTheirOffsets) {
  std::vector<uint32_t> order = Counting<uint32_t>(128);
  std::shuffle(order.begin(), order.end(), std::mt19937(9));
  OnCore([&] {
    TPipe pipe;
    const auto x = Filled(pipe, Counting<int32_t>(1024));
    const auto y = Filled(pipe, Ints(256, -1));
    const auto offsets = Filled(pipe, order);
    ShiftLeft(offsets, offsets, 2, 128);
    Ints wanted(256, -1);
    for (int i = 0; i < 128; ++i) wanted[8 + order[i]] = i;
    Scatter(y, x, offsets, 32, 128);
    EXPECT_EQ(Front(y, 256), wanted);
    for (int i = 0; i < 128; ++i) {
      if (i % 64 < 10) wanted[order[i]] = i / 64 * 72 + i % 64;
    }
    Scatter(y, x, offsets, 0, 10, 2, 9);
    EXPECT_EQ(Front(y, 256), wanted);
    ShiftLeft(offsets, offsets, 3, 128);
    for (int i = 0; i < 128; ++i)
      wanted[i / 8 * 16 + i % 8] = static_cast<int>(8 * order[i / 8]) + i % 8;
    Gatherb(y, x, offsets, 2, {2, 16});
    EXPECT_EQ(Front(y, 256), wanted);
  });
}

TEST(Rearrange, TransposesSwapAxes) {
  OnCore([] {
    TPipe pipe;
    const auto x = Filled(pipe, Counting<int16_t>(256));
    const auto y = Scratch<int16_t>(pipe, 256);
    const auto work = Scratch<uint8_t>(pipe, 256);
    Transpose(y, x, work, {2, 3, 4, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
    for (int i = 0; i < 192; ++i) ASSERT_EQ(y.GetValue(i), i / 96 * 96 + i % 3 * 32 + i % 96 / 3);
    Transpose(y, y, work, {2, 3, 4, 8, TransposeType::TRANSPOSE_NHWC2NCHW});
    EXPECT_EQ(Front(y, 192), Counting<int16_t>(192));
    Transpose(x, x);
    for (int i = 0; i < 256; ++i) ASSERT_EQ(x.GetValue(i), i % 16 * 16 + i / 16);
  });
}

// Sixteen rows of two blocks become their columns, a block's worth in each repeat.
template <class T>
void ExpectBlocksTransposed() {
  constexpr int kWidth = 32 / sizeof(T);
  TPipe pipe;
  const auto x = Filled(pipe, Counting<T>(32 * kWidth));
  const auto y = Scratch<T>(pipe, 32 * kWidth);
  uint64_t to[16];
  uint64_t from[16];
  for (int i = 0; i < 16; ++i)
    to[i] = y.GetPhyAddr(i * kWidth), from[i] = x.GetPhyAddr(2 * i * kWidth);
  TransDataTo5HD<T>(to, from, {false, false, 2, 16, 1});
  for (int i = 0; i < 32 * kWidth; ++i) ASSERT_EQ(y.GetValue(i), i % 16 * 2 * kWidth + i / 16);
}

TEST(Rearrange, ListsOfBlocksTranspose) {
  OnCore(ExpectBlocksTransposed<int16_t>);
  OnCore(ExpectBlocksTransposed<int32_t>);
  OnCore([] {
    TPipe pipe;
    Bytes rows(512);
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = i % 32 < 16 ? 0 : i / 32 * 16 + i % 16;
    const auto x = Filled(pipe, rows);
    const auto y = Filled(pipe, Bytes(544, 7));
    const auto lists = Scratch<uint64_t>(pipe, 32);
    for (int i = 0; i < 16; ++i)
      lists.SetValue(i, y.GetPhyAddr(32 * i)), lists.SetValue(16 + i, x.GetPhyAddr(32 * i));
    TransDataTo5HD<uint8_t>(lists, lists[16], {false, true, 1, 1, 0});
    for (int i = 0; i < 512; ++i)
      ASSERT_EQ(y.GetValue(32 + i), i % 32 < 16 ? i % 16 * 16 + i / 32 : 7);
  });
}

TEST(Buffers, TagsQueuesInPlaceAndTheStack) {
  OnCore([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 0> queue;
    pipe.InitBuffer(queue, 2, 64);
    LocalTensor<float> tensor;
    for (const int tag : {5, 6})
      queue.AllocTensor(tensor), tensor.SetUserTag(tag), queue.EnQue(tensor);
    for (const int tag : {5, 6}) EXPECT_EQ((queue.DeQue(tensor), tensor.GetUserTag()), tag);
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 32);
    buffer.AllocTensor<float>().SetValue(0, 3);
    EXPECT_EQ(buffer.DeQue<float>().GetValue(0), 3);
    EXPECT_TRUE((PopStackBuffer<float, TPosition::LCM>(tensor)));
    EXPECT_EQ(tensor.GetLength(), 196608U - 160);
    const int64_t before = GetSystemCycle();
    Duplicate(tensor, 0, tensor.GetSize());
    EXPECT_EQ(GetSystemCycle(), before + 2);
    EXPECT_EQ(buffer.Get<float>().GetValue(0), 3);
  });
}

TEST(Copy, FillsAndTheLeast) {
  const Gm<int32_t> gm(Ints(8, 5));
  OnCore([&] {
    TPipe pipe;
    Fill(gm, 7, 9);
    InitGlobalMemory(gm, 5, 1);
    InitOutput(gm[1], 2);
    SetAtomicMin<int32_t>();
    DataCopy(gm, Filled(pipe, Counting<int32_t>(8, 2)), 8);
  });
  EXPECT_EQ(gm.Values(), (Ints{1, 0, 0, 1, 1, 7, 8, 5}));
}

}  // namespace
}  // namespace foothill::test
