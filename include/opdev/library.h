// What the other headers of opdev/ and aclnn_kernels/ call in the library. No function here throws:
// one that fails returns null or zero, and leaves its reason for aclGetRecentErrMsg.
#pragma once

#include <vector>

#include "aclnn/aclnn_base.h"
#include "ascendc/exe_graph/runtime/runtime_attrs.h"
#include "ascendc/graph/tensor.h"

namespace foothill::isa {
struct BuiltOperator;
}

namespace foothill::isa::op_api {

// What a tensor's member functions return references to. It lives as long as the tensor.
struct TensorFacts {
  gert::Shape view_shape;
  gert::Shape storage_shape;
  std::vector<int64_t> strides;
  int64_t offset = 0;
  ge::DataType dtype = ge::DT_UNDEFINED;
  ge::Format view_format = ge::FORMAT_ND;
  ge::Format storage_format = ge::FORMAT_ND;
  ge::Format original_format = ge::FORMAT_ND;
};

struct ScalarFacts {
  ge::DataType dtype = ge::DT_UNDEFINED;
  long double value = 0;
  const void* bytes = nullptr;
};

template <class T>
struct Elements {
  const T* data = nullptr;
  uint64_t size = 0;
};

// One argument of a macro such as DFX_IN or OP_ATTR.
struct Value {
  enum class Kind : uint8_t {
    kOther,
    kNull,
    kPlain,
    kTensor,
    kTensorList,
    kScalar,
    kScalarList,
    kIntArray,
    kFloatArray,
    kBoolArray,
  };

  Kind kind = Kind::kOther;
  const void* handle = nullptr;
  AttributeValue plain{};
  bool is_absent_tensor = false;  // a null that stands for a tensor or a list of them
};

// The arguments of one such macro.
struct Values {
  enum class Role : uint8_t { kInputs, kOutputs, kAttributes };

  Role role;
  const char* names;  // as they were typed, with commas between them
  std::vector<Value> values;
};

// The first phase that a thread is in.
struct Phase {
  const char* name;
  Values inputs;
  Values outputs;
  const Phase* outer = nullptr;
};

#pragma GCC visibility push(default)
// Returns an error if one of the phase's handles is dead. Leave it in either case.
aclnnStatus Enter(Phase& phase) noexcept;
void Leave(const Phase& phase) noexcept;
[[gnu::format(printf, 2, 3)]] void LogError(const char* function, const char* format, ...) noexcept;
void NoteFailedCheck(const char* function, const char* condition) noexcept;

TensorFacts& FactsOf(const aclTensor* tensor) noexcept;
ScalarFacts FactsOf(const aclScalar* scalar) noexcept;
Elements<int64_t> ElementsOf(const aclIntArray* array) noexcept;
Elements<float> ElementsOf(const aclFloatArray* array) noexcept;
Elements<const aclTensor*> ElementsOf(const aclTensorList* list) noexcept;
Elements<const aclScalar*> ElementsOf(const aclScalarList* list) noexcept;
std::vector<bool> ElementsOf(const aclBoolArray* array) noexcept;
int SocVersionNumber() noexcept;

// An executor takes steps until it is released, which gives the handle that the caller launches.
aclOpExecutor* NewExecutor(const char* function) noexcept;
aclOpExecutor* Release(aclOpExecutor* executor) noexcept;
void Discard(aclOpExecutor* executor) noexcept;
uint64_t WorkspaceBytes(const aclOpExecutor* executor) noexcept;
aclnnStatus Run(const char* function, void* workspace, uint64_t workspace_bytes,
                aclOpExecutor* executor, aclrtStream stream) noexcept;

// The handles that these return end with the executor.
aclTensor* NewTensor(aclOpExecutor* executor, const gert::Shape& shape, ge::DataType dtype,
                     ge::Format format) noexcept;
aclTensor* NewConstant(aclOpExecutor* executor, const std::vector<long double>& values,
                       ge::DataType dtype) noexcept;
aclIntArray* NewIntArray(aclOpExecutor* executor, const int64_t* values, uint64_t size) noexcept;
aclScalar* NewScalar(aclOpExecutor* executor, const void* value, ge::DataType dtype) noexcept;
aclTensorList* NewTensorList(aclOpExecutor* executor, const aclTensor* const* tensors,
                             uint64_t size) noexcept;
const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) noexcept;
const aclTensor* Cast(const aclTensor* x, ge::DataType dtype, aclOpExecutor* executor) noexcept;
const aclTensor* Reshape(const aclTensor* x, const gert::Shape& shape,
                         aclOpExecutor* executor) noexcept;
const aclTensor* Transpose(const aclTensor* x, const aclIntArray* order,
                           aclOpExecutor* executor) noexcept;
const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) noexcept;

// `built` is null if the caller's library has no operator of that type.
aclnnStatus InferShapes(aclOpExecutor* executor, const char* type, const BuiltOperator* built,
                        const std::vector<Values>& operands) noexcept;
aclnnStatus AddKernel(aclOpExecutor* executor, const char* type, const BuiltOperator* built,
                      const std::vector<Values>& operands) noexcept;
#pragma GCC visibility pop

}  // namespace foothill::isa::op_api
