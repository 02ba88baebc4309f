#pragma once

#include "ascendc/kernel/launch.h"

namespace foothill {

// Throws an Error if the launch is refused.
void QueueKernel(const isa::Target& target, const isa::Closure& closure);

}  // namespace foothill
