#pragma once

#include "ascendc/register/op_def.h"
#include "foothill/tiling.h"

namespace foothill {

// Checks the operands against a definition, infers the outputs, and runs its tiling function.
Tiling Tile(const ops::OpDef::Contents& definition, const std::vector<TensorSpec>& inputs,
            const std::vector<Attribute>& attributes);

}  // namespace foothill
