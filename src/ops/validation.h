// Checks that operators share. Indices are those of op.parameters.
#pragma once

#include <vector>

#include "ops/operator.h"

namespace foothill {

// Those of op.dtypes that the SoC profile has.
std::vector<aclDataType> SupportedDtypes(const Operator& op);

// As in "fp32, fp16".
std::string DtypeList(const Operator& op);

// The name that the caller knows that operand by.
std::string_view NameIn(const Operator& op, size_t index);

void RequireOnSoc(const Operator& op);
void RequireShape(const Operator& op, const Arguments& arguments, size_t index,
                  std::span<const int64_t> shape, std::string_view why);
void RequireSupportedDtype(const Operator& op, const Arguments& arguments, size_t index);
void RequireSameDtype(const Operator& op, const Arguments& arguments, size_t index, size_t like);

// All the validation of an operator whose tensors share one dtype and one shape.
uint64_t ValidateElementwise(const Operator& op, const Arguments& arguments);

}  // namespace foothill
