// The host side of the library functions.
#pragma once

#include "ascendc/tiling/library_tiling.h"
#include "ascendc/tiling/matmul_tiling.h"
#include "ascendc/tiling/scratch_sizes.h"
