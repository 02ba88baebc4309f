#include "kernel_operator.h"
#include "repeat_tiling.h"

template <int kTimes>
__global__ __aicore__ void repeat(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(RepeatTiling);
  GET_TILING_DATA(data, tiling);
  ASSERT(GetBlockNum() == 1);
  AscendC::GlobalTensor<uint16_t> from, to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ uint16_t*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ uint16_t*>(y));
  for (int64_t i = 0; i < kTimes * data.length; ++i) to.SetValue(i, from.GetValue(i % data.length));
}
