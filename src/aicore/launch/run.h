#pragma once

#include "aicore/grid.h"

namespace foothill {

// Runs the kernel now, and reports what was found. Throws an Error with the first error, if there
// is one.
void RunAndReport(const aicore::Kernel& kernel);

// Returns FOOTHILL_SOC's product if that is set, and else the product that a file was built for, if
// any.
const Soc& SocFor(const char* build_soc);

}  // namespace foothill
