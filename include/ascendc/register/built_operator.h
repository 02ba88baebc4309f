// What `foothill op build` makes of an operator, and what its aclnn functions call.
#pragma once

#include "aclnn/acl_meta.h"
#include "ascendc/register/op_def_registry.h"

namespace foothill::isa {

// The addresses are those of the inputs, the outputs, the workspace and the tiling data.
using Enter = void (*)(uint64_t tiling_key, uint8_t* const* addresses);

struct KernelInstance {
  size_t combination;  // a column of the DataType lists
  bool has_key;        // else it is for every key that has no instance of its own
  uint64_t key;
  Enter enter;
};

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
