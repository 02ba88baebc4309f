// The two phases of an aclnn call, for any operator.
#pragma once

#include <initializer_list>

#include "base/error.h"
#include "plan/operands.h"
#include "plan/plan.h"

namespace foothill {

// What an aclOpExecutor stands for. A launch that is queued shares it, and is never changed under
// it: giving a tensor a new address then makes a copy.
struct Executor {
  Executor(const Operator& op, const Engine& engine) : arguments(op), plan(engine) {}

  Arguments arguments;
  Plan plan;
  const void* owner = nullptr;               // the second phase that may launch it; null for any
  std::shared_ptr<const Operator> own_op{};  // if the operator was made at run time
  std::shared_ptr<const Error> failure{};    // that a hand-written first phase overlooked
  bool is_repeatable = false;
  bool is_readdressed = false;
};

// Validates the executor's arguments, and builds its plan.
void Prepare(Executor& executor);

// Sets both results of a first phase to nothing, as they stay if it fails.
void ClearResults(uint64_t* workspace_bytes, aclOpExecutor** executor);

aclOpExecutor* HandleFor(std::shared_ptr<Executor> executor);

// Returns null if the handle is not that of a live executor.
std::shared_ptr<const Executor> FindExecutor(const aclOpExecutor* executor);

// Reads the operands into a new executor, prepares it, and sets both results of the first phase.
void CompleteFirstPhase(std::shared_ptr<Executor> made, std::span<const Operand> operands,
                        uint64_t* workspace_bytes, aclOpExecutor** executor);

// The operands come in the order of op.parameters.
aclnnStatus FirstPhase(const Operator& op, std::span<const Operand> operands,
                       uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept;

inline aclnnStatus FirstPhase(const Operator& op, std::initializer_list<Operand> operands,
                              uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept {
  return FirstPhase(op, std::span(operands.begin(), operands.size()), workspace_bytes, executor);
}

// The executor must have that owner, unless `owner` is null. A launch that is refused leaves the
// executor as it was.
aclnnStatus SecondPhase(std::string_view function, const void* owner, void* workspace,
                        uint64_t workspace_bytes, aclOpExecutor* executor,
                        aclrtStream stream) noexcept;

inline aclnnStatus SecondPhase(const Operator& op, void* workspace, uint64_t workspace_bytes,
                               aclOpExecutor* executor, aclrtStream stream) noexcept {
  return SecondPhase(op.name, &op, workspace, workspace_bytes, executor, stream);
}

}  // namespace foothill
