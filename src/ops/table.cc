#include "ops/executor.h"
#include "ops/operator.h"

namespace foothill {

std::span<const Operator* const> Operators() {
  static constexpr const Operator* kOperators[] = {
#define FOOTHILL_OPERATOR(NAME) &k##NAME,
#include "ops/operators.inc"
#undef FOOTHILL_OPERATOR
  };
  return kOperators;
}

}  // namespace foothill

#define FOOTHILL_OPERATOR(NAME)                                                                  \
  extern "C" ACL_FUNC_VISIBILITY aclnnStatus aclnn##NAME(                                        \
      void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {    \
    return foothill::SecondPhase(foothill::k##NAME, workspace, workspaceSize, executor, stream); \
  }
#include "ops/operators.inc"
#undef FOOTHILL_OPERATOR
