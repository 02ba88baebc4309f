#include "aclnnop/aclnn_hard_shrink.h"
#include "aclnnop/aclnn_hardshrink.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "runtime/gate.h"

namespace foothill::test {
namespace {

constexpr int kNull = ACLNN_ERR_PARAM_NULLPTR;
constexpr int kInvalid = ACLNN_ERR_PARAM_INVALID;

Dims ArrayFrom(aclnnStatus (*get)(const aclTensor*, int64_t**, uint64_t*),
               const aclTensor* tensor) {
  int64_t* values = nullptr;
  uint64_t size = 0;
  EXPECT_OK(get(tensor, &values, &size));
  const std::unique_ptr<int64_t[]> owner(values);
  return {values, values + size};
}

TEST(Descriptor, TheOlderRecordsKeepAShapeAndABuffer) {
  int64_t dims[] = {2, 3, 5};
  const aclTensorDesc* desc = aclCreateTensorDesc(ACL_FLOAT16, 3, dims, ACL_FORMAT_NCL);
  dims[0] = -1;
  EXPECT_EQ(aclGetTensorDescType(desc), ACL_FLOAT16);
  EXPECT_EQ(aclGetTensorDescFormat(desc), ACL_FORMAT_NCL);
  EXPECT_EQ(aclGetTensorDescNumDims(desc), 3U);
  EXPECT_EQ(aclGetTensorDescElementCount(desc), 30U);
  EXPECT_EQ(aclGetTensorDescSize(desc), 60U);
  EXPECT_EQ(aclGetTensorDescDim(desc, 0), 2);
  int64_t dim = 0;
  EXPECT_OK(aclGetTensorDescDimV2(desc, 2, &dim));
  EXPECT_EQ(dim, 5);
  EXPECT_FAILS(aclGetTensorDescDimV2(desc, 3, &dim), ACL_ERROR_INVALID_PARAM, "index is 3");
  aclDestroyTensorDesc(desc);
  EXPECT_EQ(aclGetTensorDescType(desc), ACL_DT_UNDEFINED);
  EXPECT_EQ(aclCreateTensorDesc(ACL_FLOAT, -1, dims, ACL_FORMAT_ND), nullptr);
  for (const auto& [rank, size] : {std::pair(0, 4U), std::pair(3, 0U)}) {
    desc = aclCreateTensorDesc(ACL_FLOAT, rank, dims, ACL_FORMAT_ND);
    EXPECT_EQ(aclGetTensorDescSize(desc), size);
    aclDestroyTensorDesc(desc);
  }

  aclDataBuffer* buffer = aclCreateDataBuffer(dims, sizeof dims);
  EXPECT_EQ(aclGetDataBufferSize(buffer), 24U);
  EXPECT_OK(aclUpdateDataBuffer(buffer, &dim, 8));
  EXPECT_EQ(aclGetDataBufferAddr(buffer), &dim);
  EXPECT_EQ(aclGetDataBufferSizeV2(buffer), 8U);
  EXPECT_OK(aclDestroyDataBuffer(buffer));
  EXPECT_FAILS(aclDestroyDataBuffer(buffer), ACL_ERROR_INVALID_PARAM, "not a live aclDataBuffer");
}

TEST(Descriptor, ATensorKeepsCopiesOfWhatItWasGiven) {
  const TensorHandle tensor = MakeTensor(nullptr, ACL_FLOAT, {2, 3, 4});
  EXPECT_EQ(ArrayFrom(aclGetViewStrides, tensor.get()), (Dims{12, 4, 1}));
  int64_t numbers[] = {5, 6, 1, 5, 99};
  ASSERT_OK(aclInitTensor(tensor.get(), numbers, 2, ACL_BF16, numbers + 2, 7, ACL_FORMAT_NCL,
                          numbers + 4, 1, nullptr));
  std::fill_n(numbers, 5, -1);
  int64_t offset = 0;
  aclFormat format{};
  aclDataType dtype{};
  EXPECT_OK(aclGetViewOffset(tensor.get(), &offset));
  EXPECT_OK(aclGetFormat(tensor.get(), &format));
  EXPECT_OK(aclGetDataType(tensor.get(), &dtype));
  EXPECT_EQ(std::tuple(offset, format, dtype), std::tuple(7, ACL_FORMAT_NCL, ACL_BF16));
  EXPECT_EQ(ArrayFrom(aclGetViewShape, tensor.get()), (Dims{5, 6}));
  EXPECT_EQ(ArrayFrom(aclGetViewStrides, tensor.get()), (Dims{1, 5}));
  EXPECT_EQ(ArrayFrom(aclGetStorageShape, tensor.get()), (Dims{99}));
}

TEST(Descriptor, CreationFailsWithNull) {
  const int64_t one = 1;
  EXPECT_EQ(aclCreateTensor(nullptr, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr),
            nullptr);
  EXPECT_EQ(
      aclCreateTensor(&one, UINT64_MAX, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr),
      nullptr);
  EXPECT_EQ(aclCreateIntArray(&one, uint64_t{1} << 61), nullptr);
  EXPECT_EQ(aclCreateScalar(nullptr, ACL_FLOAT), nullptr);
  EXPECT_EQ(aclCreateIntArray(nullptr, 1), nullptr);
  EXPECT_STREQ(aclGetRecentErrMsg(), "aclCreateIntArray: value is null");
}

template <class Handle>
void ExpectSizeThenDestroy(Handle* handle, aclnnStatus (*get_size)(const Handle*, uint64_t*),
                           aclnnStatus (*destroy)(const Handle*)) {
  uint64_t size = 0;
  EXPECT_OK(get_size(handle, &size));
  EXPECT_EQ(size, 3U);
  EXPECT_OK(destroy(handle));
  EXPECT_FAILS(destroy(handle), kInvalid, "not a live");
  EXPECT_FAILS(get_size(handle, &size), kInvalid, "not a live");
  EXPECT_OK(destroy(nullptr));
}

TEST(Descriptor, ArraysKnowTheirSizeAndListsDestroyTheirMembers) {
  const int64_t ints[3] = {};
  float floats[3] = {};
  const bool bools[3] = {};
  const aclTensor* tensors[3] = {MakeTensor(nullptr, ACL_FLOAT, {1}).release()};
  const aclScalar* scalars[3] = {aclCreateScalar(floats, ACL_FLOAT)};
  ExpectSizeThenDestroy(aclCreateIntArray(ints, 3), aclGetIntArraySize, aclDestroyIntArray);
  ExpectSizeThenDestroy(aclCreateFloatArray(floats, 3), aclGetFloatArraySize, aclDestroyFloatArray);
  ExpectSizeThenDestroy(aclCreateBoolArray(bools, 3), aclGetBoolArraySize, aclDestroyBoolArray);
  ExpectSizeThenDestroy(aclCreateTensorList(tensors, 3), aclGetTensorListSize,
                        aclDestroyTensorList);
  ExpectSizeThenDestroy(aclCreateScalarList(scalars, 3), aclGetScalarListSize,
                        aclDestroyScalarList);
  EXPECT_FAILS(aclDestroyTensor(tensors[0]), kInvalid, "not a live aclTensor");
  EXPECT_FAILS(aclDestroyScalar(scalars[0]), kInvalid, "not a live aclScalar");
}

TEST(Executor, ALaunchConsumesItButARefusedOneDoesNot) {
  const DeviceBytes x(ShrinkInput(8));
  const TensorHandle tensor = MakeTensor(x.data(), ACL_FLOAT, {8});
  uint64_t bytes = 1;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(aclnnHardShrinkGetWorkspaceSize(tensor.get(), 0.5, tensor.get(), &bytes, &executor));
  EXPECT_EQ(bytes, 0U);
  EXPECT_FAILS(aclnnSigmoid(nullptr, 0, executor, nullptr), kInvalid, "belongs to aclnnHardShrink");
  EXPECT_OK(aclnnHardShrink(nullptr, 0, executor, nullptr));
  EXPECT_FAILS(aclnnHardShrink(nullptr, 0, executor, nullptr), kInvalid, "not a live executor");
  EXPECT_FAILS(aclnnHardShrink(nullptr, 0, nullptr, nullptr), kNull, "executor is null");
  EXPECT_OK(aclrtSynchronizeStream(nullptr));
  EXPECT_EQ(x.Download(), ShrinkOutput(8));
}

TEST(Executor, ARepeatableOneTakesNewAddressesForEachLaunch) {
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(aclnnHardshrinkGetWorkspaceSize(
      MakeTensor(nullptr, ACL_FLOAT, {6}, {}, 2).get(), MakeScalar(0.5F, ACL_FLOAT).get(),
      MakeTensor(nullptr, ACL_FLOAT, {6}).get(), &bytes, &executor));
  ASSERT_OK(aclSetAclOpExecutorRepeatable(executor));
  EXPECT_FAILS(aclnnHardshrink(nullptr, 0, executor, nullptr), kNull,
               "self has a null data address");

  const OwnStream stream;
  const DeviceBytes inputs[] = {DeviceBytes(Repeated(0.1F, 3, 8)),
                                DeviceBytes(Repeated(4, 0.2F, 8))};
  const DeviceBytes outputs[] = {DeviceBytes(24), DeviceBytes(24)};
  Gate gate(stream.get());
  EXPECT_OK(AclSetTensorAddr(executor, 0, nullptr, inputs[0].data()));
  EXPECT_OK(aclSetTensorAddr(executor, 1, nullptr, outputs[0].data()));
  EXPECT_OK(aclnnHardshrink(nullptr, 0, executor, stream.get()));
  EXPECT_OK(aclSetInputTensorAddr(executor, 0, nullptr, inputs[1].data()));
  EXPECT_OK(aclSetOutputTensorAddr(executor, 0, nullptr, outputs[1].data()));
  EXPECT_OK(aclnnHardshrink(nullptr, 0, executor, stream.get()));

  EXPECT_OK(aclSetOutputTensorAddr(executor, 0, nullptr, outputs[1].data() + 4));
  EXPECT_FAILS(aclnnHardshrink(nullptr, 0, executor, stream.get()), kInvalid,
               "out covers bytes 4 to 28");
  EXPECT_FAILS(aclSetTensorAddr(executor, 2, nullptr, nullptr), kInvalid, "index is 2");
  EXPECT_FAILS(aclSetDynamicTensorAddr(executor, 0, 0, nullptr, nullptr), kInvalid,
               "no tensor list");
  EXPECT_OK(aclDestroyAclOpExecutor(executor));
  EXPECT_FAILS(aclDestroyAclOpExecutor(executor), kInvalid, "not a live executor");
  gate.Open();
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_EQ(outputs[0].Download(), Repeated(0, 3, 6));
  EXPECT_EQ(outputs[1].Download(), Repeated(4, 0, 6));
}

}  // namespace
}  // namespace foothill::test
