// What Sigmoid's host side and kernel agree on. The tiling key is the dtype's number.
#pragma once

#include "register/tilingdata_base.h"

namespace sigmoid_op {

BEGIN_TILING_DATA_DEF(TilingData)
TILING_DATA_FIELD_DEF(int64_t, totalLength)
TILING_DATA_FIELD_DEF(int64_t, blockLength)
TILING_DATA_FIELD_DEF(int64_t, tileLength)
END_TILING_DATA_DEF;

}  // namespace sigmoid_op
