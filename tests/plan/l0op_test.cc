// First phases as users write them by hand, over the kernels that the library has.
#include <cmath>

#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "aclnn_kernels/reshape.h"
#include "aclnn_kernels/transpose.h"
#include "opdev/make_op_executor.h"
#include "plan/two_phases.h"

OP_TYPE_REGISTER(SwishV2);
OP_TYPE_REGISTER(NeverBuilt);

namespace foothill::test {
namespace {

using ::l0op::Transpose;

using Steps = std::function<const aclTensor*(const aclTensor* self, aclOpExecutor* executor)>;

aclnnStatus FirstPhaseOfMine(const aclTensor* self, aclTensor* out, const Steps& steps,
                             Planned& call) {
  L2_DFX_PHASE_1(aclnnMine, DFX_IN(self), DFX_OUT(out));
  auto executor = CREATE_EXECUTOR();
  OP_CHECK_NULL(self, return ACLNN_ERR_PARAM_NULLPTR);
  OP_CHECK_MAX_DIM(self, 2, return ACLNN_ERR_PARAM_INVALID);
  const aclTensor* result = steps(self, executor.get());
  CHECK_RET(result != nullptr, ACLNN_ERR_INNER_NULLPTR);
  CHECK_RET(l0op::ViewCopy(result, out, executor.get()) != nullptr, ACLNN_ERR_INNER_NULLPTR);
  call.bytes = executor->GetWorkspaceSize();
  executor.ReleaseTo(&call.executor);
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnMine(void* workspace, uint64_t bytes, aclOpExecutor* executor,
                      aclrtStream stream) {
  return CommonOpExecutorRun(workspace, bytes, executor, stream);
}

int CallMine(const TensorHandle& self, const TensorHandle& out, const Steps& steps) {
  Planned call;
  const int status = FirstPhaseOfMine(self.get(), out.get(), steps, call);
  return status != 0 ? status : call.Run(aclnnMine);
}

const aclTensor* Unchanged(const aclTensor* self, aclOpExecutor* /*executor*/) { return self; }

// With a scale of 0, Swish halves its input exactly.
const aclTensor* Halved(const aclTensor* self, aclOpExecutor* executor) {
  const aclTensor* x = l0op::Contiguous(self, executor);
  const aclTensor* y = executor->AllocTensor(x->GetDataType(), ge::FORMAT_ND, ge::FORMAT_ND);
  EXPECT_OK(INFER_SHAPE(SwishV2, OP_INPUT(x), OP_OUTPUT(y), OP_ATTR(0.0F)));
  EXPECT_OK(ADD_TO_LAUNCHER_LIST_AICORE(SwishV2, OP_INPUT(x), OP_OUTPUT(y), OP_ATTR(0.0F)));
  return y;
}

TEST(HandWritten, ViewsGoThroughAKernelAndBack) {
  const Floats x = {2, 4, 6, 8, 10, 12};
  Floats out(12, -1);
  ASSERT_OK(CallMine(MakeTensor(x.data(), ACL_FLOAT, {3, 2}, {1, 3}),
                     MakeTensor(out.data(), ACL_FLOAT, {3, 2}, {4, 2}, 1), Halved));
  EXPECT_EQ(out, (Floats{-1, 1, -1, 4, -1, 2, -1, 5, -1, 3, -1, 6}));
}

TEST(HandWritten, CastReshapeAndTranspose) {
  const Floats x = {1.5, 2, 3, 4, 5, -6.5};
  std::vector<int32_t> out(6);
  ASSERT_OK(CallMine(TensorOf(x), MakeTensor(out.data(), ACL_INT32, {3, 2}),
                     [](const aclTensor* self, aclOpExecutor* executor) {
                       const int64_t order[] = {1, 0};
                       const aclTensor* rows = l0op::Reshape(self, op::Shape{2, -1}, executor);
                       return l0op::Cast(
                           Transpose(rows, executor->AllocIntArray(order, 2), executor),
                           ge::DT_INT32, executor);
                     }));
  EXPECT_EQ(out, (std::vector<int32_t>{1, 4, 2, 5, 3, -6}));
}

TEST(HandWritten, AConstantOutlivesItsSource) {
  Floats out(2);
  ASSERT_OK(CallMine(
      TensorOf(out), TensorOf(out), [](const aclTensor* /*self*/, aclOpExecutor* executor) {
        const Dims values = {14, -2};
        return Halved(
            executor->ConvertToTensor(executor->AllocIntArray(values.data(), 2), ge::DT_FLOAT),
            executor);
      }));
  EXPECT_EQ(out, (Floats{7, -1}));
}

TEST(HandWritten, ATensorMayBeCopiedOntoItself) {
  Floats x = {1, 2};
  const TensorHandle both = TensorOf(x);
  ASSERT_OK(CallMine(both, both, Unchanged));
  ASSERT_OK(CallMine(both, both, Halved));
  EXPECT_EQ(x, (Floats{0.5, 1}));
}

TEST(HandWritten, RunsAgainAtNewAddresses) {
  const Floats x = {2, 0, 4};
  Floats other = {6, 0, 8};
  Floats out(2);
  Floats other_out(2);
  Planned call;
  ASSERT_OK(FirstPhaseOfMine(MakeTensor(x.data(), ACL_FLOAT, {2}, {2}).get(), TensorOf(out).get(),
                             Halved, call));
  ASSERT_OK(aclSetAclOpExecutorRepeatable(call.executor));
  ASSERT_OK(call.Run(aclnnMine));
  ASSERT_OK(aclSetInputTensorAddr(call.executor, 0, nullptr, other.data()));
  ASSERT_OK(aclSetTensorAddr(call.executor, 1, nullptr, other_out.data()));
  ASSERT_OK(call.Run(aclnnMine));
  EXPECT_EQ(out, (Floats{1, 2}));
  EXPECT_EQ(other_out, (Floats{3, 4}));
  EXPECT_OK(aclDestroyAclOpExecutor(call.executor));
  EXPECT_FAILS(call.Run(aclnnMine), 161002, "aclnnMine: executor is not a live");
}

TEST(HandWritten, ADeadHandleIsAnErrorAndNoCrash) {
  const Floats x(2);
  const aclTensor* dead = TensorOf(x).get();
  Planned call;
  EXPECT_FAILS(FirstPhaseOfMine(dead, TensorOf(x).get(), Unchanged, call), 161002,
               "aclnnMine: self is not a live aclTensor");
  EXPECT_EQ(dead->GetDataType(), ge::DT_UNDEFINED);
  const aclTensor* of_the_executor = nullptr;
  ASSERT_OK(CallMine(TensorOf(x), TensorOf(x), [&](const aclTensor* self, aclOpExecutor* executor) {
    return of_the_executor = Halved(self, executor);
  }));
  EXPECT_FAILS(FirstPhaseOfMine(of_the_executor, TensorOf(x).get(), Unchanged, call), 161002,
               "not a live");
}

TEST(HandWritten, AFailureNamesItsCause) {
  const Floats x(8);
  EXPECT_FAILS(CallMine({nullptr, aclDestroyTensor}, TensorOf(x), Unchanged), 161001,
               "aclnnMine: self is null");
  EXPECT_FAILS(CallMine(MakeTensor(x.data(), ACL_FLOAT, {2, 2, 2}), TensorOf(x), Unchanged), 161002,
               "self has 3 dimensions; it must have at most 2");
  EXPECT_FAILS(CallMine(MakeTensor(x.data(), ACL_INT32, {8}), TensorOf(x), Unchanged),
               ACLNN_ERR_INNER_NULLPTR, "call l0op::Cast first");
  EXPECT_FAILS(CallMine(TensorOf(x), TensorOf(x),
                        [](const aclTensor* self, aclOpExecutor* executor) {
                          return l0op::Reshape(self, op::Shape{3, -1}, executor);
                        }),
               ACLNN_ERR_INNER_NULLPTR, "cannot become (3, -1)");
}

TEST(HandWritten, AResultThatNoStepWroteIsRefused) {
  const Floats x(8);
  EXPECT_FAILS(CallMine(TensorOf(x), TensorOf(x),
                        [](const aclTensor* self, aclOpExecutor* executor) {
                          return executor->AllocTensor(self->GetViewShape(), ge::DT_FLOAT);
                        }),
               ACLNN_ERR_INNER_NULLPTR, "no step has written it");
}

// An absent input keeps its place in the count, as in a generated function.
TEST(HandWritten, AListIsFoundAfterAnAbsentInput) {
  const Floats first = {1};
  const Floats second = {2};
  Floats other = {9};
  Floats out(1);
  const aclTensor* members[] = {TensorOf(first).release(), TensorOf(second).release()};
  aclTensorList* lists[] = {aclCreateTensorList(&members[0], 1),
                            aclCreateTensorList(&members[1], 1)};
  Planned call;
  const auto first_phase = [&](const aclTensor* absent, const aclTensor* result) {
    L2_DFX_PHASE_1(aclnnMine, DFX_IN(absent, lists[0], lists[1]), DFX_OUT(result));
    UniqueExecutor executor("aclnnMine");
    l0op::ViewCopy((*lists[0])[0], result, executor.get());
    executor.ReleaseTo(&call.executor);
    return ACLNN_SUCCESS;
  };
  ASSERT_OK(first_phase(nullptr, TensorOf(out).get()));
  ASSERT_OK(aclSetDynamicTensorAddr(call.executor, 1, 0, lists[0], other.data()));
  ASSERT_OK(call.Run(aclnnMine));
  EXPECT_EQ(out, other);
  for (const aclTensorList* list : lists) aclDestroyTensorList(list);
}

TEST(HandWritten, AFailureThatWasOverlookedStopsTheLaunch) {
  const Floats x(8);
  const std::pair<Steps, const char*> careless[] = {
      {[](const aclTensor* self, aclOpExecutor* executor) {
         ADD_TO_LAUNCHER_LIST_AICORE(NeverBuilt, OP_INPUT(self), OP_OUTPUT(self));
         return self;
       },
       "not among those that foothill op build put"},
      {[](const aclTensor* self, aclOpExecutor* executor) {
         ADD_TO_LAUNCHER_LIST_AICORE(SwishV2, OP_INPUT(self, self), OP_OUTPUT(self));
         return self;
       },
       "OP_INPUT has 2 values, but the definition has 1"},
      {[](const aclTensor* self, aclOpExecutor* executor) {
         ADD_TO_LAUNCHER_LIST_AICORE(SwishV2, OP_INPUT(self), OP_OUTPUT(self), OP_ATTR("text"));
         return self;
       },
       "scale"}};
  for (const auto& [steps, words] : careless) {
    Planned call;
    ASSERT_OK(FirstPhaseOfMine(TensorOf(x).get(), TensorOf(x).get(), steps, call));
    EXPECT_FAILS(call.Run(aclnnMine), 161002, words);
    EXPECT_OK(aclDestroyAclOpExecutor(call.executor));
  }
}

}  // namespace
}  // namespace foothill::test
