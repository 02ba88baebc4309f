// The executor as a hand-written first phase fills it.
#pragma once

#include <utility>

#include "opdev/op_arg_def.h"

// Like the descriptors, it has no data. What it makes is valid until it is released.
struct aclOpExecutor {
  aclOpExecutor() = delete;
  aclOpExecutor(const aclOpExecutor&) = delete;

  // Returns a tensor in the workspace.
  aclTensor* AllocTensor(const op::Shape& shape, op::DataType dtype,
                         op::Format format = op::Format::FORMAT_ND) {
    return foothill::isa::op_api::NewTensor(this, shape, dtype, format);
  }

  // INFER_SHAPE gives this one its shape.
  aclTensor* AllocTensor(op::DataType dtype, op::Format format, op::Format /*original_format*/) {
    return AllocTensor(op::Shape(), dtype, format);
  }

  aclIntArray* AllocIntArray(const int64_t* values, uint64_t size) {
    return foothill::isa::op_api::NewIntArray(this, values, size);
  }

  aclTensorList* AllocTensorList(const aclTensor* const* tensors, uint64_t size) {
    return foothill::isa::op_api::NewTensorList(this, tensors, size);
  }

  aclScalar* AllocScalar(float value) { return AllocScalar(&value, ge::DT_FLOAT); }
  aclScalar* AllocScalar(double value) { return AllocScalar(&value, ge::DT_DOUBLE); }
  aclScalar* AllocScalar(int32_t value) { return AllocScalar(&value, ge::DT_INT32); }
  aclScalar* AllocScalar(int64_t value) { return AllocScalar(&value, ge::DT_INT64); }
  aclScalar* AllocScalar(bool value) { return AllocScalar(&value, ge::DT_BOOL); }
  aclScalar* AllocScalar(const void* value, op::DataType dtype) {
    return foothill::isa::op_api::NewScalar(this, value, dtype);
  }

  // Each returns a constant tensor of one dimension, whose values a tiling function can read.
  template <class T>
  const aclTensor* ConvertToTensor(const T* values, uint64_t size, op::DataType dtype) {
    return foothill::isa::op_api::NewConstant(this, {values, values + size}, dtype);
  }
  const aclTensor* ConvertToTensor(const aclIntArray* array, op::DataType dtype) {
    return array == nullptr ? nullptr : ConvertToTensor(array->GetData(), array->Size(), dtype);
  }
  const aclTensor* ConvertToTensor(const aclFloatArray* array, op::DataType dtype) {
    return array == nullptr ? nullptr : ConvertToTensor(array->GetData(), array->Size(), dtype);
  }
  const aclTensor* ConvertToTensor(const aclScalar* scalar, op::DataType dtype) {
    if (scalar == nullptr) return nullptr;
    const long double value = foothill::isa::op_api::FactsOf(scalar).value;
    return ConvertToTensor(&value, 1, dtype);
  }

  uint64_t GetWorkspaceSize() const { return foothill::isa::op_api::WorkspaceBytes(this); }
};

class UniqueExecutor {
 public:
  explicit UniqueExecutor(const char* function)
      : executor_(foothill::isa::op_api::NewExecutor(function)) {}
  UniqueExecutor(UniqueExecutor&& other) noexcept
      : executor_(std::exchange(other.executor_, nullptr)) {}
  UniqueExecutor& operator=(UniqueExecutor&&) = delete;
  ~UniqueExecutor() { foothill::isa::op_api::Discard(executor_); }

  aclOpExecutor* get() const { return executor_; }
  aclOpExecutor* operator->() const { return executor_; }

  // If a step failed and nobody looked, the second phase returns that failure.
  void ReleaseTo(aclOpExecutor** executor) {
    *executor = foothill::isa::op_api::Release(std::exchange(executor_, nullptr));
  }

 private:
  aclOpExecutor* executor_;
};

inline aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize,
                                       aclOpExecutor* executor, aclrtStream stream,
                                       const char* function = __builtin_FUNCTION()) {
  return foothill::isa::op_api::Run(function, workspace, workspaceSize, executor, stream);
}
