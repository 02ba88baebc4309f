// What defines an operator, for every engine and every caller. The generator writes one for each
// row of a schema, and plan/registered.h makes one from a user's OpDef.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/dtype.h"
#include "base/soc.h"

namespace foothill {

class Arguments;
class Outputs;
class Plan;
struct MapFunction;

namespace isa {
struct BuiltOperator;
}

enum class Type : uint8_t {
  kTensor,
  kTensorList,
  kScalar,
  kScalarList,
  kIntArray,
  kFloatArray,
  kBoolArray,
  kBool,
  kInteger,
  kFloat,
  kDtype,
  kString,
};

// kWrite promises to write every element. With kModify, an element that is left keeps its value.
enum class Access : uint8_t { kRead, kWrite, kModify };

inline constexpr int kNoIndex = -1;

struct Parameter {
  std::string_view name;
  Type type = Type::kTensor;
  Access access = Access::kRead;
  bool is_optional = false;
  bool is_threshold = false;  // a scalar that is first rounded to the tensors' dtype
  bool is_operand = false;    // a scalar that stands for a tensor
  bool may_be_nz = false;     // a matrix that may have the label ACL_FORMAT_FRACTAL_NZ
  // The dtypes that this tensor may have. If there are none, it must have the leader's.
  std::span<const aclDataType> dtypes{};
  // The strings that this parameter may be, or the names of an integer's values from 0 up.
  std::span<const std::string_view> choices{};
  std::optional<double> default_value{};  // of an optional scalar that is left out
  double example = 0;                     // a usual value, for tests and benchmarks
  // The output of an in-place form is the parameter at this position.
  int same_as = kNoIndex;
  // Its places in the order of an OpDef, which lists all inputs and then all outputs.
  int input_index = kNoIndex;
  int output_index = kNoIndex;
  // It is false for a tensor that a hand-written function uses but does not list in L2_DFX_PHASE_1.
  bool is_numbered = true;

  bool HasTensors() const { return type == Type::kTensor || type == Type::kTensorList; }
  bool IsTensor() const { return type == Type::kTensor; }
  bool IsScalar() const { return type == Type::kScalar; }
  bool IsRead() const { return HasTensors() && access != Access::kWrite; }
  bool IsWritten() const { return access != Access::kRead; }
};

// How an elementwise operator gets from its operands' dtypes to its result's.
enum class Promotion : uint8_t {
  kNone,    // All the tensors have one dtype and one shape.
  kCommon,  // The operands broadcast, and are promoted as PyTorch does.
  kFloat,   // As kCommon, but integers become fp32.
  kBool,    // As kCommon, and the result is 0 or 1.
};

struct Operator {
  std::string_view name;  // of its second phase, such as "aclnnSwish"
  std::span<const Parameter> parameters;
  // The dtypes that the leader may have. If there are none, `infer` or `build` checks all dtypes.
  std::span<const aclDataType> dtypes{};
  size_t leader = 0;  // the position of a tensor or a list among the parameters
  SocFamilies socs = kEverySoc;
  bool is_in_place = false;
  bool is_built_in = false;
  bool runs_on_gpu = true;  // If it does not, the cuda engine runs it on the host, through copies.
  Promotion promotion = Promotion::kNone;
  // Throws an Error for arguments that are each well formed but not acceptable together, and says
  // what each output must be. Addresses may be null.
  void (*infer)(const Arguments& arguments, Outputs& outputs) = nullptr;
  // Appends the steps for arguments that `infer` has accepted. It must not look at addresses.
  void (*build)(const Arguments& arguments, Plan& plan) = nullptr;
  const MapFunction* function = nullptr;       // if the operator is elementwise
  const isa::BuiltOperator* aicore = nullptr;  // from its family's op_host/ and op_kernel/
};

}  // namespace foothill
