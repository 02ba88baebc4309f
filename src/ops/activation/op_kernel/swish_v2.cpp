// Swish: float directly, and the 16-bit types by way of float.

#include "kernel_operator.h"
#include "swish_tiling.h"

namespace swish_op {

template <class T, class Derived>
class KernelBase {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR y, const TilingData& tiling) {
    const int64_t block = AscendC::GetBlockIdx();
    const int64_t first = block * tiling.formerLength;
    const int64_t length = block < tiling.formerNum ? tiling.formerLength : tiling.tailLength;
    const int64_t tile = tiling.tileLength;
    scale_ = tiling.scale;
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x) + first, length);
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + first, length);
    pipe_.InitBuffer(inputs_, kBuffers, tile * sizeof(T));
    pipe_.InitBuffer(outputs_, kBuffers, tile * sizeof(T));
    pipe_.InitBuffer(saved_, tile * sizeof(float));
    pipe_.InitBuffer(ones_, tile * sizeof(float));
    static_cast<Derived*>(this)->Init(pipe_, tile);
    for (int64_t at = 0; at < length; at += tile) {
      const int64_t count = min(tile, length - at);
      CopyIn(at, count);
      Compute(count);
      CopyOut(at, count);
    }
  }

 protected:
  // Overwrites x. y may be x.
  __aicore__ void Swish(const AscendC::LocalTensor<float>& y, const AscendC::LocalTensor<float>& x,
                        int64_t count) {
    const auto saved = saved_.Get<float>();
    const auto ones = ones_.Get<float>();
    AscendC::Adds(saved, x, 0, count);
    AscendC::Muls(x, x, scale_, count);
    AscendC::Muls(x, x, -1, count);
    AscendC::Exp(x, x, count);
    AscendC::Adds(x, x, 1, count);
    AscendC::Duplicate(ones, 1, count);
    AscendC::Div(x, ones, x, count);
    AscendC::Mul(y, saved, x, count);
  }

 private:
  static constexpr int kBuffers = 2;
  static constexpr int kQueueDepth = 1;

  __aicore__ void CopyIn(int64_t at, int64_t count) {
    const AscendC::LocalTensor<T> x = inputs_.template AllocTensor<T>();
    const AscendC::DataCopyExtParams row(1, count * sizeof(T), 0, 0, 0);
    AscendC::DataCopyPad(x, x_[at], row, {});
    inputs_.EnQue(x);
  }

  __aicore__ void Compute(int64_t count) {
    const AscendC::LocalTensor<T> x = inputs_.template DeQue<T>();
    const AscendC::LocalTensor<T> y = outputs_.template AllocTensor<T>();
    static_cast<Derived*>(this)->Apply(y, x, count);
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
  AscendC::TQue<AscendC::TPosition::VECIN, kQueueDepth> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, kQueueDepth> outputs_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> saved_, ones_;
  AscendC::GlobalTensor<T> x_, y_;
  float scale_ = 1;
};

template <class T>
class DirectKernel : public KernelBase<T, DirectKernel<T>> {
 public:
  __aicore__ void Init(AscendC::TPipe& /*pipe*/, int64_t /*tile*/) {}

  __aicore__ void Apply(const AscendC::LocalTensor<T>& y, const AscendC::LocalTensor<T>& x,
                        int64_t count) {
    this->Swish(y, x, count);
  }
};

template <class T>
class UpcastKernel : public KernelBase<T, UpcastKernel<T>> {
 public:
  __aicore__ void Init(AscendC::TPipe& pipe, int64_t tile) {
    pipe.InitBuffer(wide_, tile * sizeof(float));
  }

  __aicore__ void Apply(const AscendC::LocalTensor<T>& y, const AscendC::LocalTensor<T>& x,
                        int64_t count) {
    const auto wide = wide_.Get<float>();
    AscendC::Cast(wide, x, AscendC::RoundMode::CAST_NONE, count);
    this->Swish(wide, wide, count);
    AscendC::Cast(y, wide, AscendC::RoundMode::CAST_RINT, count);
  }

 private:
  AscendC::TBuf<AscendC::TPosition::VECCALC> wide_;
};

template <class D_T_X>
__global__ __aicore__ void swish_v2(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(TilingData, data, tiling);
  if constexpr (sizeof(D_T_X) == sizeof(float)) {
    DirectKernel<D_T_X>().Run(x, y, data);
  } else {
    UpcastKernel<D_T_X>().Run(x, y, data);
  }
}

}  // namespace swish_op
