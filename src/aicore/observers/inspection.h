#pragma once

#include <vector>

#include "aicore/grid.h"

namespace foothill::checks {

// Runs a kernel with the observers that the settings ask for, and gives what they and the core
// found.
std::vector<Finding> Inspect(const aicore::Kernel& kernel);

}  // namespace foothill::checks
