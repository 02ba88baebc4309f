// Arithmetic on consecutive elements, at any alignment. An output may be exactly an input.
#pragma once

#include <cstdint>

#include "ascendc/kernel/isa.h"

namespace foothill::aicore {

inline constexpr isa::Element kFloatElement = {isa::Type::kFloat, 4};

struct Input {
  const uint8_t* data = nullptr;  // null if the operation has no such input
  isa::Element element{};
  bool is_scalar = false;
};

// These types are computed as float, and rounded to their own type after each operation.
constexpr bool IsFloat(isa::Element element) {
  return element.type == isa::Type::kFloat || element.type == isa::Type::kHalf ||
         element.type == isa::Type::kBfloat16;
}

constexpr bool IsInteger(isa::Element element) {
  return !IsFloat(element) && element.type != isa::Type::kOther &&
         element.type != isa::Type::kDouble && element.type != isa::Type::kInt4;
}

constexpr bool IsSigned(isa::Element element) {
  using isa::Type;
  return element.type == Type::kInt8 || element.type == Type::kInt16 ||
         element.type == Type::kInt32 || element.type == Type::kInt64;
}

constexpr bool IsBitwise(isa::Op op) { return op <= isa::Op::kNot; }
constexpr bool ReadsDestination(isa::Op op) {
  return op >= isa::Op::kMulAddDst && op <= isa::Op::kFusedMulAddRelu;
}

bool CanCompute(isa::Op op, isa::Element result, isa::Element source);
void Compute(isa::Op op, isa::Element result, uint8_t* out, Input a, Input b, int64_t count);

// Element 0 is the lowest bit. The last byte's spare bits become 0.
void CompareLanes(isa::Comparison comparison, uint8_t* bits, Input a, Input b, int64_t count);
void SelectLanes(const uint8_t* bits, uint8_t* out, Input a, Input b, int64_t count);

// Converts between any two of the float and integer types.
void Convert(isa::Rounding rounding, isa::Element result, uint8_t* out, Input in, int64_t count);

}  // namespace foothill::aicore
