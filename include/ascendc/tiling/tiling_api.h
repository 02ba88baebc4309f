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

namespace AscendC {

// One repeat: kernels size a buffer by these, and an empty one is no buffer.
inline void GetPadMaxMinTmpSize(const ge::Shape& /*shape*/, uint32_t /*element_bytes*/,
                                uint32_t& most, uint32_t& least) {
  most = least = 256;
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                  const ge::Shape& shape, uint32_t element_bytes, uint32_t& most,
                                  uint32_t& least) {
  GetPadMaxMinTmpSize(shape, element_bytes, most, least);
}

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
