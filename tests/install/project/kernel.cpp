#include "kernel_operator.h"
#include "tiling.h"

extern "C" __global__ __aicore__ void squares(GM_ADDR out, SquaresTiling tiling) {
  static_assert(POWER == 2);
  AscendC::GlobalTensor<int32_t> values;
  values.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(out));
  AscendC::TPipe pipe;
  AscendC::TBuf<> buffer;
  pipe.InitBuffer(buffer, 256 * 1024);  // only the product that it is built for has this much
  const auto x = buffer.Get<int32_t>();
  AscendC::CreateVecIndex(x, 0, tiling.count);
  AscendC::Mul(x, x, x, tiling.count);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(values, x, tiling.count);
}
