// What the host tells the kernel. The build gives the kernel a struct of the same name and fields.
#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(ScaledAddTiling)
TILING_DATA_FIELD_DEF(int64_t, totalLength)
TILING_DATA_FIELD_DEF(int64_t, blockLength)  // for each block but the last
TILING_DATA_FIELD_DEF(int64_t, tileLength)
TILING_DATA_FIELD_DEF(float, alpha)
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(ScaledAdd, ScaledAddTiling)

}  // namespace optiling
