// Ascend C for Foothill's virtual AI core. docs/kernel-interface.md lists what is here.
#pragma once

#if __cplusplus < 201703L
#error "Ascend C needs C++17 or later"
#endif

// Ascend's headers for its CPU mode bring these in, and kernels print through them there.
#if defined(__CCE_KT_TEST__) || defined(ASCENDC_CPU_DEBUG)
#include <cstring>
#include <iostream>
#endif

#include "ascendc/kernel/arithmetic.h"
#include "ascendc/kernel/cast.h"
#include "ascendc/kernel/copy.h"
#include "ascendc/kernel/debug.h"
#include "ascendc/kernel/fixpipe.h"
#include "ascendc/kernel/launch.h"
#include "ascendc/kernel/math.h"
#include "ascendc/kernel/matmul_types.h"
#include "ascendc/kernel/normalize.h"
#include "ascendc/kernel/older.h"
#include "ascendc/kernel/pipe.h"
#include "ascendc/kernel/quantize.h"
#include "ascendc/kernel/rearrange.h"
#include "ascendc/kernel/reduce.h"
#include "ascendc/kernel/rows.h"
#include "ascendc/kernel/scalar.h"
#include "ascendc/kernel/select.h"
#include "ascendc/kernel/signals.h"
#include "ascendc/kernel/sort.h"
#include "ascendc/kernel/sync.h"
#include "ascendc/kernel/tiling.h"
#include "ascendc/kernel/transpose.h"
#include "ascendc/kernel/unsupported.h"

// `foothill cc` takes what follows this name for the user's own code.
namespace foothill_headers_end {}
