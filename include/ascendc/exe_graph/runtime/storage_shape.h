// Host code includes this by name.
#include "ascendc/exe_graph/runtime/tiling_context.h"
