// The C++ that is generated for the host: an operator's aclnn functions, and its table of
// instances.
#pragma once

#include "opbuild/instances.h"

namespace foothill::opbuild {

// aclnn_NAME.h
std::string HeaderOf(const DefinedOperator& op);

// Defines foothill_operator_TYPE. `soc` may be empty.
std::string TableOf(const DefinedOperator& op, const Kernel& kernel, const std::string& soc);

// The two phases, which come after that.
std::string PhasesOf(const DefinedOperator& op);

}  // namespace foothill::opbuild
