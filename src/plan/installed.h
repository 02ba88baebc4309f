// Finding users' operators in the folders where packages are installed.
#pragma once

#include <string>

#include "ascendc/register/built_operator.h"

namespace foothill {

// Loads a package's host code and kernels for good. Throws an Error if a part is missing.
const isa::BuiltOperator& LoadPackaged(const isa::PackagedOperator& op);

// Searches ASCEND_CUSTOM_OPP_PATH, and then the vendors of ASCEND_OPP_PATH. Throws an Error if no
// vendor has an operator of that type.
const isa::BuiltOperator& FindInstalled(const std::string& type);

}  // namespace foothill
