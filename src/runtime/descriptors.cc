#include "runtime/descriptors.h"

#include <algorithm>

#include "runtime/guard.h"
#include "runtime/handle_table.h"

namespace foothill {
namespace {

constexpr Api kAclnn = Api::kAclnn;

// Far above what any operator takes; they stop a wild count from being trusted.
constexpr uint64_t kMaxDescribedRank = 1024;
constexpr uint64_t kMaxArraySize = uint64_t{1} << 32;

template <class Handle, class Object>
auto& MakeTable(std::string_view kind) {
  return HandleTable<Handle, const Object>::Make(kind, ACLNN_ERR_PARAM_NULLPTR,
                                                 ACLNN_ERR_PARAM_INVALID);
}

auto& tensors = MakeTable<aclTensor, TensorDescriptor>("aclTensor");
auto& scalars = MakeTable<aclScalar, Scalar>("aclScalar");
auto& int_arrays = MakeTable<aclIntArray, std::vector<int64_t>>("aclIntArray");
auto& float_arrays = MakeTable<aclFloatArray, std::vector<float>>("aclFloatArray");
auto& bool_arrays = MakeTable<aclBoolArray, std::vector<bool>>("aclBoolArray");
auto& tensor_lists = MakeTable<aclTensorList, std::vector<const aclTensor*>>("aclTensorList");
auto& scalar_lists = MakeTable<aclScalarList, std::vector<const aclScalar*>>("aclScalarList");

template <class T>
std::vector<T> CopyOf(const T* values, uint64_t size, std::string_view name) {
  if (size == 0) return {};
  if (size > kMaxArraySize)
    FailInvalid("{} has {} elements; at most {} are allowed", name, size, kMaxArraySize);
  return std::vector<T>(NotNull<kAclnn>(values, name), values + size);
}

std::vector<int64_t> RowMajorStrides(const std::vector<int64_t>& dims) {
  std::vector<int64_t> strides(dims.size());
  uint64_t stride = 1;  // may wrap, for a shape that an operator will refuse
  for (size_t i = dims.size(); i-- > 0; stride *= static_cast<uint64_t>(dims[i])) {
    strides[i] = static_cast<int64_t>(stride);
  }
  return strides;
}

TensorDescriptor Describe(const int64_t* dims, uint64_t rank, aclDataType dtype,
                          const int64_t* strides, int64_t offset, aclFormat format,
                          const int64_t* storage_dims, uint64_t storage_rank, void* storage) {
  if (std::max(rank, storage_rank) > kMaxDescribedRank) {
    FailInvalid("{} dimensions were given; a descriptor holds at most {}",
                std::max(rank, storage_rank), kMaxDescribedRank);
  }
  TensorDescriptor tensor{CopyOf(dims, rank, "viewDims"), {}, {}, offset, dtype, format, storage};
  tensor.strides =
      strides == nullptr ? RowMajorStrides(tensor.dims) : CopyOf(strides, rank, "stride");
  if (storage_dims != nullptr)
    tensor.storage_dims = CopyOf(storage_dims, storage_rank, "storageDims");
  return tensor;
}

template <class Table, class T>
auto CreateArray(const char* function, Table& table, const T* values, uint64_t size) {
  return GuardCreate(function, [&] {
    return table.Add(std::make_shared<const std::vector<T>>(CopyOf(values, size, "value")));
  });
}

template <class Table, class Handle>
aclnnStatus Destroy(const char* function, Table& table, const Handle* handle) {
  return Guard<kAclnn>(function, [&] {
    if (handle != nullptr) table.Remove(handle, "the argument");
  });
}

template <class Table, class Handle, class Members>
aclnnStatus DestroyList(const char* function, Table& lists, const Handle* handle,
                        Members& members) {
  return Guard<kAclnn>(function, [&] {
    if (handle == nullptr) return;
    const auto list = lists.Remove(handle, "the argument");
    for (const auto* member : *list) members.RemoveIfAlive(member);
  });
}

template <class Table, class Handle>
aclnnStatus GetSize(const char* function, Table& table, const Handle* handle, uint64_t* size) {
  return Guard<kAclnn>(function, [&] {
    *NotNull<kAclnn>(size, "size") = table.Get(handle, "the first argument")->size();
  });
}

template <class T>
aclnnStatus GetField(const char* function, const aclTensor* tensor, T TensorDescriptor::*field,
                     T* value) {
  return Guard<kAclnn>(function, [&] {
    *NotNull<kAclnn>(value, "the result's address") = *tensors.Get(tensor, "tensor").*field;
  });
}

aclnnStatus GetArray(const char* function, const aclTensor* tensor,
                     std::vector<int64_t> TensorDescriptor::*field, int64_t** values,
                     uint64_t* size) {
  return Guard<kAclnn>(function, [&] {
    NotNull<kAclnn>(values, "the array's address");
    const auto descriptor = tensors.Get(tensor, "tensor");
    const std::vector<int64_t>& source = *descriptor.*field;
    *NotNull<kAclnn>(size, "the size's address") = source.size();
    *values = new int64_t[source.size()];
    std::ranges::copy(source, *values);
  });
}

}  // namespace

std::shared_ptr<const TensorDescriptor> DescriptorOf(const aclTensor* tensor,
                                                     std::string_view name) {
  return tensors.Get(tensor, name);
}

Scalar ValueOf(const aclScalar* scalar, std::string_view name) {
  return *scalars.Get(scalar, name);
}

std::vector<int64_t> ValuesOf(const aclIntArray* array, std::string_view name) {
  return *int_arrays.Get(array, name);
}
std::vector<float> ValuesOf(const aclFloatArray* array, std::string_view name) {
  return *float_arrays.Get(array, name);
}
std::vector<bool> ValuesOf(const aclBoolArray* array, std::string_view name) {
  return *bool_arrays.Get(array, name);
}
std::vector<const aclTensor*> ValuesOf(const aclTensorList* list, std::string_view name) {
  return *tensor_lists.Get(list, name);
}

}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  return GuardCreate(__func__, [&] {
    return tensors.Add(std::make_shared<const TensorDescriptor>(
        Describe(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims,
                 storageDimsNum, tensorData)));
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorDataAddr) {
  return Guard<kAclnn>(__func__, [&] {
    tensors.Update(tensor, "tensor", [&](TensorDescriptor& changed) {
      changed = Describe(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims,
                         storageDimsNum, tensorDataAddr);
    });
  });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return GuardCreate(__func__, [&] {
    return scalars.Add(
        std::make_shared<const Scalar>(Scalar::Read(NotNull<kAclnn>(value, "value"), dataType)));
  });
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return CreateArray(__func__, int_arrays, value, size);
}
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return CreateArray(__func__, float_arrays, value, size);
}
aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return CreateArray(__func__, bool_arrays, value, size);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return CreateArray(__func__, tensor_lists, value, size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return CreateArray(__func__, scalar_lists, value, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Destroy(__func__, tensors, tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Destroy(__func__, scalars, scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return Destroy(__func__, int_arrays, array);
}
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return Destroy(__func__, float_arrays, array);
}
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return Destroy(__func__, bool_arrays, array);
}
aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return DestroyList(__func__, tensor_lists, array, tensors);
}
aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return DestroyList(__func__, scalar_lists, array, scalars);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return GetArray(__func__, tensor, &TensorDescriptor::dims, viewDims, viewDimsNum);
}
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                               uint64_t* storageDimsNum) {
  return GetArray(__func__, tensor, &TensorDescriptor::storage_dims, storageDims, storageDimsNum);
}
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue,
                              uint64_t* stridesNum) {
  return GetArray(__func__, tensor, &TensorDescriptor::strides, stridesValue, stridesNum);
}
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return GetField(__func__, tensor, &TensorDescriptor::offset, offset);
}
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return GetField(__func__, tensor, &TensorDescriptor::format, format);
}
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return GetField(__func__, tensor, &TensorDescriptor::dtype, dataType);
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return GetSize(__func__, int_arrays, array, size);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return GetSize(__func__, float_arrays, array, size);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return GetSize(__func__, bool_arrays, array, size);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return GetSize(__func__, tensor_lists, tensorList, size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return GetSize(__func__, scalar_lists, scalarList, size);
}
