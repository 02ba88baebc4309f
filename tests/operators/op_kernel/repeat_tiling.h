#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct RepeatTiling {
  int64_t length;
};

ASCENDC_TPL_ARGS_DECL(Repeat,
                      ASCENDC_TPL_UINT_DECL(kTimes, ASCENDC_TPL_8_BW, ASCENDC_TPL_UI_LIST, 2, 3));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(kTimes, ASCENDC_TPL_UI_LIST, 2, 3)));
