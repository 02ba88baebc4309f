// From the handles of a C call to Arguments, with the checks that hold for every operator.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "aclnn/acl_meta.h"
#include "ops/operator.h"
#include "runtime/memory.h"

namespace foothill {

using Operand = std::variant<const aclTensor*, const aclScalar*, bool, int64_t, const char*>;

// The checks of a view that every caller's must pass.
void RequireSoundView(const TensorView& view, const Parameter& parameter);

TensorView ViewOf(const aclTensor* handle, std::string_view name);

// Those checks, and that it stays inside its allocation.
TensorView Accepted(TensorView view, const Parameter& parameter);

Arguments ReadOperands(const Operator& op, std::span<const Operand> operands);

// Checks that a view stays inside its allocation, and pins that. Null if there is none.
MemoryPin PinTensor(const TensorView& view, std::string_view name);

}  // namespace foothill
