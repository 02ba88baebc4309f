// What the host tells the kernel. The build gives the kernel a struct of the same name and fields.
#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(RowSumTiling)
TILING_DATA_FIELD_DEF(int64_t, rows)
TILING_DATA_FIELD_DEF(int64_t, columns)
TILING_DATA_FIELD_DEF(int64_t, blockRows)   // for each block but the last
TILING_DATA_FIELD_DEF(int64_t, tileLength)  // A longer row is summed in several tiles.
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(RowSum, RowSumTiling)

}  // namespace optiling
