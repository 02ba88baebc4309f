// HardShrink as two compares and two selects. bf16 is compared as float.

#include "hard_shrink_tiling.h"
#include "kernel_operator.h"

namespace hard_shrink_op {

template <class T, int kBuffers, bool kIsBf16>
class Kernel {
 public:
  __aicore__ void Run(GM_ADDR self, GM_ADDR out, const TilingData& tiling) {
    const int64_t first = AscendC::GetBlockIdx() * tiling.blockFactor;
    const int64_t length = min(tiling.blockFactor, tiling.totalNum - first);
    if (length <= 0) return;
    self_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(self) + first, length);
    out_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(out) + first, length);
    const int64_t tile = min(tiling.ubFactor, WholeRepeats(length));
    Init(tile, tiling.lambd);
    for (int64_t at = 0; at < length; at += tile) {
      const int64_t count = min(tile, length - at);
      CopyIn(at, count);
      Compute(WholeRepeats(count));
      CopyOut(at, count);
    }
  }

 private:
  using Compared = std::conditional_t<kIsBf16, float, T>;

  // Compare and Select take nothing less. The extra lanes are computed and dropped.
  __aicore__ static int64_t WholeRepeats(int64_t count) {
    constexpr int64_t kLanes = AscendC::ONE_REPEAT_BYTE_SIZE / sizeof(Compared);
    return (count + kLanes - 1) / kLanes * kLanes;
  }

  __aicore__ void Init(int64_t tile, float lambd) {
    pipe_.InitBuffer(inputs_, kBuffers, tile * sizeof(T));
    pipe_.InitBuffer(outputs_, kBuffers, tile * sizeof(T));
    pipe_.InitBuffer(upper_, tile * sizeof(Compared));
    pipe_.InitBuffer(lower_, tile * sizeof(Compared));
    pipe_.InitBuffer(above_, tile * sizeof(Compared));
    pipe_.InitBuffer(bits_, tile / 8);
    if constexpr (kIsBf16) pipe_.InitBuffer(wide_, tile * sizeof(float));
    AscendC::Duplicate(upper_.Get<Compared>(), static_cast<Compared>(lambd), tile);
    AscendC::Duplicate(lower_.Get<Compared>(), static_cast<Compared>(-lambd), tile);
  }

  __aicore__ void CopyIn(int64_t at, int64_t count) {
    const AscendC::LocalTensor<T> x = inputs_.template AllocTensor<T>();
    const AscendC::DataCopyExtParams row(1, count * sizeof(T), 0, 0, 0);
    AscendC::DataCopyPad(x, self_[at], row, {});
    inputs_.EnQue(x);
  }

  __aicore__ void Shrink(const AscendC::LocalTensor<Compared>& y,
                         const AscendC::LocalTensor<Compared>& x, int64_t count) {
    using AscendC::CMPMODE;
    using AscendC::SELMODE;
    const auto bits = bits_.Get<uint8_t>();
    const auto above = above_.Get<Compared>();
    AscendC::Compare(bits, x, upper_.Get<Compared>(), CMPMODE::GT, count);
    AscendC::Select(above, bits, x, 0, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
    AscendC::Compare(bits, x, lower_.Get<Compared>(), CMPMODE::LT, count);
    AscendC::Select(y, bits, x, above, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
  }

  __aicore__ void Compute(int64_t count) {
    const AscendC::LocalTensor<T> x = inputs_.template DeQue<T>();
    const AscendC::LocalTensor<T> y = outputs_.template AllocTensor<T>();
    if constexpr (kIsBf16) {
      const auto wide = wide_.Get<float>();
      AscendC::Cast(wide, x, AscendC::RoundMode::CAST_NONE, count);
      Shrink(wide, wide, count);
      AscendC::Cast(y, wide, AscendC::RoundMode::CAST_RINT, count);
    } else {
      Shrink(y, x, count);
    }
    outputs_.EnQue(y);
    inputs_.FreeTensor(x);
  }

  __aicore__ void CopyOut(int64_t at, int64_t count) {
    const AscendC::LocalTensor<T> y = outputs_.template DeQue<T>();
    const AscendC::DataCopyExtParams row(1, count * sizeof(T), 0, 0, 0);
    AscendC::DataCopyPad(out_[at], y, row);
    outputs_.FreeTensor(y);
  }

  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, kBuffers> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, kBuffers> outputs_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> upper_, lower_, above_, bits_, wide_;
  AscendC::GlobalTensor<T> self_, out_;
};

template <class D_T, int BUFFER_MODE, int IS_BF16>
__global__ __aicore__ void hard_shrink(GM_ADDR self, GM_ADDR out, GM_ADDR /*workspace*/,
                                       GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(TilingData, data, tiling);
  Kernel<D_T, BUFFER_MODE + 1, IS_BF16 == 1>().Run(self, out, data);
}

}  // namespace hard_shrink_op
