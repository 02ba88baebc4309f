#include <cmath>

#include "ops/operator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/math/native.cc"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"

// After the loops, which its last lines name.
#include "ops/math/functors-inl.h"
