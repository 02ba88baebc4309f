// From the handles of a C call to Arguments, with the checks that hold for every tensor.
#pragma once

#include <span>
#include <variant>

#include "aclnn/acl_meta.h"
#include "plan/arguments.h"
#include "runtime/descriptors.h"
#include "runtime/memory.h"

namespace foothill {

// One argument of a first phase, as C passes it.
using Operand = std::variant<const aclTensor*, const aclTensorList*, const aclScalar*,
                             const aclScalarList*, const aclIntArray*, const aclFloatArray*,
                             const aclBoolArray*, bool, int64_t, double, const char*>;

// Throws for a rank, a format or a dimension that no operator takes.
TensorView DescribedView(const TensorDescriptor& tensor, std::string_view name,
                         bool may_be_nz = false);

// Adds a value for each of the operator's parameters. The operands come in the same order.
void ReadOperands(std::span<const Operand> operands, Arguments& arguments);

// Checks a tensor's size and, for an output, that no two elements overlap.
void RequireSoundView(const Argument& tensor);

// Checks that too, and that the tensor stays inside its allocation.
void Accept(Argument& tensor, Slack slack = Slack::kNone);

// Checks that the tensor stays inside its allocation, and pins that. Null if there is none.
MemoryPin PinTensor(const Argument& tensor, Slack slack);

// A user's own operator is being tested, so its tensors get no slack.
inline Slack SlackFor(const Operator& op) {
  return op.is_built_in ? Slack::kOfHugePage : Slack::kNone;
}

}  // namespace foothill
