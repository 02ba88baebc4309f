// The C++ that is generated for the host: an operator's aclnn functions, and its table of
// instances.
#pragma once

#include "opbuild/instances.h"

namespace foothill::opbuild {

// Every header that a build writes starts with this.
inline constexpr std::string_view kGeneratedMark = "/* Written by foothill op build";

// Returns the header that declares both phases of `function`, such as aclnnSwish.
std::string HeaderOf(const DefinedOperator& op, const std::string& function);

// Defines foothill_operator_TYPE. `soc` may be empty.
std::string TableOf(const DefinedOperator& op, const Kernel& kernel, const std::string& soc);

// These define a phase of `function`. They must come after the operator's table.
std::string FirstPhaseOf(const DefinedOperator& op, const std::string& function);
std::string SecondPhaseOf(const DefinedOperator& op, const std::string& function);

}  // namespace foothill::opbuild
