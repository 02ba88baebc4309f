// What defines an operator, for every engine and every caller.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "base/dtype.h"
#include "base/soc.h"
#include "base/tensor_view.h"
#include "simd/map.h"

namespace foothill {

enum class Role {
  kInput,
  kOutput,
  kInputOutput,
  kScalar,
  kOptionalScalar,  // null means 1
  kThreshold,       // a scalar that is first rounded to the tensors' dtype
  kFlag,
  kInteger,
  kDtype,
  kChoice,  // a string, whose value is its position among the choices
};

struct Parameter {
  std::string_view name;
  Role role = Role::kInput;
  double example = 0;  // a usual value, for tests and benchmarks
  std::span<const std::string_view> choices{};

  bool IsRead() const { return role == Role::kInput || role == Role::kInputOutput; }
  bool IsWritten() const { return role == Role::kOutput || role == Role::kInputOutput; }
  bool IsTensor() const { return IsRead() || IsWritten(); }
  bool IsScalar() const {
    return role == Role::kScalar || role == Role::kOptionalScalar || role == Role::kThreshold;
  }
};

// The values of an operator's parameters, in their order. It owns its copies of the descriptors.
struct Arguments {
  using Value = std::variant<std::monostate, TensorView, Scalar, bool>;

  const TensorView& Tensor(size_t i) const { return std::get<TensorView>(values[i]); }
  const Scalar& Number(size_t i) const { return std::get<Scalar>(values[i]); }
  bool Flag(size_t i) const { return std::get<bool>(values[i]); }
  float Float(size_t i) const { return Number(i).ToFloat(); }
  int64_t Integer(size_t i) const { return static_cast<int64_t>(Number(i).Exactly()); }

  std::vector<Value> values;
};

// One element of each input, and the scalars.
struct Point {
  std::array<long double, kMaxInputs> in{};
  std::array<long double, kMaxScalars> scalars{};
  aclDataType dtype = ACL_FLOAT;
};

struct Exact {
  long double value = 0;
  long double scale =
      0;  // errors are counted in the ulps of this, if it is larger: a term that cancels
};

// A function of elements: the truth, how near to it the kernel must come, and the kernel.
struct Function {
  Exact (*formula)(const Point& point) = nullptr;
  MapKernel (*kernel)(aclDataType dtype) = nullptr;
  double fp32_ulps = 0;  // and for fp64
  double half_ulps = 0;  // for fp16 and bf16
};

// A function applied to views of one shape, whose elements it sees as `dtype`.
struct Piece {
  const Function* function = nullptr;
  aclDataType dtype = ACL_FLOAT;
  size_t input_count = 0;
  std::array<TensorView, kMaxInputs> inputs{};
  TensorView out;
  std::array<long double, kMaxScalars> scalars{};
};

struct Operator;
struct CudaKernel;

namespace isa {
struct BuiltOperator;
}

// A kernel trusts its arguments. It may throw only over what is in the tensors, or for memory.
using Kernel = void(const Operator& self, const Arguments& arguments, uint8_t* workspace);

struct Operator {
  std::string_view name;  // as in its second phase, such as "aclnnSwish"
  std::span<const Parameter> parameters;
  std::span<const aclDataType> dtypes = kFloatDtypes;
  SocFamilies socs = kEverySoc;
  bool is_in_place = false;  // its caller gives the first tensor as the last too
  // Throws an Error for arguments that are each well formed but not acceptable; else returns the
  // bytes of workspace needed. Addresses may be null.
  uint64_t (*validate)(const Operator& self, const Arguments& arguments) = nullptr;
  // The last operand's shape and dtype, from the others, if they tell.
  TensorView (*result)(const Operator& self, const Arguments& arguments) = nullptr;
  // These two are for an elementwise operator. Most have one piece, with that function.
  const Function* function = nullptr;
  std::vector<Piece> (*split)(const Operator& self, const Arguments& arguments) = nullptr;
  Kernel* native = nullptr;
  const isa::BuiltOperator* aicore = nullptr;  // from its folder's op_host/ and op_kernel/
  const CudaKernel* cuda = nullptr;            // an elementwise operator needs none
};

#define FOOTHILL_OPERATOR(NAME)        \
  extern const Operator k##NAME;       \
  extern const CudaKernel kCuda##NAME; \
  MapKernel NAME##Kernel(aclDataType dtype);
#include "ops/operators.inc"
#undef FOOTHILL_OPERATOR

std::span<const Operator* const> Operators();

}  // namespace foothill
