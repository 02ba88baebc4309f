// y = x / (1 + exp(-scale * x)). The 16-bit dtypes are computed in float.
#include "kernel_operator.h"
#include "swish_tiling_data.h"

template <class T>
class KernelSwish {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR y, const SwishTilingData& tiling) {
    const int64_t first = AscendC::GetBlockIdx() * tiling.blockLength;
    const int64_t length = min(tiling.blockLength, tiling.totalLength - first);
    const int64_t tile = tiling.tileLength;
    scale_ = tiling.scale;
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x) + first, length);
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + first, length);
    pipe_.InitBuffer(inputs_, kBuffers, tile * sizeof(T));
    pipe_.InitBuffer(outputs_, kBuffers, tile * sizeof(T));
    pipe_.InitBuffer(wide_, tile * sizeof(float));
    pipe_.InitBuffer(divisors_, tile * sizeof(float));
    for (int64_t at = 0; at < length; at += tile) {
      const int64_t count = min(tile, length - at);
      CopyIn(at, count);
      Compute(count);
      CopyOut(at, count);
    }
  }

 private:
  static constexpr int kBuffers = 2;

  __aicore__ void CopyIn(int64_t at, int64_t count) {
    const AscendC::LocalTensor<T> x = inputs_.template AllocTensor<T>();
    AscendC::DataCopyPad(x, x_[at], RowOf(count), {});
    inputs_.EnQue(x);
  }

  __aicore__ void Compute(int64_t count) {
    const AscendC::LocalTensor<T> x = inputs_.template DeQue<T>();
    const AscendC::LocalTensor<T> y = outputs_.template AllocTensor<T>();
    if constexpr (sizeof(T) == sizeof(float)) {
      Swish(y, x, count);
    } else {
      const AscendC::LocalTensor<float> wide = wide_.Get<float>();
      AscendC::Cast(wide, x, AscendC::RoundMode::CAST_NONE, count);
      Swish(wide, wide, count);
      AscendC::Cast(y, wide, AscendC::RoundMode::CAST_RINT, count);
    }
    outputs_.EnQue(y);
    inputs_.FreeTensor(x);
  }

  __aicore__ void Swish(const AscendC::LocalTensor<float>& y, const AscendC::LocalTensor<float>& x,
                        int64_t count) {
    const AscendC::LocalTensor<float> divisors = divisors_.Get<float>();
    AscendC::Muls(divisors, x, -scale_, count);
    AscendC::Exp(divisors, divisors, count);
    AscendC::Adds(divisors, divisors, 1.0F, count);
    AscendC::Div(y, x, divisors, count);
  }

  __aicore__ void CopyOut(int64_t at, int64_t count) {
    const AscendC::LocalTensor<T> y = outputs_.template DeQue<T>();
    AscendC::DataCopyPad(y_[at], y, RowOf(count));
    outputs_.FreeTensor(y);
  }

  __aicore__ static AscendC::DataCopyExtParams RowOf(int64_t count) {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> wide_, divisors_;
  AscendC::GlobalTensor<T> x_, y_;
  float scale_ = 1;
};

extern "C" __global__ __aicore__ void swish(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/,
                                            GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(SwishTilingData);
  GET_TILING_DATA(data, tiling);
  KernelSwish<DTYPE_X>().Run(x, y, data);
}
