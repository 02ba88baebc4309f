// Plans of several steps, through the C functions that are generated for the rows of ops/sample.
#include <random>

#include "aclnnop/aclnn_sample_careless.h"
#include "aclnnop/aclnn_sample_cat.h"
#include "aclnnop/aclnn_sample_echo.h"
#include "aclnnop/aclnn_sample_foreach_neg.h"
#include "aclnnop/aclnn_sample_polynomial.h"
#include "plan/engine.h"
#include "plan/two_phases.h"

namespace foothill::test {
namespace {

using ListHandle = std::unique_ptr<aclTensorList, aclnnStatus (*)(const aclTensorList*)>;
using ScalarListHandle = std::unique_ptr<aclScalarList, aclnnStatus (*)(const aclScalarList*)>;

// A list owns its members.
ListHandle ListOf(std::initializer_list<std::span<const float>> members) {
  std::vector<const aclTensor*> tensors;
  for (const std::span<const float> member : members)
    tensors.push_back(MakeTensor(member.data(), ACL_FLOAT, {std::ssize(member)}).release());
  return {aclCreateTensorList(tensors.data(), tensors.size()), aclDestroyTensorList};
}

ScalarListHandle RootsOf(const Floats& values) {
  std::vector<const aclScalar*> scalars;
  for (const float value : values) scalars.push_back(MakeScalar(value, ACL_FLOAT).release());
  return {aclCreateScalarList(scalars.data(), scalars.size()), aclDestroyScalarList};
}

TEST(Rows, TakeEveryKindOfValueInAnyOrder) {
  const int64_t integers[] = {-7, int64_t{1} << 40};
  const float floats[] = {0.5F};
  const bool flags[] = {true, false};
  aclIntArray* int_array = aclCreateIntArray(integers, 2);
  aclFloatArray* float_array = aclCreateFloatArray(floats, 1);
  aclBoolArray* bool_array = aclCreateBoolArray(flags, 2);
  std::vector<double> out(9);
  const auto echo = [&](const aclIntArray* first, const aclFloatArray* second) {
    Planned call;
    const int status = aclnnSampleEchoGetWorkspaceSize(
        MakeTensor(out.data(), ACL_DOUBLE, {9}).get(), first, second, bool_array, -3, 0.1, "four",
        ACL_BF16, &call.bytes, &call.executor);
    return status != 0 ? status : call.Run(aclnnSampleEcho);
  };
  ASSERT_OK(echo(int_array, float_array));
  EXPECT_EQ(out, (std::vector<double>{-7, 0x1p40, 0.5, 1, 0, -3, 0.1, 4, 27}));
  ASSERT_OK(echo(int_array, nullptr));
  EXPECT_EQ(out, (std::vector<double>{-7, 0x1p40, 1, 0, -3, 0.1, 4, 27, 0}));
  EXPECT_FAILS(echo(nullptr, nullptr), 161001, "aclnnSampleEcho: integers is null");
  aclDestroyFloatArray(float_array);
  EXPECT_FAILS(echo(int_array, float_array), 161002, "floats is not a live aclFloatArray");
  aclDestroyIntArray(int_array);
  aclDestroyBoolArray(bool_array);
}

TEST(Rows, OptionalInputsAndOutputs) {
  const Floats x = {0, 1.5, 4};
  const Floats bias = {10, 20, 30};
  Floats out(3);
  std::vector<int32_t> whole(3);
  const auto run = [&](const aclTensor* added, aclTensor* truncated) {
    Planned call;
    const int status = aclnnSamplePolynomialGetWorkspaceSize(
        TensorOf(x).get(), added, RootsOf({1, 2}).get(), TensorOf(out).get(), truncated,
        &call.bytes, &call.executor);
    return status != 0 ? status : call.Run(aclnnSamplePolynomial);
  };
  ASSERT_OK(run(nullptr, nullptr));
  EXPECT_EQ(out, (Floats{2, -0.25, 6}));
  ASSERT_OK(run(TensorOf(bias).get(), MakeTensor(whole.data(), ACL_INT32, {3}).get()));
  EXPECT_EQ(out, (Floats{12, 19.75, 36}));
  EXPECT_EQ(whole, (std::vector<int32_t>{12, 19, 36}));
  EXPECT_FAILS(run(nullptr, TensorOf(bias).get()), 161002,
               "truncated has dtype fp32; it must be int32");
  EXPECT_FAILS(run(nullptr, MakeTensor(whole.data(), ACL_INT32, {2}).get()), 161002,
               "truncated has shape (2); it must be (3)");
}

TEST(Rows, AnOutputThatInferOverlooksIsRefused) {
  const Floats x(4);
  Planned call;
  EXPECT_FAILS(aclnnSampleCarelessGetWorkspaceSize(TensorOf(x).get(), TensorOf(x).get(),
                                                   &call.bytes, &call.executor),
               ACLNN_ERR_INNER, "0 of its 1 outputs");
}

TEST(Plans, ALongChainNeedsRoomForOnlyThreeTemporaries) {
  const Floats x(1024, 1);
  Floats out(1024);
  Floats roots(40, 0);
  roots.back() = -2;
  Planned call;
  ASSERT_OK(aclnnSamplePolynomialGetWorkspaceSize(TensorOf(x).get(), nullptr, RootsOf(roots).get(),
                                                  TensorOf(out).get(), nullptr, &call.bytes,
                                                  &call.executor));
  EXPECT_EQ(call.bytes, 3 * 4096);
  ASSERT_OK(call.Run(aclnnSamplePolynomial));
  EXPECT_EQ(out, Floats(1024, 3));
}

// An Ascend C kernel may write the whole of a tensor's last data block.
TEST(Plans, TheWorkspaceCoversATemporarysPadding) {
  Plan plan(EngineOf(EngineKind::kNative));
  const Tensor small = plan.Temporary(ACL_FLOAT, Dims{3});
  plan.Copy(small, small);
  plan.Finish();
  EXPECT_EQ(plan.workspace_bytes(), 64);
}

TEST(Plans, TemporariesThatAreNeededTogetherNeverShareAByte) {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    Plan plan(EngineOf(EngineKind::kNative));
    std::vector<Tensor> tensors(12);
    for (Tensor& tensor : tensors)
      tensor = plan.Temporary(ACL_INT8, Dims{static_cast<int64_t>(1 + random() % 500)});
    std::vector<std::pair<int, int>> lives(tensors.size(), {INT_MAX, -1});
    for (int step = 0; step < 20; ++step) {
      const size_t used = random() % tensors.size();
      plan.Copy(tensors[used], tensors[used]);
      lives[used] = {std::min(lives[used].first, step), step};
    }
    plan.Finish();
    Bytes workspace(plan.workspace_bytes());
    for (size_t a = 0; a < tensors.size(); ++a) {
      if (lives[a].second < 0) continue;
      const std::span<uint8_t> first = plan.RoomOf(a, workspace.data());
      ASSERT_LE(first.data() + first.size(), workspace.data() + workspace.size());
      for (size_t b = 0; b < a; ++b) {
        if (lives[a].second < lives[b].first || lives[b].second < lives[a].first) continue;
        const std::span<uint8_t> second = plan.RoomOf(b, workspace.data());
        ASSERT_TRUE(first.data() + first.size() <= second.data() ||
                    second.data() + second.size() <= first.data());
      }
    }
  }
}

TEST(Plans, AStepSeesAnInputAsItWasBeforeTheCall) {
  Floats both = {1, 2, 3, 4};
  Planned call;
  ASSERT_OK(aclnnSampleCatGetWorkspaceSize(
      ListOf({std::span(both).last(2), std::span(both).first(2)}).get(), TensorOf(both).get(),
      &call.bytes, &call.executor));
  ASSERT_OK(call.Run(aclnnSampleCat));
  EXPECT_EQ(both, (Floats{3, 4, 1, 2}));
}

TEST(Plans, NewAddressesReachEveryStepOfARepeatedPlan) {
  const Floats first = {1, 2};
  const Floats second = {3};
  Floats other = {9};
  Floats out(3);
  Floats other_out(3);
  Planned call;
  const ListHandle list = ListOf({first, second});
  ASSERT_OK(
      aclnnSampleCatGetWorkspaceSize(list.get(), TensorOf(out).get(), &call.bytes, &call.executor));
  ASSERT_OK(aclSetAclOpExecutorRepeatable(call.executor));
  ASSERT_OK(call.Run(aclnnSampleCat));
  ASSERT_OK(aclSetDynamicTensorAddr(call.executor, 0, 1, list.get(), other.data()));
  ASSERT_OK(aclSetOutputTensorAddr(call.executor, 0, nullptr, other_out.data()));
  ASSERT_OK(call.Run(aclnnSampleCat));
  EXPECT_EQ(out, (Floats{1, 2, 3}));
  EXPECT_EQ(other_out, (Floats{1, 2, 9}));
  EXPECT_FAILS(aclSetDynamicTensorAddr(call.executor, 0, 2, list.get(), other.data()), 161002,
               "no tensor 2");
  EXPECT_OK(aclDestroyAclOpExecutor(call.executor));
}

TEST(Plans, TheInPlaceFormOfAListMovesAsOne) {
  Floats first = {1, 2};
  Floats second = {3};
  Floats other = {9};
  Planned call;
  const ListHandle list = ListOf({first, second});
  ASSERT_OK(aclnnInplaceSampleForeachNegGetWorkspaceSize(list.get(), &call.bytes, &call.executor));
  ASSERT_OK(aclSetDynamicTensorAddr(call.executor, 0, 1, list.get(), other.data()));
  ASSERT_OK(call.Run(aclnnInplaceSampleForeachNeg));
  EXPECT_EQ((Floats{first[0], first[1], second[0], other[0]}), (Floats{-1, -2, 3, -9}));
}

TEST(Plans, AMessageNamesTheMemberOfAList) {
  const Floats values(2);
  const std::vector<const aclTensor*> members = {
      TensorOf(values).release(), MakeTensor(values.data(), ACL_INT32, {2}).release()};
  const ListHandle list(aclCreateTensorList(members.data(), 2), aclDestroyTensorList);
  Planned call;
  EXPECT_FAILS(aclnnSampleCatGetWorkspaceSize(list.get(), TensorOf(values).get(), &call.bytes,
                                              &call.executor),
               161002, "tensors[1] has dtype int32; it must be fp32, like tensors[0]");
}

}  // namespace
}  // namespace foothill::test
