#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace foothill {

// The Highway targets that this build has and this CPU runs, best first.
std::vector<int64_t> SimdTargets();

// The one that kernels are dispatched to.
int64_t CurrentSimdTarget();

std::string SimdTargetName(int64_t target);

}  // namespace foothill
