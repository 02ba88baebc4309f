// The host's side of the library functions, from a tiling function through to the kernel.
#include "aicore/on_core.h"
#include "tiling/tiling_api.h"

namespace foothill::test {
namespace {

BEGIN_TILING_DATA_DEF(NestingOnHost)
TILING_DATA_FIELD_DEF(uint8_t, first)
TILING_DATA_FIELD_DEF_STRUCT(optiling::SoftMaxTiling, softmax)
TILING_DATA_FIELD_DEF_STRUCT(optiling::TCubeTiling, cube)
TILING_DATA_FIELD_DEF_STRUCT(optiling::LayerNormTiling, layer)
TILING_DATA_FIELD_DEF_STRUCT(optiling::RmsNormTiling, rms)
TILING_DATA_FIELD_DEF_STRUCT(optiling::UnPadTiling, unpad)
END_TILING_DATA_DEF

struct NestingInKernel {
  uint8_t first;
  SoftMaxTiling softmax;
  TCubeTiling cube;
  LayerNormTiling layer;
  RmsNormTiling rms;
  UnPadTiling unpad;
};

ge::Shape Sizes(const std::vector<int64_t>& sizes) { return ge::Shape(sizes); }

// Two rows of 8, of which the norms use 4.
TEST(LibraryTiling, NestedStructsReachTheKernel) {
  NestingOnHost host;
  SoftMaxTilingFunc(Sizes({2, 1, 8}), 4, GetSoftMaxMinTmpSize(Sizes({2, 8}), 4, false),
                    host.softmax);
  GetLayerNormNDTilingInfo(Sizes({1, 2, 8, 4}), 256, 4, false, host.layer);
  ASSERT_TRUE(GetRmsNormTilingInfo(Sizes({2, 1, 8}), Sizes({2, 1, 4}), 256, 4, host.rms));
  UnPadTilingFunc(Sizes({2, 8}), 256, 4, host.unpad);
  const Gm<uint8_t> bytes(sizeof(NestingInKernel));
  host.SaveToBuffer(bytes.GetPhyAddr(), bytes.GetSize());
  OnCore([&] {
    GET_TILING_DATA_WITH_STRUCT(NestingInKernel, tiling, bytes.GetPhyAddr());
    TPipe pipe;
    const auto x = Filled(pipe, Floats{1, 5, 1, 5, 9, 9, 9, 9, 4, -4, -4, 4, 9, 9, 9, 9});
    const auto ones = Filled(pipe, Floats(16, 1));
    const auto y = Scratch<float>(pipe, 16);
    const auto means = Scratch<float>(pipe, 8);
    SoftMax(y, ones, tiling.softmax);
    EXPECT_EQ(Front(y, 16), Floats(16, 0.125));
    LayerNorm(y, means, Scratch<float>(pipe, 8), x, ones, ones, 0, tiling.layer);
    EXPECT_EQ(Front(y, 12), (Floats{0, 2, 0, 2, 0, 0, 0, 0, 2, 0, 0, 2}));
    RmsNorm(y, x, ones, 0, tiling.rms);
    EXPECT_EQ(Front(y[8], 4), (Floats{1, -1, -1, 1}));
    UnPad(y, x, {0, 6}, tiling.unpad);
    EXPECT_EQ(Front(y, 4), (Floats{1, 5, 4, -4}));
  });
}

// `foothill op build` must not write them a second time.
TEST(LibraryTiling, ItsStructsAreListedByNameOnly) {
  const isa::TilingField& field = isa::LayoutOf<NestingOnHost>()->fields[1];
  EXPECT_STREQ(field.type, "SoftMaxTiling");
  EXPECT_EQ(field.nested, nullptr);
}

TEST(LibraryTiling, RefusesRaggedRows) {
  RmsNormTiling rms;
  EXPECT_FALSE(GetRmsNormTilingInfo(Sizes({1, 1, 9}), Sizes({1, 1, 9}), 256, 4, rms));
  EXPECT_FALSE(GetRmsNormTilingInfo(Sizes({1, 1, 8}), Sizes({1, 1, 9}), 256, 4, rms));
}

}  // namespace
}  // namespace foothill::test
