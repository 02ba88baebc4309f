// The operators that OP_ADD has made known.
#pragma once

#include "ascendc/register/op_def_registry.h"

namespace foothill {

// The latest of that name. Throws an Error if there is none.
ops::OpDef::Contents DefinitionOf(const char* type);

}  // namespace foothill
