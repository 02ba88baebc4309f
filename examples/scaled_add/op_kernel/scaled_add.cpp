// The build defines DTYPE_X as the type of the input x.
#include "kernel_operator.h"

class ScaledAddKernel {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR y, GM_ADDR z, const ScaledAddTiling& tiling) {
    const int64_t first = AscendC::GetBlockIdx() * tiling.blockLength;
    const int64_t length = min(tiling.blockLength, tiling.totalLength - first);
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x) + first, length);
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + first, length);
    z_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z) + first, length);
    pipe_.InitBuffer(xs_, kBuffers, tiling.tileLength * sizeof(T));
    pipe_.InitBuffer(ys_, kBuffers, tiling.tileLength * sizeof(T));
    pipe_.InitBuffer(zs_, kBuffers, tiling.tileLength * sizeof(T));
    for (int64_t at = 0; at < length; at += tiling.tileLength) {
      const auto count = static_cast<int32_t>(min(tiling.tileLength, length - at));
      CopyIn(xs_, x_[at], count);
      CopyIn(ys_, y_[at], count);
      Compute(static_cast<T>(tiling.alpha), count);
      CopyOut(z_[at], count);
    }
  }

 private:
  using T = DTYPE_X;
  static constexpr int32_t kBuffers = 2;
  using Inputs = AscendC::TQue<AscendC::TPosition::VECIN, kBuffers>;

  // DataCopyPad moves any number of bytes, where DataCopy moves only whole blocks of 32.
  __aicore__ static AscendC::DataCopyExtParams Row(int32_t count) {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  __aicore__ static void CopyIn(Inputs& queue, const AscendC::GlobalTensor<T>& from,
                                int32_t count) {
    const AscendC::LocalTensor<T> tile = queue.AllocTensor<T>();
    AscendC::DataCopyPad(tile, from, Row(count), {false, 0, 0, 0});
    queue.EnQue(tile);
  }

  __aicore__ void Compute(T alpha, int32_t count) {
    AscendC::LocalTensor<T> x = xs_.DeQue<T>();
    AscendC::LocalTensor<T> y = ys_.DeQue<T>();
    const AscendC::LocalTensor<T> z = zs_.AllocTensor<T>();
    AscendC::Muls(z, y, alpha, count);
    AscendC::Add(z, x, z, count);
    zs_.EnQue(z);
    xs_.FreeTensor(x);
    ys_.FreeTensor(y);
  }

  __aicore__ void CopyOut(const AscendC::GlobalTensor<T>& to, int32_t count) {
    AscendC::LocalTensor<T> z = zs_.DeQue<T>();
    AscendC::DataCopyPad(to, z, Row(count));
    zs_.FreeTensor(z);
  }

  AscendC::TPipe pipe_;
  Inputs xs_, ys_;
  AscendC::TQue<AscendC::TPosition::VECOUT, kBuffers> zs_;
  AscendC::GlobalTensor<T> x_, y_, z_;
};

extern "C" __global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z,
                                                 GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  ScaledAddKernel().Run(x, y, z, data);
}
