// What `foothill op build` makes of an operator, and what its aclnn functions call.
#pragma once

#include "ascendc/register/op_def_registry.h"
#include "ascendc/register/packaged_operator.h"

namespace foothill::isa {

struct BuiltOperator {
  const char* name;  // the name of its second phase
  Definer define;
  const char* soc;  // null unless it was built for one product
  const KernelInstance* instances;
  size_t instance_count;
};

// Returns a definition that this very library registered.
[[maybe_unused]] static ops::OpDef::Contents OwnDefinition(const char* type) {
  const Note* note = foothill_latest_note;
  while (!note->Is(Note::Kind::kDefinition, type)) note = note->earlier;
  return static_cast<const Registration*>(note->subject)->Define();
}

#pragma GCC visibility push(default)
// The operands are the inputs, the attributes, and the outputs that are no input. A number is given
// by its address.
aclnnStatus PlanBuilt(const BuiltOperator& op, const void* const* operands,
                      uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept;
aclnnStatus LaunchBuilt(const BuiltOperator& op, void* workspace, uint64_t workspace_bytes,
                        aclOpExecutor* executor, void* stream) noexcept;
#pragma GCC visibility pop

}  // namespace foothill::isa
