// The host side of the library functions. On the virtual core they need no scratch of their own.
#pragma once

#include "ascendc/graph/tensor.h"
#include "ascendc/register/tilingdata_base.h"
#include "ascendc/tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(PadTiling)
TILING_DATA_FIELD_DEF(uint32_t, srcHeight)
TILING_DATA_FIELD_DEF(uint32_t, srcWidth)
TILING_DATA_FIELD_DEF(uint32_t, srcOriWidth)
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(UnPadTiling)
TILING_DATA_FIELD_DEF(uint32_t, srcHeight)
TILING_DATA_FIELD_DEF(uint32_t, srcWidth)
END_TILING_DATA_DEF;

}  // namespace optiling

template <>
inline constexpr bool foothill::isa::kKernelsKnow<optiling::PadTiling> = true;
template <>
inline constexpr bool foothill::isa::kKernelsKnow<optiling::UnPadTiling> = true;

namespace AscendC {

// One repeat: kernels size a buffer by these, and an empty one is no buffer.
inline constexpr uint32_t kFoothillScratchBytes = 256;

// GetNAMEMaxMinTmpSize ends in the most and the least bytes. GetNAMETmpBufferFactorSize ends in the
// number of live tensors, and the bytes beyond those.
#define FOOTHILL_SCRATCH(Name, ...)                                                    \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__, uint32_t& most, uint32_t& least) { \
    most = least = kFoothillScratchBytes;                                              \
  }
#define FOOTHILL_MATH_SCRATCH(Name)                                                          \
  FOOTHILL_SCRATCH(Name, const ge::Shape&, uint32_t, bool)                                   \
  inline void Get##Name##TmpBufferFactorSize(uint32_t, uint32_t& tensors, uint32_t& extra) { \
    tensors = 1;                                                                             \
    extra = 0;                                                                               \
  }

FOOTHILL_MATH_SCRATCH(Acos)
FOOTHILL_MATH_SCRATCH(Acosh)
FOOTHILL_MATH_SCRATCH(Asin)
FOOTHILL_MATH_SCRATCH(Asinh)
FOOTHILL_MATH_SCRATCH(Atan)
FOOTHILL_MATH_SCRATCH(Atanh)
FOOTHILL_MATH_SCRATCH(Ceil)
FOOTHILL_MATH_SCRATCH(Clamp)
FOOTHILL_MATH_SCRATCH(Cos)
FOOTHILL_MATH_SCRATCH(Cosh)
FOOTHILL_MATH_SCRATCH(Digamma)
FOOTHILL_MATH_SCRATCH(Erf)
FOOTHILL_MATH_SCRATCH(Erfc)
FOOTHILL_MATH_SCRATCH(Exp)
FOOTHILL_MATH_SCRATCH(Floor)
FOOTHILL_MATH_SCRATCH(Fmod)
FOOTHILL_MATH_SCRATCH(Frac)
FOOTHILL_MATH_SCRATCH(Lgamma)
FOOTHILL_MATH_SCRATCH(Log)
FOOTHILL_MATH_SCRATCH(Log10)
FOOTHILL_MATH_SCRATCH(Log2)
FOOTHILL_MATH_SCRATCH(Round)
FOOTHILL_MATH_SCRATCH(Sigmoid)
FOOTHILL_MATH_SCRATCH(Sign)
FOOTHILL_MATH_SCRATCH(Sin)
FOOTHILL_MATH_SCRATCH(Sinh)
FOOTHILL_MATH_SCRATCH(Tan)
FOOTHILL_MATH_SCRATCH(Tanh)
FOOTHILL_MATH_SCRATCH(Trunc)
FOOTHILL_MATH_SCRATCH(Xor)
FOOTHILL_SCRATCH(Gelu, const ge::Shape&, uint32_t)
FOOTHILL_SCRATCH(Pad, const ge::Shape&, uint32_t)
FOOTHILL_SCRATCH(Power, const ge::Shape&, const ge::Shape&, bool, uint32_t, bool)
FOOTHILL_SCRATCH(UnPad, const platform_ascendc::PlatformAscendC&, const ge::Shape&, uint32_t)
FOOTHILL_SCRATCH(BroadCast, const platform_ascendc::PlatformAscendC&, const ge::Shape&,
                 const ge::Shape&, uint32_t, bool)

#undef FOOTHILL_MATH_SCRATCH
#undef FOOTHILL_SCRATCH

inline void PadTilingFunc(const ge::Shape& shape, const ge::Shape& used, uint32_t /*scratch_bytes*/,
                          uint32_t /*element_bytes*/, optiling::PadTiling& tiling) {
  tiling.set_srcHeight(static_cast<uint32_t>(shape.GetDim(0)));
  tiling.set_srcWidth(static_cast<uint32_t>(shape.GetDim(1)));
  tiling.set_srcOriWidth(static_cast<uint32_t>(used.GetDim(1)));
}

inline void UnPadTilingFunc(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                            uint32_t /*element_bytes*/, optiling::UnPadTiling& tiling) {
  tiling.set_srcHeight(static_cast<uint32_t>(shape.GetDim(0)));
  tiling.set_srcWidth(static_cast<uint32_t>(shape.GetDim(1)));
}

}  // namespace AscendC
