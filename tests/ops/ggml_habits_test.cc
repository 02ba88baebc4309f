// What llama.cpp's back end does that PyTorch would not.
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_trans_matmul_weight.h"
#include "base/bytes.h"
#include "support/arrays.h"

namespace foothill::test {
namespace {

using Values = std::vector<double>;

TEST(GgmlHabits, AWeightMayHaveTheLabelFractalNz) {
  const Array x = Array::Of(ACL_FLOAT, {1, 2}, {1, 10});
  const Array weight = Array::Of(ACL_FLOAT16, {3, 2}, {1, 2, 3, 4, 5, 6});
  uint64_t size = 0;
  ASSERT_OK(aclnnCalculateMatmulWeightSizeV2(MakeInts({3, 2}).get(), ACL_FLOAT16, &size));
  EXPECT_EQ(size, 6);
  ASSERT_OK(Call(kTransMatmulWeight, {weight.get()}));
  const Dims dims = {2, 3};
  const Dims strides = {1, 2};
  const TensorHandle labelled(
      aclCreateTensor(dims.data(), 2, ACL_FLOAT16, strides.data(), 0, ACL_FORMAT_FRACTAL_NZ,
                      dims.data(), 1, const_cast<uint8_t*>(weight.bytes().data())),
      aclDestroyTensor);
  const Array out(ACL_FLOAT, {1, 3});
  ASSERT_OK(Call(kMm, {x.get(), labelled.get(), out.get(), int64_t{2}}));
  EXPECT_EQ(out.Values(), (Values{21, 43, 65}));
}

TEST(GgmlHabits, OutputsAreLooserThanPyTorchs) {
  const Array x = Array::Of(ACL_FLOAT, {1, 2, 2}, {3, -4, 0, 2});
  const Array step(ACL_FLOAT16, {1, 2, 2});
  ASSERT_OK(Call(kGtScalar, {x.get(), MakeScalar(0.0F, ACL_FLOAT).get(), step.get()}));
  EXPECT_EQ(step.Values(), (Values{1, 0, 0, 1}));
  const Array sum(ACL_FLOAT, {1});
  ASSERT_OK(
      Call(kReduceSum, {x.get(), MakeInts({0, 1, 2}).get(), false, int64_t{ACL_FLOAT}, sum.get()}));
  EXPECT_EQ(sum[0], 1);
  const Array y(ACL_FLOAT, {1, 2, 2});
  const Array rstd(ACL_FLOAT, {1, 2});
  ASSERT_OK(
      Call(kRmsNorm, {x.get(), Array::Of(ACL_FLOAT, {2}, {1, 1}).get(), 2.0, y.get(), rstd.get()}));
  EXPECT_EQ(rstd[1], 0.5);
}

// It would give memory that it has returned to its pool but is still using.
TEST(GgmlHabits, AnOperatorWithTemporariesAsksForNoWorkspace) {
  const Array x(ACL_FLOAT, {4, 5});
  const Array out(ACL_FLOAT, {4});
  uint64_t bytes = 1;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(aclnnMeanGetWorkspaceSize(x.get(), MakeInts({1}).get(), false, ACL_FLOAT,
                                      const_cast<aclTensor*>(out.get()), &bytes, &executor));
  EXPECT_EQ(bytes, 0);
  EXPECT_OK(aclDestroyAclOpExecutor(executor));
}

TEST(GgmlHabits, AnOutputMayBeAnInput) {
  const Array x = Array::Of(ACL_FLOAT, {2, 2}, {1, 2, 3, 4});
  ASSERT_OK(Call(kMm, {x.get(), x.get(), x.get(), int64_t{0}}));
  EXPECT_EQ(x.Values(), (Values{7, 10, 15, 22}));
  const Array ones = Array::Of(ACL_FLOAT, {2}, {1, 1});
  ASSERT_OK(Call(kRotaryPositionEmbedding, {x.get(), ones.get(), ones.get(), int64_t{0}, x.get()}));
  EXPECT_EQ(x.Values(), (Values{-3, 17, -7, 37}));
  ASSERT_OK(Call(kRoll, {x.get(), MakeInts({1}).get(), MakeInts({}).get(), x.get()}));
  EXPECT_EQ(x.Values(), (Values{37, -3, 17, -7}));
  ASSERT_OK(
      Call(kIndexSelect, {x.get(), int64_t{0}, Array::Of(ACL_INT32, {2}, {1, 0}).get(), x.get()}));
  EXPECT_EQ(x.Values(), (Values{17, -7, 37, -3}));
}

TEST(GgmlHabits, OnlyItsCatOfQuantisedBlocksIsExcused) {
  Bytes memory(512, 7);
  const auto cat = [&](aclDataType dtype) {
    const auto part = [&] {
      return MakeTensor(memory.data(), dtype, {1, 1, 2, 32}, {2, 2, 1, 1}).release();
    };
    const std::array<const aclTensor*, 2> parts = {part(), part()};
    const aclTensorList* list = aclCreateTensorList(parts.data(), 2);
    const int status = Call(
        kCat,
        {list, int64_t{3}, MakeTensor(&memory[256], dtype, {1, 1, 2, 64}, {4, 4, 2, 1}).get()});
    aclDestroyTensorList(list);
    return status;
  };
  testing::internal::CaptureStderr();
  EXPECT_OK(cat(ACL_DT_UNDEFINED));
  EXPECT_NE(testing::internal::GetCapturedStderr().find("nothing is written"), std::string::npos);
  EXPECT_EQ(memory, Bytes(512, 7));
  EXPECT_FAILS(cat(ACL_FLOAT16), 161002, "must not overlap");
}

TEST(GgmlHabits, AnOperatorMayRunIntoTheSlackOfAHugePage) {
  constexpr int64_t kPage = 2 << 20;
  uint8_t* memory = nullptr;
  ASSERT_OK(aclrtMalloc(reinterpret_cast<void**>(&memory), 100, ACL_MEM_MALLOC_HUGE_FIRST));
  const auto fill = [&](int64_t start, int64_t count) {
    return Call(kInplaceFillScalar, {MakeTensor(memory + start, ACL_UINT8, {count}).get(),
                                     MakeScalar(9, ACL_INT32).get()});
  };
  EXPECT_OK(fill(0, kPage));
  const Array last(ACL_UINT8, {1});
  EXPECT_OK(Call(kInplaceCopy, {last.get(), MakeTensor(memory + kPage - 1, ACL_UINT8, {1}).get()}));
  EXPECT_EQ(last[0], 9);
  EXPECT_FAILS(fill(0, kPage + 1), 161002, "of an allocation of 100 bytes");
  EXPECT_FAILS(fill(4096, kPage), 161002, "of an allocation of 100 bytes");
  EXPECT_FAILS(aclrtMemset(memory, 101, 0, 101), ACL_ERROR_INVALID_PARAM,
               "of an allocation of 100 bytes");
  EXPECT_EQ(RegionAt(AddressOf(memory)).value_or(Region()).size, 100);
  EXPECT_FALSE(RegionAt(AddressOf(memory + 4096)));
  EXPECT_OK(aclrtFree(memory));
}

}  // namespace
}  // namespace foothill::test
