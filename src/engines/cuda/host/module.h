// Loads the cuda engine's module, when it is first needed.
#pragma once

#include <string>

#include "engines/cuda/host/driver.h"

namespace foothill::gpu {

// Throws an Error that says what is missing. Its status is ACL_ERROR_FEATURE_UNSUPPORTED if the
// module was not built, and ACL_ERROR_RT_NO_DEVICE if there is no GPU to use.
Driver& TheDriver();

// Whether the module's file is there. It does not load it.
bool HasModule();

// Frees the memory, unless this is a forked child.
void FreeIfOwner(int place, void* address) noexcept;

}  // namespace foothill::gpu
