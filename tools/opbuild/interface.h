// The C++ that is generated for the host: an operator's aclnn functions, and its table of
// instances.
#pragma once

#include "opbuild/instances.h"

namespace foothill::opbuild {

// Every header that a build writes starts with this.
inline constexpr std::string_view kGeneratedMark = "/* Written by foothill op build";

// Returns the header that declares both phases of `function`, such as aclnnSwish.
std::string HeaderOf(const DefinedOperator& op, const std::string& function);

// Defines kInstancesOfTYPE, within extern "C".
std::string InstancesOf(const DefinedOperator& op, const Kernel& kernel);

// Defines foothill_operator_TYPE. `soc` may be empty.
std::string TableOf(const DefinedOperator& op, const Kernel& kernel, const std::string& soc);

// The operator is either in the same library, as foothill_operator_TYPE, or in other files of a
// package, which foothill_packaged_TYPE leads to.
enum class Home : uint8_t { kBuilt, kPackaged };

// These define a phase of `function`. They must come after that variable.
std::string FirstPhaseOf(const DefinedOperator& op, const std::string& function,
                         Home home = Home::kBuilt);
std::string SecondPhaseOf(const DefinedOperator& op, const std::string& function,
                          Home home = Home::kBuilt);

}  // namespace foothill::opbuild
