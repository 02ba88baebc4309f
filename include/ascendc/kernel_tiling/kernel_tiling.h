// The tiling structs of the library functions, as kernels see them.
#pragma once

#include <cstdint>

#include "ascendc/kernel_tiling/fields.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and declarations
#define FOOTHILL_STRUCT(Name, FIELDS) \
  struct Name {                       \
    FIELDS                            \
  };
#define FOOTHILL_U32(name) uint32_t name = 0;
#define FOOTHILL_I32(name) int32_t name = 0;
// NOLINTEND(bugprone-macro-parentheses)
FOOTHILL_LIBRARY_TILINGS(FOOTHILL_STRUCT, FOOTHILL_U32, FOOTHILL_I32)
#undef FOOTHILL_I32
#undef FOOTHILL_U32
#undef FOOTHILL_STRUCT

namespace AscendC {
namespace tiling {
using ::TCubeTiling;
}  // namespace tiling
}  // namespace AscendC
