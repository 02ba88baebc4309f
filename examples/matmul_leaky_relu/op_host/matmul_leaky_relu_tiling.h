// What the host tells the kernel. The build gives the kernel a struct of the same name and fields.
#pragma once

#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(MatmulLeakyReluTiling)
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube)
TILING_DATA_FIELD_DEF(float, slope)
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(MatmulLeakyRelu, MatmulLeakyReluTiling)

}  // namespace optiling
