// The two phases of an aclnn call, for any operator in the table.
#pragma once

#include <initializer_list>

#include "ops/operands.h"

namespace foothill {

// The operands come in the order of op.parameters.
aclnnStatus FirstPhase(const Operator& op, std::span<const Operand> operands,
                       uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept;

inline aclnnStatus FirstPhase(const Operator& op, std::initializer_list<Operand> operands,
                              uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept {
  return FirstPhase(op, std::span(operands.begin(), operands.size()), workspace_bytes, executor);
}

// A launch that is refused leaves the executor as it was.
aclnnStatus SecondPhase(const Operator& op, void* workspace, uint64_t workspace_bytes,
                        aclOpExecutor* executor, aclrtStream stream) noexcept;

}  // namespace foothill
