// How much scratch each library function needs. On the virtual core that is next to none, so a
// tiling leaves more of the UB free here than on an NPU.
#pragma once

#include "ascendc/graph/tensor.h"
#include "ascendc/tiling/platform/platform_ascendc.h"

namespace AscendC {

// The size is one repeat, not 0, since kernels size a buffer by it and an empty buffer is no
// buffer.
constexpr uint32_t kFoothillScratchBytes = 256;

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
FOOTHILL_MATH_SCRATCH(Axpy)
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
FOOTHILL_MATH_SCRATCH(GeGLU)
FOOTHILL_MATH_SCRATCH(Hypot)
FOOTHILL_MATH_SCRATCH(Lgamma)
FOOTHILL_MATH_SCRATCH(Log)
FOOTHILL_MATH_SCRATCH(Log10)
FOOTHILL_MATH_SCRATCH(Log2)
FOOTHILL_MATH_SCRATCH(ReGlu)
FOOTHILL_MATH_SCRATCH(Round)
FOOTHILL_MATH_SCRATCH(Sigmoid)
FOOTHILL_MATH_SCRATCH(Sign)
FOOTHILL_MATH_SCRATCH(Sin)
FOOTHILL_MATH_SCRATCH(Sinh)
FOOTHILL_MATH_SCRATCH(Tan)
FOOTHILL_MATH_SCRATCH(Tanh)
FOOTHILL_MATH_SCRATCH(Trunc)
FOOTHILL_MATH_SCRATCH(Xor)
FOOTHILL_SCRATCH(AscendDequant, const ge::Shape&, uint32_t)
FOOTHILL_SCRATCH(AscendQuant, const ge::Shape&, uint32_t)
FOOTHILL_SCRATCH(AscendAntiQuant, const ge::Shape&, const ge::Shape&, bool, ge::DataType,
                 ge::DataType)
FOOTHILL_SCRATCH(Gelu, const ge::Shape&, uint32_t)
FOOTHILL_SCRATCH(Pad, const ge::Shape&, uint32_t)
FOOTHILL_SCRATCH(Power, const ge::Shape&, const ge::Shape&, bool, uint32_t, bool)
FOOTHILL_SCRATCH(UnPad, const platform_ascendc::PlatformAscendC&, const ge::Shape&, uint32_t)
FOOTHILL_SCRATCH(BroadCast, const platform_ascendc::PlatformAscendC&, const ge::Shape&,
                 const ge::Shape&, uint32_t, bool)
FOOTHILL_SCRATCH(CumSum, const ge::Shape&, uint32_t, bool, bool)
FOOTHILL_SCRATCH(LayerNorm, const ge::Shape&, uint32_t, bool)
FOOTHILL_SCRATCH(Mean, uint32_t, uint32_t, uint32_t, bool)
FOOTHILL_SCRATCH(ReduceXorSum, const ge::Shape&, uint32_t, bool)
FOOTHILL_SCRATCH(Sum, uint32_t, uint32_t, bool)

enum class ReducePattern : uint8_t { AR, RA };

FOOTHILL_SCRATCH(ReduceMax, const ge::Shape&, ge::DataType, ReducePattern, bool, bool)
FOOTHILL_SCRATCH(ReduceMean, const ge::Shape&, ge::DataType, ReducePattern, bool, bool)
FOOTHILL_SCRATCH(ReduceMin, const ge::Shape&, ge::DataType, ReducePattern, bool, bool)
FOOTHILL_SCRATCH(ReduceProd, const ge::Shape&, ge::DataType, ReducePattern, bool, bool)
FOOTHILL_SCRATCH(ReduceSum, const ge::Shape&, ge::DataType, ReducePattern, bool, bool)

#undef FOOTHILL_MATH_SCRATCH
#undef FOOTHILL_SCRATCH

// The functions below have forms of their own.

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*element_bytes*/,
                                   uint32_t& most, uint32_t& least,
                                   bool /*reuses_source*/ = false) {
  most = least = kFoothillScratchBytes;
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*element_bytes*/,
                                    uint32_t& most, uint32_t& least,
                                    bool /*is_basic_block*/ = false) {
  most = least = kFoothillScratchBytes;
  return true;
}

inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& /*shape*/, uint32_t /*element_bytes*/,
                                     bool /*reuses_source*/) {
  return kFoothillScratchBytes;
}

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*element_bytes*/,
                                     bool /*reuses_source*/) {
  return kFoothillScratchBytes;
}

#define FOOTHILL_FLASH_SCRATCH(Bound)                                                           \
  inline uint32_t GetSoftMaxFlash##Bound##TmpSize(const ge::Shape&, uint32_t, bool, bool) {     \
    return kFoothillScratchBytes;                                                               \
  }                                                                                             \
  inline uint32_t GetSoftMaxFlashV2##Bound##TmpSize(const ge::Shape&, uint32_t, uint32_t, bool, \
                                                    bool = false, bool = false) {               \
    return kFoothillScratchBytes;                                                               \
  }
FOOTHILL_FLASH_SCRATCH(Max)
FOOTHILL_FLASH_SCRATCH(Min)
#undef FOOTHILL_FLASH_SCRATCH

inline uint32_t GetGeluMaxTmpSize(const ge::Shape& /*shape*/, uint32_t /*element_bytes*/) {
  return kFoothillScratchBytes;
}

inline uint32_t GetGeluMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*element_bytes*/) {
  return kFoothillScratchBytes;
}

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                 uint32_t /*count*/, uint32_t /*element_bytes*/) {
  return kFoothillScratchBytes;
}

// The size is that of a second list of pairs, since kernels also merge into this buffer.
inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                               uint32_t count, uint32_t /*element_bytes*/) {
  return 8 * count;
}

}  // namespace AscendC
