// Matmul's tiling compiles, so that the vector operators in a folder with one that multiplies can
// be built. Asking it for a result fails.
#pragma once

#include <cstdio>

#include "ascendc/tiling/library_tiling.h"
#include "ascendc/tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  TSCM
};
enum class CubeFormat : uint8_t { ND, NZ };
enum class DataType : uint8_t {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_BF16,
  DT_BFLOAT16 = DT_BF16
};

class MatmulApiTiling {
 public:
  MatmulApiTiling() = default;
  explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC& /*platform*/) {}

#define FOOTHILL_SETTING(NAME)            \
  template <class... Args>                \
  int32_t NAME(const Args&... /*args*/) { \
    return 0;                             \
  }
  FOOTHILL_SETTING(EnableBias)
  FOOTHILL_SETTING(SetAType)
  FOOTHILL_SETTING(SetBType)
  FOOTHILL_SETTING(SetBias)
  FOOTHILL_SETTING(SetBiasType)
  FOOTHILL_SETTING(SetBufferSpace)
  FOOTHILL_SETTING(SetCType)
  FOOTHILL_SETTING(SetDim)
  FOOTHILL_SETTING(SetFixSplit)
  FOOTHILL_SETTING(SetOrgShape)
  FOOTHILL_SETTING(SetShape)
  FOOTHILL_SETTING(SetSingleShape)
#undef FOOTHILL_SETTING

  template <class Tiling>
  int64_t GetTiling(Tiling& /*tiling*/) {
    std::fputs("GetTiling: Foothill does not support Matmul\n", stderr);
    return -1;
  }
};

using MultiCoreMatmulTiling = MatmulApiTiling;

}  // namespace matmul_tiling
