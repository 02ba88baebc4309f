// Runs a plan's Ascend C kernel on the virtual core.
#pragma once

#include <functional>

#include "aicore/grid.h"
#include "plan/runner.h"

namespace foothill {

// Runs a kernel under the checks, and does something with what they find.
using KernelLauncher = std::function<void(const aicore::Kernel&)>;

// Whether the kernel can have that operand at its own address.
bool KernelCanUse(const KernelStep& step, const BoundStep& bound, size_t operand);

void RunKernelStep(const KernelStep& step, const BoundStep& bound, const KernelLauncher& launch);

}  // namespace foothill
