// The strided kernel's indexing, on the host; and its results on the device, beside the CPU's.
#include "engines/cuda/host/map.h"

#include <cmath>

#include "accuracy/trial.h"
#include "base/bytes.h"
#include "ops/direct.h"
#include "plan/engine.h"
#include "simd/targets.h"
#include "support/calls.h"

namespace foothill::test {
namespace {

TensorView ViewAt(uintptr_t address, aclDataType dtype, const Dims& dims, const Dims& strides) {
  TensorView view{LoadAs<uint8_t*>(&address), 0, dtype, SizeOf(dtype), dims.size()};
  std::ranges::copy(dims, view.dims.begin());
  std::ranges::copy(strides, view.strides.begin());
  return view;
}

int ItemElements(const TensorView& input, const TensorView& out) {
  return gpu::LayOut({&input, 1}, out).item_elements;
}

TEST(GpuIndexing, PacketsAreUsedExactlyWhereEveryAccessIsAligned) {
  const TensorView out = ViewAt(4096, ACL_BF16, {5, 100}, {104, 1});
  EXPECT_EQ(ItemElements(out, out), 8);
  EXPECT_EQ(ItemElements(ViewAt(4098, ACL_BF16, {5, 100}, {1, 0}), out), 8);
  EXPECT_EQ(ItemElements(ViewAt(4096, ACL_BF16, {5, 100}, {0, 1}), out), 8);
  EXPECT_EQ(ItemElements(ViewAt(4096, ACL_FLOAT, {5, 100}, {100, 1}), out), 4);
  EXPECT_EQ(ItemElements(ViewAt(4104, ACL_BF16, {5, 100}, {104, 1}), out), 1);
  EXPECT_EQ(ItemElements(ViewAt(4096, ACL_BF16, {5, 100}, {100, 1}), out), 1);
  EXPECT_EQ(ItemElements(ViewAt(4096, ACL_BF16, {5, 100}, {208, 2}), out), 1);
}

TEST(GpuIndexing, OnlyWholePacketsOfEveryOperandAreDense) {
  const TensorView out = ViewAt(4096, ACL_BF16, {5, 100}, {100, 1});
  const auto dense_items = [&](const TensorView& input) {
    return gpu::LayOut({&input, 1}, out).dense_items;
  };
  EXPECT_EQ(dense_items(out), 62);
  EXPECT_EQ(dense_items(ViewAt(4098, ACL_BF16, {5, 100}, {100, 1})), 0);
  EXPECT_EQ(dense_items(ViewAt(4096, ACL_BF16, {5, 100}, {0, 0})), 0);
  EXPECT_EQ(dense_items(ViewAt(4096, ACL_FLOAT, {5, 100}, {100, 1})), 0);
}

TEST(GpuIndexing, ItemsAndOffsetsGoPast32Bits) {
  constexpr int64_t kRow = (int64_t{1} << 35) + 3;
  constexpr int64_t kRowItems = (int64_t{1} << 33) + 1;
  const TensorView out = ViewAt(4096, ACL_FLOAT, {7, 5, kRow}, {6 * (kRow + 1), kRow + 1, 1});
  const TensorView input = ViewAt(4096, ACL_FLOAT, {7, 5, kRow}, {-(int64_t{1} << 40), 0, 1});
  const gpu::MapLayout layout = gpu::LayOut({&input, 1}, out);
  ASSERT_EQ(layout.items, 35 * kRowItems);
  for (const int64_t plane : {0, 3, 6}) {
    for (const int64_t row : {0, 4}) {
      for (const int64_t item : {int64_t{0}, (int64_t{1} << 32) + 9, kRowItems - 1}) {
        const auto found = gpu::LocateItem<2>(layout, (plane * 5 + row) * kRowItems + item);
        EXPECT_EQ(found.offset[0], 4 * ((plane * 6 + row) * (kRow + 1) + 4 * item));
        EXPECT_EQ(found.offset[1], 4 * (-(plane << 40) + 4 * item));
        EXPECT_EQ(found.elements, item == kRowItems - 1 ? 3 : 4);
      }
    }
  }
}

TEST(GpuMap, RowsThatAreMoreThan4GibApart) {
  constexpr int64_t kStride = (int64_t{1} << 30) + 64;
  size_t free = 0;
  size_t total = 0;
  ASSERT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  if (free < size_t{5} << 30 || FOOTHILL_TEST_THINNING != 1) GTEST_SKIP() << "it needs 5 GiB";
  const DeviceBytes storage(4 * (kStride + 64));
  const Bytes row = ElementsOf(ACL_FLOAT, {1, 2, 3, 4, 5, 6, 7, 8, 9});
  for (const int64_t at : {int64_t{0}, 4 * kStride})
    ASSERT_OK(aclrtMemcpy(storage.data() + at, 36, row.data(), 36, ACL_MEMCPY_HOST_TO_DEVICE));
  ASSERT_OK(Call(kInplaceNeg, {MakeTensor(storage.data(), ACL_FLOAT, {2, 9}, {kStride, 1}).get(),
                               MakeTensor(storage.data(), ACL_FLOAT, {2, 9}, {kStride, 1}).get()}));
  Bytes far(36);
  ASSERT_OK(
      aclrtMemcpy(far.data(), 36, storage.data() + 4 * kStride, 36, ACL_MEMCPY_DEVICE_TO_HOST));
  EXPECT_EQ(far, ElementsOf(ACL_FLOAT, {-1, -2, -3, -4, -5, -6, -7, -8, -9}));
}

// The source is misaligned, so each byte is an item, and there are more than one launch takes.
TEST(GpuMap, MoreItemsThanOneLaunch) {
  if (FOOTHILL_TEST_THINNING != 1) GTEST_SKIP() << "it is too slow in this build";
  constexpr int64_t kCount = (int64_t{1} << 25) + 1000;
  Bytes input(1 + kCount);
  for (size_t i = 0; i < input.size(); i += 997) input[i] = static_cast<uint8_t>(1 + i % 251);
  const DeviceBytes source(input);
  const DeviceBytes target(Bytes(kCount, 0xFF));
  ASSERT_OK(Call(kInplaceCopy, {MakeTensor(target.data(), ACL_INT8, {kCount}).get(),
                                MakeTensor(source.data() + 1, ACL_INT8, {kCount}).get()}));
  EXPECT_TRUE(SameBytes(target.Download(), Bytes(input.begin() + 1, input.end())));
}

// In bytes, so that some elements are misaligned, and most packets.
TEST(GpuMap, EveryLengthAtEveryAlignmentLeavesItsNeighboursAlone) {
  for (const aclDataType dtype : kFloatDtypes) {
    const auto size = static_cast<size_t>(SizeOf(dtype));
    const Activation silu{&kSilu, {}};
    const Bytes input = NormalElements(dtype, 40, 60);
    const Bytes expected = silu.Map(dtype, input);
    for (size_t count = 1; count <= 40; count += count < 18 ? 1 : 11) {
      for (size_t shift = 0; shift <= 16; shift += shift < 4 ? 1 : 4) {
        Bytes before(256, 0xCD);
        Bytes after = before;
        std::copy_n(input.begin(), count * size, &before[shift]);
        std::copy_n(expected.begin(), count * size, &after[shift]);
        const DeviceBytes storage(before);
        const TensorHandle tensor =
            MakeTensor(storage.data() + shift, dtype, {static_cast<int64_t>(count)});
        ASSERT_OK(silu.Call(tensor, tensor));
        ASSERT_TRUE(SameBytes(storage.Download(), after)) << count << " at " << shift;
      }
    }
  }
}

// The rows are packets with a tail, and `other` is repeated along them or across them.
TEST(GpuMap, BroadcastsAndCastsOfEveryDtypeInPaddedRows) {
  for (const aclDataType from : kNumberDtypes) {
    for (const aclDataType to : kNumberDtypes) {
      for (const Dims& strides : {Dims{48, 1}, Dims{1, 0}, Dims{0, 1}}) {
        const Bytes input = RandomBytes(size_t{3} * 48 * 8, 1);
        Bytes expected(input.size(), 0xCD);
        const DeviceBytes source(input);
        const DeviceBytes target(expected);
        ASSERT_OK(Call(kInplaceCopy, {MakeTensor(target.data(), to, {3, 37}, {48, 1}).get(),
                                      MakeTensor(source.data(), from, {3, 37}, strides).get()}));
        direct::Run(
            Arguments(kInplaceCopy, ViewAt(AddressOf(expected.data()), to, {3, 37}, {48, 1}),
                      ViewAt(AddressOf(input.data()), from, {3, 37}, strides)),
            EngineKind::kNative);
        Bytes actual = target.Download();
        for (size_t at = 0; at < actual.size(); at += aclDataTypeSize(to)) {
          if (std::isnan(LoadExactly(&actual[at], to)) &&
              std::isnan(LoadExactly(&expected[at], to)))
            std::copy_n(&expected[at], SizeOf(to), &actual[at]);
        }
        ASSERT_TRUE(SameBytes(actual, expected)) << NameOf(from) << " to " << NameOf(to);
      }
    }
  }
}

TEST(GpuMap, SwiGluGradMayOverwriteItsInput) {
  const Bytes x = NormalElements(ACL_FLOAT, 6 * 32, 2);
  const DeviceBytes gradient(NormalElements(ACL_FLOAT, 6 * 16, 2, 2));
  const DeviceBytes self(x);
  const DeviceBytes apart(x.size());
  for (const DeviceBytes* out : {&apart, &self}) {
    ASSERT_OK(Call(kSwiGluGrad, {MakeTensor(gradient.data(), ACL_FLOAT, {6, 16}).get(),
                                 MakeTensor(self.data(), ACL_FLOAT, {6, 32}).get(), int64_t{-1},
                                 MakeTensor(out->data(), ACL_FLOAT, {6, 32}).get()}));
  }
  EXPECT_TRUE(SameBytes(self.Download(), apart.Download()));
}

TEST(GpuMap, AnOperatorWithNoCudaKernelRunsOnTheHost) {
  const DeviceBytes x(ElementsOf(ACL_FLOAT, {1, 2, 3, 4}));
  const DeviceBytes out(ElementsOf(ACL_FLOAT, std::vector<float>(8, 9)));
  const TensorHandle matrix = MakeTensor(x.data(), ACL_FLOAT, {2, 2});
  ASSERT_OK(Launch(kNeg, {matrix.get(), matrix.get()}));
  ASSERT_OK(Call(kMm, {matrix.get(), MakeTensor(x.data(), ACL_FLOAT, {2, 2}, {1, 2}).get(),
                       MakeTensor(out.data(), ACL_FLOAT, {2, 2}, {4, 2}).get(), int64_t{0}}));
  EXPECT_TRUE(SameBytes(out.Download(), ElementsOf(ACL_FLOAT, {5, 9, 11, 9, 11, 9, 25, 9})));
  EXPECT_FALSE(CurrentEngine().HasKernelsFor(kMm));
}

// These are made of the kernels of other operators.
TEST(GpuMap, AnOperatorOfSeveralStepsStaysOnTheGpu) {
  const DeviceBytes x(ElementsOf(ACL_FLOAT, {1, 2, 3, 4}));
  const TensorHandle matrix = MakeTensor(x.data(), ACL_FLOAT, {2, 2});
  ASSERT_OK(Launch(kAddcdiv, {matrix.get(), matrix.get(), matrix.get(),
                              MakeScalar(2, ACL_INT32).get(), matrix.get()}));
  ASSERT_OK(Call(kTril, {matrix.get(), int64_t{0}, matrix.get()}));
  EXPECT_TRUE(SameBytes(x.Download(), ElementsOf(ACL_FLOAT, {3, 0, 5, 6})));
}

void ExpectTheCpusBits(const Operator& op, aclDataType dtype) {
  accuracy::Trial trial(accuracy::UsualCase(op, dtype, {3, 1002}), 1);
  // Half of each input is any bits at all.
  for (uint32_t i = 0; i < op.parameters.size(); ++i) {
    if (!op.parameters[i].IsTensor() || op.parameters[i].IsWritten()) continue;
    const TensorView& input = trial.arguments().Tensor(i);
    std::ranges::copy(RandomBytes(static_cast<size_t>(input.Bytes() / 2), i), input.data());
  }
  const auto written = std::ranges::find_if(op.parameters, &Parameter::IsWritten);
  const TensorView& out = trial.arguments().Tensor(written - op.parameters.begin());
  const auto result_on = [&](EngineKind engine) {
    EXPECT_TRUE(trial.Run(engine).has_passed);
    Bytes bytes(out.data(), out.data() + out.Bytes());
    for (size_t at = 0; at < bytes.size(); at += aclDataTypeSize(out.dtype)) {
      if (std::isnan(LoadElement(&bytes[at], out.dtype))) StoreElement(NAN, &bytes[at], out.dtype);
    }
    return bytes;
  };
  EXPECT_TRUE(SameBytes(result_on(EngineKind::kCuda), result_on(EngineKind::kNative)));
}

TEST(GpuMap, EveryOperatorGivesTheBitsOfACpuWithFusedMultiplyAdd) {
  const std::string target = SimdTargetName(CurrentSimdTarget());
  if (!target.starts_with("AVX") && !target.starts_with("NEON"))
    GTEST_SKIP() << "this CPU has no fused multiply-add";
  for (const Operator* op : ElementwiseOperators()) {
    if (!op->runs_on_gpu) continue;
    for (const aclDataType dtype : kFloatDtypes) {
      SCOPED_TRACE(std::string(op->name) + " in " + NameOf(dtype));
      ExpectTheCpusBits(*op, dtype);
    }
  }
}

}  // namespace
}  // namespace foothill::test
