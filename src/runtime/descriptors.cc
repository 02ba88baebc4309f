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
  return HandleSlots<Handle, Object>::Make(kind, ACLNN_ERR_PARAM_NULLPTR, ACLNN_ERR_PARAM_INVALID);
}

auto& tensors = MakeTable<aclTensor, TensorDescriptor>("aclTensor");
auto& scalars = MakeTable<aclScalar, Scalar>("aclScalar");
auto& int_arrays = MakeTable<aclIntArray, std::vector<int64_t>>("aclIntArray");
auto& float_arrays = MakeTable<aclFloatArray, std::vector<float>>("aclFloatArray");
auto& bool_arrays = MakeTable<aclBoolArray, std::vector<bool>>("aclBoolArray");
auto& tensor_lists = MakeTable<aclTensorList, std::vector<const aclTensor*>>("aclTensorList");
auto& scalar_lists = MakeTable<aclScalarList, std::vector<const aclScalar*>>("aclScalarList");

template <class List, class T>
void CopyInto(List& list, const T* values, uint64_t size, std::string_view name) {
  if (size == 0) return;
  if (size > kMaxArraySize)
    FailInvalid("{} has {} elements; at most {} are allowed", name, size, kMaxArraySize);
  NotNull<kAclnn>(values, name);
  list.assign(values, values + size);
}

void SetRowMajorStrides(TensorDescriptor& tensor) {
  tensor.strides.assign(tensor.dims.begin(), tensor.dims.end());
  uint64_t stride = 1;  // which may wrap, for a shape that an operator will refuse
  for (size_t i = tensor.dims.size(); i-- > 0; stride *= static_cast<uint64_t>(tensor.dims[i]))
    tensor.strides[i] = static_cast<int64_t>(stride);
}

// `tensor` is a default descriptor.
void Describe(TensorDescriptor& tensor, const int64_t* dims, uint64_t rank, aclDataType dtype,
              const int64_t* strides, int64_t offset, aclFormat format, const int64_t* storage_dims,
              uint64_t storage_rank, void* storage) {
  if (std::max(rank, storage_rank) > kMaxDescribedRank) {
    FailInvalid("{} dimensions were given; a descriptor holds at most {}",
                std::max(rank, storage_rank), kMaxDescribedRank);
  }
  CopyInto(tensor.dims, dims, rank, "viewDims");
  if (strides == nullptr) {
    SetRowMajorStrides(tensor);
  } else {
    CopyInto(tensor.strides, strides, rank, "stride");
  }
  if (storage_dims != nullptr)
    CopyInto(tensor.storage_dims, storage_dims, storage_rank, "storageDims");
  tensor.offset = offset;
  tensor.dtype = dtype;
  tensor.format = format;
  tensor.storage = storage;
}

// These two are the guards of the C functions here, all of which need the tables' lock.
template <class Body>
aclnnStatus Locked(std::string_view function, const Body& body) {
  return Guard<kAclnn>(function, [&] {
    const std::lock_guard lock(locks::handles);
    body();
  });
}

template <class Table, class Fill>
auto Create(std::string_view function, Table& table, const Fill& fill) {
  return GuardCreate(function, [&] {
    const std::lock_guard lock(locks::handles);
    return table.Add(fill);
  });
}

template <class Table, class T>
auto CreateArray(std::string_view function, Table& table, const T* values, uint64_t size) {
  return Create(function, table,
                [&](std::vector<T>& array) { CopyInto(array, values, size, "value"); });
}

template <class Table, class Handle>
aclnnStatus Destroy(std::string_view function, Table& table, const Handle* handle) {
  if (handle == nullptr) return ACL_SUCCESS;
  return Locked(function, [&] {
    table.Get(handle, "the argument");
    table.Remove(handle);
  });
}

template <class Table, class Handle, class Members>
aclnnStatus DestroyList(std::string_view function, Table& lists, const Handle* handle,
                        Members& members) {
  if (handle == nullptr) return ACL_SUCCESS;
  return Locked(function, [&] {
    for (const auto* member : lists.Get(handle, "the argument")) {
      if (members.Find(member) != nullptr) members.Remove(member);
    }
    lists.Remove(handle);
  });
}

template <class Table, class Handle>
aclnnStatus GetSize(const char* function, Table& table, const Handle* handle, uint64_t* size) {
  return Locked(function, [&] {
    *NotNull<kAclnn>(size, "size") = table.Get(handle, "the first argument").size();
  });
}

template <class T>
aclnnStatus GetField(const char* function, const aclTensor* tensor, T TensorDescriptor::*field,
                     T* value) {
  return Locked(function, [&] {
    *NotNull<kAclnn>(value, "the result's address") = tensors.Get(tensor, "tensor").*field;
  });
}

aclnnStatus GetArray(const char* function, const aclTensor* tensor,
                     TensorDescriptor::Numbers TensorDescriptor::*field, int64_t** values,
                     uint64_t* size) {
  return Locked(function, [&] {
    NotNull<kAclnn>(values, "the array's address");
    const TensorDescriptor::Numbers& source = tensors.Get(tensor, "tensor").*field;
    *NotNull<kAclnn>(size, "the size's address") = source.size();
    *values = new int64_t[source.size()];
    std::ranges::copy(source, *values);
  });
}

}  // namespace

void SetLength(const aclTensor* tensor, size_t dim, int64_t length) {
  const std::lock_guard lock(locks::handles);
  if (tensors.Find(tensor) != nullptr) tensors.Get(tensor, "out").dims[dim] = length;
}

TensorDescriptor& Descriptors::Get(const aclTensor* tensor, std::string_view name) const {
  return tensors.Get(tensor, name);
}
const Scalar& Descriptors::Get(const aclScalar* scalar, std::string_view name) const {
  return scalars.Get(scalar, name);
}
const std::vector<int64_t>& Descriptors::Get(const aclIntArray* array,
                                             std::string_view name) const {
  return int_arrays.Get(array, name);
}
const std::vector<float>& Descriptors::Get(const aclFloatArray* array,
                                           std::string_view name) const {
  return float_arrays.Get(array, name);
}
const std::vector<bool>& Descriptors::Get(const aclBoolArray* array, std::string_view name) const {
  return bool_arrays.Get(array, name);
}
const std::vector<const aclTensor*>& Descriptors::Get(const aclTensorList* list,
                                                      std::string_view name) const {
  return tensor_lists.Get(list, name);
}
const std::vector<const aclScalar*>& Descriptors::Get(const aclScalarList* list,
                                                      std::string_view name) const {
  return scalar_lists.Get(list, name);
}

aclnnStatus DestroyListAlone(const aclTensorList* list) {
  return Destroy("aclDestroyTensorList", tensor_lists, list);
}

}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  return Create(__func__, tensors, [&](TensorDescriptor& tensor) {
    Describe(tensor, viewDims, viewDimsNum, dataType, stride, offset, format, storageDims,
             storageDimsNum, tensorData);
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorDataAddr) {
  return Locked(__func__, [&] {
    TensorDescriptor& changed = tensors.Get(tensor, "tensor");
    TensorDescriptor described;
    Describe(described, viewDims, viewDimsNum, dataType, stride, offset, format, storageDims,
             storageDimsNum, tensorDataAddr);
    changed = std::move(described);
  });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return Create(__func__, scalars, [&](Scalar& scalar) {
    scalar = Scalar::Read(NotNull<kAclnn>(value, "value"), dataType);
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
