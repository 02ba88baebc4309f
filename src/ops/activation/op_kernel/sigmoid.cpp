// Sigmoid as 1 / (1 + exp(-x)), in float.

#include "kernel_operator.h"
#include "sigmoid_tiling.h"

namespace sigmoid_op {

template <class T>
class Kernel {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR y, const TilingData& tiling) {
    const int64_t first = AscendC::GetBlockIdx() * tiling.blockLength;
    const int64_t length = min(tiling.blockLength, tiling.totalLength - first);
    const int64_t tile = tiling.tileLength;
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x) + first, length);
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + first, length);
    pipe_.InitBuffer(inputs_, kBuffers, tile * sizeof(T));
    pipe_.InitBuffer(outputs_, kBuffers, tile * sizeof(T));
    if constexpr (!kIsFloat) {
      pipe_.InitBuffer(wide_x_, tile * sizeof(float));
      pipe_.InitBuffer(wide_y_, tile * sizeof(float));
    }
    for (int64_t at = 0; at < length; at += tile) {
      const int64_t count = min(tile, length - at);
      CopyIn(at, count);
      Compute(count);
      CopyOut(at, count);
    }
  }

 private:
  static constexpr int kBuffers = 2;
  static constexpr bool kIsFloat = sizeof(T) == sizeof(float);

  // Overwrites x.
  __aicore__ static void Sigmoid(const AscendC::LocalTensor<float>& y,
                                 const AscendC::LocalTensor<float>& x, int64_t count) {
    AscendC::Muls(x, x, -1, count);
    AscendC::Exp(x, x, count);
    AscendC::Adds(x, x, 1, count);
    AscendC::Duplicate(y, 1, count);
    AscendC::Div(y, y, x, count);
  }

  __aicore__ void CopyIn(int64_t at, int64_t count) {
    const AscendC::LocalTensor<T> x = inputs_.template AllocTensor<T>();
    const AscendC::DataCopyExtParams row(1, count * sizeof(T), 0, 0, 0);
    AscendC::DataCopyPad(x, x_[at], row, {});
    inputs_.EnQue(x);
  }

  __aicore__ void Compute(int64_t count) {
    const AscendC::LocalTensor<T> x = inputs_.template DeQue<T>();
    const AscendC::LocalTensor<T> y = outputs_.template AllocTensor<T>();
    if constexpr (kIsFloat) {
      Sigmoid(y, x, count);
    } else {
      AscendC::Cast(wide_x_.Get<float>(), x, AscendC::RoundMode::CAST_NONE, count);
      Sigmoid(wide_y_.Get<float>(), wide_x_.Get<float>(), count);
      AscendC::Cast(y, wide_y_.Get<float>(), AscendC::RoundMode::CAST_RINT, count);
    }
    outputs_.EnQue(y);
    inputs_.FreeTensor(x);
  }

  __aicore__ void CopyOut(int64_t at, int64_t count) {
    const AscendC::LocalTensor<T> y = outputs_.template DeQue<T>();
    const AscendC::DataCopyExtParams row(1, count * sizeof(T), 0, 0, 0);
    AscendC::DataCopyPad(y_[at], y, row);
    outputs_.FreeTensor(y);
  }

  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, kBuffers> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, kBuffers> outputs_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> wide_x_, wide_y_;
  AscendC::GlobalTensor<T> x_, y_;
};

__global__ __aicore__ void sigmoid(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(TilingData);
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(0)) Kernel<float>().Run(x, y, data);
  if (TILING_KEY_IS(1)) Kernel<half>().Run(x, y, data);
  if (TILING_KEY_IS(27)) Kernel<bfloat16_t>().Run(x, y, data);
}

}  // namespace sigmoid_op
