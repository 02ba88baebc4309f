// What HardShrink's host side and kernel agree on.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

namespace hard_shrink_op {

struct TilingData {
  int64_t totalNum = 0;
  int64_t blockFactor = 0;  // elements for each block but the last
  int64_t ubFactor = 0;     // elements in a tile: whole repeats of the type that is compared
  float lambd = 0.5F;
};

ASCENDC_TPL_ARGS_DECL(HardShrink,
                      ASCENDC_TPL_DATATYPE_DECL(D_T, C_DT_FLOAT16, C_DT_FLOAT, C_DT_BF16),
                      ASCENDC_TPL_UINT_DECL(BUFFER_MODE, ASCENDC_TPL_1_BW, ASCENDC_TPL_UI_LIST, 0,
                                            1),
                      ASCENDC_TPL_BOOL_DECL(IS_BF16, 0, 1));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(D_T, C_DT_FLOAT16, C_DT_FLOAT),
                                     ASCENDC_TPL_UINT_SEL(BUFFER_MODE, ASCENDC_TPL_UI_LIST, 0, 1),
                                     ASCENDC_TPL_BOOL_SEL(IS_BF16, 0)),
                ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(D_T, C_DT_BF16),
                                     ASCENDC_TPL_UINT_SEL(BUFFER_MODE, ASCENDC_TPL_UI_LIST, 0, 1),
                                     ASCENDC_TPL_BOOL_SEL(IS_BF16, 1)));

}  // namespace hard_shrink_op
