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

namespace foothill {

enum class Role { kInput, kOutput, kInputOutput, kScalar, kOptionalScalar, kFlag };

struct Parameter {
  std::string_view name;
  Role role = Role::kInput;

  bool IsRead() const { return role == Role::kInput || role == Role::kInputOutput; }
  bool IsWritten() const { return role == Role::kOutput || role == Role::kInputOutput; }
  bool IsTensor() const { return IsRead() || IsWritten(); }
};

// The values of an operator's parameters, in their order. It owns its copies of the descriptors.
struct Arguments {
  using Value = std::variant<std::monostate, TensorView, Scalar, bool>;

  const TensorView& Tensor(size_t i) const { return std::get<TensorView>(values[i]); }
  bool Flag(size_t i) const { return std::get<bool>(values[i]); }
  float Float(size_t i) const { return std::get<Scalar>(values[i]).ToFloat(); }
  float FloatOr(size_t i, float if_null) const {
    return std::holds_alternative<Scalar>(values[i]) ? Float(i) : if_null;
  }

  std::vector<Value> values;
};

// A kernel trusts its arguments. It may throw only over what is in the tensors, or for memory.
using Kernel = void(const Arguments& arguments, uint8_t* workspace);

// The truth that an elementwise operator's kernels are held to.
struct Reference {
  long double (*formula)(long double x, const Arguments& arguments) = nullptr;
  double fp32_ulps = 0;
  double half_ulps = 0;  // for fp16 and bf16
};

struct AicoreKernel;

struct Operator {
  std::string_view name;  // as in its second phase, such as "aclnnSwish"
  std::span<const Parameter> parameters;
  std::span<const aclDataType> dtypes = kFloatDtypes;
  SocFamilies socs = kEverySoc;
  // Throws an Error for arguments that are each well formed but not acceptable; else returns the
  // bytes of workspace needed. Addresses may be null.
  uint64_t (*validate)(const Operator& self, const Arguments& arguments) = nullptr;
  Reference reference{};
  Kernel* native = nullptr;
  const AicoreKernel* aicore = nullptr;
};

#define FOOTHILL_OPERATOR(NAME)            \
  extern const Operator k##NAME;           \
  extern const AicoreKernel kAicore##NAME; \
  Kernel Native##NAME;
#include "ops/operators.inc"
#undef FOOTHILL_OPERATOR

std::span<const Operator* const> Operators();

}  // namespace foothill
