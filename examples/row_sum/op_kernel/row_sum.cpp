// The build defines DTYPE_X as the type of the input x. Sums are taken in float, whatever that is.
#include "kernel_operator.h"

template <class T>
class RowSumKernel {
 public:
  __aicore__ RowSumKernel(GM_ADDR x, GM_ADDR y, const RowSumTiling& tiling) : tiling_(tiling) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x), tiling.rows * tiling.columns);
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), tiling.rows);
    pipe_.InitBuffer(tiles_, 2, tiling.tileLength * sizeof(T));
    pipe_.InitBuffer(results_, 1, kBlockBytes);
    pipe_.InitBuffer(wide_, tiling.tileLength * sizeof(float));
    pipe_.InitBuffer(totals_, tiling.tileLength * sizeof(float));
  }

  __aicore__ void Run() {
    const int64_t first = AscendC::GetBlockIdx() * tiling_.blockRows;
    const int64_t end = min(first + tiling_.blockRows, tiling_.rows);
    // Each lane keeps a total of its own, and the lanes are added up once, at the row's end.
    const auto lanes =
        static_cast<int32_t>(max(min(tiling_.tileLength, tiling_.columns), int64_t{1}));
    for (int64_t row = first; row < end; ++row) {
      AscendC::Duplicate(totals_.Get<float>(), 0.0F, lanes);
      for (int64_t at = 0; at < tiling_.columns; at += tiling_.tileLength) {
        const auto count = static_cast<int32_t>(min(tiling_.tileLength, tiling_.columns - at));
        CopyIn(row * tiling_.columns + at, count);
        Accumulate(count);
      }
      Reduce(lanes);
      CopyOut(row);
    }
  }

 private:
  static constexpr int32_t kBlockBytes = 32;

  __aicore__ void CopyIn(int64_t offset, int32_t count) {
    const AscendC::LocalTensor<T> tile = tiles_.AllocTensor<T>();
    const AscendC::DataCopyExtParams row{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    AscendC::DataCopyPad(tile, x_[offset], row, {false, 0, 0, 0});
    tiles_.EnQue(tile);
  }

  __aicore__ void Accumulate(int32_t count) {
    AscendC::LocalTensor<T> tile = tiles_.DeQue<T>();
    const AscendC::LocalTensor<float> totals = totals_.Get<float>();
    if constexpr (AscendC::IsSameType<T, float>::value) {
      AscendC::Add(totals, totals, tile, count);
    } else {
      AscendC::Cast(wide_.Get<float>(), tile, AscendC::RoundMode::CAST_NONE, count);
      AscendC::Add(totals, totals, wide_.Get<float>(), count);
    }
    tiles_.FreeTensor(tile);
  }

  __aicore__ void Reduce(int32_t lanes) {
    const AscendC::LocalTensor<T> result = results_.AllocTensor<T>();
    const AscendC::LocalTensor<float> totals = totals_.Get<float>();
    if constexpr (AscendC::IsSameType<T, float>::value) {
      AscendC::ReduceSum(result, totals, wide_.Get<float>(), lanes);
    } else {
      AscendC::ReduceSum(totals, totals, wide_.Get<float>(), lanes);
      AscendC::Cast(result, totals, AscendC::RoundMode::CAST_RINT, 1);
    }
    results_.EnQue(result);
  }

  // DataCopyPad writes exactly one element, so it cannot touch the rows of another block.
  __aicore__ void CopyOut(int64_t row) {
    AscendC::LocalTensor<T> result = results_.DeQue<T>();
    AscendC::DataCopyPad(y_[row], result, AscendC::DataCopyExtParams{1, sizeof(T), 0, 0, 0});
    results_.FreeTensor(result);
  }

  const RowSumTiling& tiling_;
  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 2> tiles_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> results_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> wide_, totals_;
  AscendC::GlobalTensor<T> x_, y_;
};

extern "C" __global__ __aicore__ void row_sum(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/,
                                              GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  RowSumKernel<DTYPE_X>(x, y, data).Run();
}
