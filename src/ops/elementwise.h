// All that elementwise operators share, so that each needs only its formula and its functor.
#pragma once

#include "ops/executor.h"
#include "ops/validation.h"

namespace foothill {

inline constexpr Parameter kSelf = {"self", Role::kInput};
inline constexpr Parameter kOut = {"out", Role::kOutput};
inline constexpr Parameter kGradOutput = {"gradOutput", Role::kInput};
inline constexpr Parameter kGradInput = {"gradInput", Role::kOutput};

inline constexpr Parameter kUnaryParameters[] = {kSelf, kOut};
inline constexpr Parameter kBackwardParameters[] = {kGradOutput, kSelf, kGradInput};
inline constexpr Parameter kFromOutputParameters[] = {
    kGradOutput, {"output", Role::kInput}, kGradInput};

// With the inputs broadcast to the output's shape, and the scalars as that dtype's kernel will have
// them.
std::vector<Piece> WholePiece(const Operator& op, const Arguments& arguments,
                              const Function& function, aclDataType dtype);

std::vector<Piece> OnePiece(const Operator& op, const Arguments& arguments);
TensorView LikeTheInput(const Operator& op, const Arguments& arguments);
Constants ConstantsOf(const Piece& piece);
Kernel RunPieces;

// The true gradient: g times a slope, whose largest term that can cancel is `term`. Kernels hold
// the slope in a float, so beyond a float's range it has only what a float keeps.
Exact Gradient(long double g, long double slope, long double term = 0);

// Of x * sigmoid(z), with w = x * dz/dx.
Exact GatedGradient(long double g, long double z, long double w);

// Rounded to float, as a scalar times an element is before a function takes it.
inline long double FloatProduct(long double a, long double b) { return static_cast<float>(a * b); }

constexpr Operator Elementwise(std::string_view name, std::span<const Parameter> parameters,
                               const Function& function) {
  return {.name = name,
          .parameters = parameters,
          .validate = ValidateElementwise,
          .result = LikeTheInput,
          .function = &function,
          .split = OnePiece,
          .native = RunPieces};
}

constexpr Operator InPlace(std::string_view name, Operator op) {
  op.name = name;
  op.is_in_place = true;
  return op;
}

// A copy with some members changed, as in With(op, &Operator::socs, kAtlasA2).
template <class Member, class Value, class... More>
constexpr Operator With(Operator op, Member Operator::*member, Value value, More... more) {
  op.*member = value;
  if constexpr (sizeof...(more) == 0) {
    return op;
  } else {
    return With(op, more...);
  }
}

// For FOOTHILL_FIRST_PHASE.
using In = const aclTensor*;
using Out = aclTensor*;
using Number = const aclScalar*;

}  // namespace foothill

// Defines aclnnNAMEGetWorkspaceSize, from its own parameters in brackets and then the operator's
// operands. It goes in namespace foothill, which does not change a C function's name.
#define FOOTHILL_UNBRACKETED(...) __VA_ARGS__
#define FOOTHILL_FIRST_PHASE(NAME, PARAMETERS, ...)                                         \
  extern "C" ACL_FUNC_VISIBILITY aclnnStatus aclnn##NAME##GetWorkspaceSize(                 \
      FOOTHILL_UNBRACKETED PARAMETERS, uint64_t* workspaceSize, aclOpExecutor** executor) { \
    return FirstPhase(k##NAME, {__VA_ARGS__}, workspaceSize, executor);                     \
  }
