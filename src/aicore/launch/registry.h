// The operators that OP_ADD has made known.
#pragma once

#include "ascendc/register/built_operator.h"

namespace foothill {

// Returns the latest definition of that name. Throws an Error if there is none.
ops::OpDef::Contents DefinitionOf(const char* type);

// Use this rather than `built.define`, so that a crash in the definition is reported.
ops::OpDef::Contents DefinitionOf(const isa::BuiltOperator& built);

}  // namespace foothill
