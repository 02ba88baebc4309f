// An operator that a project's own CMake files build. Its aclnn functions, its host code and its
// kernels are then separate files of a package, which find one another when it is first called.
#pragma once

#include "aclnn/acl_meta.h"

namespace foothill::isa {

// The addresses are those of the inputs, the outputs, the workspace and the tiling data.
using Enter = void (*)(uint64_t tiling_key, uint8_t* const* addresses);

struct KernelInstance {
  size_t combination;  // a column of the DataType lists
  bool has_key;        // else it is for every key that has no instance of its own
  uint64_t key;
  Enter enter;
};

struct PackagedOperator {
  const char* name;  // the name of its second phase
  const char* type;
  const char* build;  // It tells this build's kernels from those that an earlier one left behind.
};

// Each file that opc writes has one of these, as foothill_packaged_kernels.
struct PackagedKernels {
  const char* type;
  const char* build;
  const KernelInstance* instances;
  size_t instance_count;
};

#pragma GCC visibility push(default)
// These work as PlanBuilt and LaunchBuilt do.
aclnnStatus PlanPackaged(const PackagedOperator& op, const void* const* operands,
                         uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept;
aclnnStatus LaunchPackaged(const PackagedOperator& op, void* workspace, uint64_t workspace_bytes,
                           aclOpExecutor* executor, void* stream) noexcept;
#pragma GCC visibility pop

}  // namespace foothill::isa
