// The operators that OP_ADD has made known.
#pragma once

#include "ascendc/register/op_def_registry.h"

namespace foothill {

// Foothill's own operators are the earliest of their names. Throws an Error if there is none.
enum class Registered : uint8_t { kEarliest, kLatest };
ops::OpDef::Contents DefinitionOf(const char* type, Registered which);

}  // namespace foothill
