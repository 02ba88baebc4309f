// What Swish's host side and kernel agree on.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

namespace swish_op {

// The lengths count elements.
struct TilingData {
  int64_t formerNum = 0;  // all the blocks but the last
  int64_t formerLength = 0;
  int64_t tailLength = 0;
  int64_t tileLength = 0;
  float scale = 1;
};

ASCENDC_TPL_ARGS_DECL(SwishV2,
                      ASCENDC_TPL_DATATYPE_DECL(D_T_X, C_DT_FLOAT, C_DT_FLOAT16, C_DT_BF16));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(D_T_X, C_DT_FLOAT, C_DT_FLOAT16,
                                                              C_DT_BF16)));

}  // namespace swish_op
