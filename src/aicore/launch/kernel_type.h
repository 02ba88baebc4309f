// Ascend's compiler infers a kernel's type from the instructions in it. Here any compiler may have
// built the kernel, so the launch infers it from the functions that the entry's machine code
// reaches.
#pragma once

#include "aicore/grid.h"

namespace foothill {

// Sets the kernel's type, for its tiling key and its route. The code must stay loaded for good.
void InferType(aicore::Kernel& kernel, const void* code, const void* entry = nullptr);

}  // namespace foothill
