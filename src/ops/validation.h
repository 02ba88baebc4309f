// Checks that operators share. Indices are those of op.parameters.
#pragma once

#include <vector>

#include "ops/operator.h"

namespace foothill {

// Those of op.dtypes that the SoC profile has.
std::vector<aclDataType> SupportedDtypes(const Operator& op);

void RequireSupportedDtype(const Operator& op, const Arguments& arguments, size_t index);
void RequireSameDtype(const Operator& op, const Arguments& arguments, size_t index, size_t like);

// All the validation of an operator whose tensors share one dtype and one shape.
uint64_t ValidateElementwise(const Operator& op, const Arguments& arguments);

}  // namespace foothill
