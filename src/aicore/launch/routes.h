#pragma once

#include "aicore/grid.h"
#include "ascendc/kernel/launch.h"

namespace foothill {

// Each of these functions throws an Error if the launch is refused.
aicore::Kernel KernelFor(const isa::Target& target, const isa::Closure& closure,
                         const void* entry = nullptr);
void QueueKernel(const isa::Target& target, const isa::Closure& closure,
                 const void* entry = nullptr);

}  // namespace foothill
