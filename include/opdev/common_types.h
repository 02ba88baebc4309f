// The descriptors as hand-written aclnn functions see them: classes with member functions.
//
// A handle is a number, not an address. So these classes have no data, and each member passes
// `this` to the library, which recognises a dead handle.
#pragma once

#include <algorithm>
#include <string>

#include "opdev/library.h"
#include "opdev/op_log.h"

namespace op {

using DataType = ge::DataType;
using Format = ge::Format;
using Shape = gert::Shape;

template <class T, size_t kUsualSize = 8>
using FVector = std::vector<T>;
using Strides = FVector<int64_t>;

}  // namespace op

struct aclTensor {
  aclTensor() = delete;
  aclTensor(const aclTensor&) = delete;

  const op::Shape& GetViewShape() const { return Facts().view_shape; }
  const op::Shape& GetStorageShape() const { return Facts().storage_shape; }
  const op::Shape& GetOriginalShape() const { return Facts().storage_shape; }
  const op::Strides& GetViewStrides() const { return Facts().strides; }
  int64_t GetViewOffset() const { return Facts().offset; }
  op::DataType GetDataType() const { return Facts().dtype; }
  int64_t Size() const { return GetViewShape().GetShapeSize(); }
  int64_t Numel() const { return Size(); }
  bool IsEmpty() const { return Size() == 0; }

  // A format is only a label: every tensor reaches a kernel in row-major order.
  op::Format GetViewFormat() const { return Facts().view_format; }
  op::Format GetStorageFormat() const { return Facts().storage_format; }
  op::Format GetOriginalFormat() const { return Facts().original_format; }
  void SetViewFormat(op::Format format) const { Facts().view_format = format; }
  void SetStorageFormat(op::Format format) const { Facts().storage_format = format; }
  void SetOriginalFormat(op::Format format) const { Facts().original_format = format; }

 private:
  foothill::isa::op_api::TensorFacts& Facts() const { return foothill::isa::op_api::FactsOf(this); }
};

struct aclScalar {
  aclScalar() = delete;
  aclScalar(const aclScalar&) = delete;

  op::DataType GetDataType() const { return foothill::isa::op_api::FactsOf(this).dtype; }
  const void* GetData() const { return foothill::isa::op_api::FactsOf(this).bytes; }
  float ToFloat() const { return static_cast<float>(Value()); }
  double ToDouble() const { return static_cast<double>(Value()); }
  int32_t ToInt32() const { return static_cast<int32_t>(ToInt64()); }
  int64_t ToInt64() const { return static_cast<int64_t>(Value()); }
  bool ToBool() const { return Value() != 0; }

 private:
  long double Value() const { return foothill::isa::op_api::FactsOf(this).value; }
};

// This has a namespace of its own, or a call with an array would find the functions of op_api.
namespace foothill::isa::op_arrays {

template <class Handle, class T>
struct Array {
  Array() = delete;
  Array(const Array&) = delete;

  uint64_t Size() const { return op_api::ElementsOf(static_cast<const Handle*>(this)).size; }
  const T* GetData() const { return op_api::ElementsOf(static_cast<const Handle*>(this)).data; }
  T operator[](uint64_t index) const { return index < Size() ? GetData()[index] : T(); }
};

}  // namespace foothill::isa::op_arrays

struct aclIntArray : foothill::isa::op_arrays::Array<aclIntArray, int64_t> {};
struct aclFloatArray : foothill::isa::op_arrays::Array<aclFloatArray, float> {};
struct aclTensorList : foothill::isa::op_arrays::Array<aclTensorList, const aclTensor*> {};
struct aclScalarList : foothill::isa::op_arrays::Array<aclScalarList, const aclScalar*> {};

struct aclBoolArray {
  aclBoolArray() = delete;
  aclBoolArray(const aclBoolArray&) = delete;

  uint64_t Size() const { return foothill::isa::op_api::ElementsOf(this).size(); }
  bool operator[](uint64_t index) const {
    const std::vector<bool> values = foothill::isa::op_api::ElementsOf(this);
    return index < values.size() && values[index];
  }
};

namespace op {

// What ToString returns.
struct Text {
  const char* GetString() const { return text.c_str(); }

  std::string text;
};

inline Text ToString(DataType dtype) { return {foothill::isa::FactsOfDtype(dtype).name}; }
inline Text ToString(Format format) { return {"format " + std::to_string(format)}; }

inline Text ToString(const Shape& shape) {
  std::string text;
  for (size_t i = 0; i < shape.GetDimNum(); ++i)
    text += (i == 0 ? "" : ", ") + std::to_string(shape[i]);
  return {'[' + text + ']'};
}

template <class Dtypes, class = decltype(std::declval<Dtypes>().begin())>
Text ToString(const Dtypes& dtypes) {
  std::string text;
  for (const DataType dtype : dtypes) text += (text.empty() ? "" : ", ") + ToString(dtype).text;
  return {'[' + text + ']'};
}

}  // namespace op
