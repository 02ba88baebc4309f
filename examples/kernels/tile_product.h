// One tile of a matrix product, at the basic level: GM to L1, L1 to L0A and L0B, Mmad into L0C, and
// Fixpipe back to GM. The queues order the four pipes, and two buffers let them overlap.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;  // NOLINT(google-build-using-namespace, google-global-names-in-headers)

// A part of a matrix in GM, whose rows are `pitch` elements apart.
template <class T>
struct Window {
  GlobalTensor<T> start;
  int32_t pitch;
};

// The tile has kRows by kColumns elements at most, and K is taken kDepth at a time.
template <int32_t kRows, int32_t kColumns, int32_t kDepth>
class TileProduct {
 public:
  __aicore__ explicit TileProduct(TPipe& pipe) {
    pipe.InitBuffer(a1_, 2, kRows * kDepth * sizeof(half));
    pipe.InitBuffer(b1_, 2, kDepth * kColumns * sizeof(half));
    pipe.InitBuffer(a2_, 2, kRows * kDepth * sizeof(half));
    pipe.InitBuffer(b2_, 2, kDepth * kColumns * sizeof(half));
    pipe.InitBuffer(co1_, 1, kRows * kColumns * sizeof(float));
  }

  // c = a * b, where a is m by k. b is k by n, or n by k if it is transposed.
  __aicore__ void Run(const Window<float>& c, const Window<half>& a, const Window<half>& b,
                      bool b_is_transposed, int32_t m, int32_t n, int32_t k) {
    LocalTensor<float> sums = co1_.AllocTensor<float>();
    for (int32_t at = 0; at < k; at += kDepth) {
      const int32_t depth = min(kDepth, k - at);
      CopyIn(a1_, a.start[at], a.pitch, m, depth);
      LoadA(m, depth);
      if (b_is_transposed) {
        CopyIn(b1_, b.start[at], b.pitch, n, depth);
        LoadTransposedB(n, depth);
      } else {
        CopyIn(b1_, b.start[int64_t{at} * b.pitch], b.pitch, depth, n);
        LoadB(n, depth);
      }
      Multiply(sums, m, n, depth, at == 0);
    }
    co1_.EnQue(sums);
    sums = co1_.DeQue<float>();
    FixpipeParamsV220 shape;
    shape.mSize = m;
    shape.nSize = n;
    shape.srcStride = Fractals(m) * 16;
    shape.dstStride = c.pitch;
    Fixpipe(c.start, sums, shape);
    co1_.FreeTensor(sums);
  }

 private:
  static constexpr int32_t kFractal = 16 * 16;  // elements

  __aicore__ static int32_t Fractals(int32_t count) { return (count + 15) / 16; }

  // In L1 a matrix lies in bands of 16 columns, so each 16 rows of a band are a fractal.
  template <class Queue>
  __aicore__ static void CopyIn(Queue& queue, const GlobalTensor<half>& from, int32_t pitch,
                                int32_t rows, int32_t columns) {
    const LocalTensor<half> bands = queue.template AllocTensor<half>();
    // The copy pads the columns with zeros, but not the rows.
    if (rows % 16 != 0) {
      InitConstValue(bands, {1, Fractals(rows) * 16 * Fractals(columns), 0, 0});
      PipeBarrier<PIPE_MTE2>();
    }
    DataCopy(bands, from, Nd2NzParams(1, rows, columns, 0, pitch, Fractals(rows) * 16, 1, 0));
    queue.EnQue(bands);
  }

  // L0A wants the fractals of the first 16 rows, then those of the next 16, and so on.
  __aicore__ void LoadA(int32_t m, int32_t depth) {
    const LocalTensor<half> bands = a1_.DeQue<half>();
    const LocalTensor<half> a = a2_.AllocTensor<half>();
    LoadData2DParams row;
    row.repeatTimes = Fractals(depth);
    row.srcStride = Fractals(m);
    for (int32_t i = 0; i < Fractals(m); ++i)
      LoadData(a[i * Fractals(depth) * kFractal], bands[i * kFractal], row);
    a2_.EnQue(a);
    a1_.FreeTensor(bands);
  }

  // L0B wants the fractals in that order too, but each of them turned.
  __aicore__ void LoadB(int32_t n, int32_t depth) {
    const LocalTensor<half> bands = b1_.DeQue<half>();
    const LocalTensor<half> b = b2_.AllocTensor<half>();
    LoadData2DParams row;
    row.repeatTimes = Fractals(n);
    row.srcStride = Fractals(depth);
    row.ifTranspose = true;
    for (int32_t i = 0; i < Fractals(depth); ++i)
      LoadData(b[i * Fractals(n) * kFractal], bands[i * kFractal], row);
    b2_.EnQue(b);
    b1_.FreeTensor(bands);
  }

  // The bands of a transposed B are already what L0B wants.
  __aicore__ void LoadTransposedB(int32_t n, int32_t depth) {
    const LocalTensor<half> bands = b1_.DeQue<half>();
    const LocalTensor<half> b = b2_.AllocTensor<half>();
    LoadData2DParams all;
    all.repeatTimes = Fractals(n) * Fractals(depth);
    all.srcStride = 1;
    LoadData(b, bands, all);
    b2_.EnQue(b);
    b1_.FreeTensor(bands);
  }

  __aicore__ void Multiply(const LocalTensor<float>& sums, int32_t m, int32_t n, int32_t depth,
                           bool is_first) {
    const LocalTensor<half> a = a2_.DeQue<half>();
    const LocalTensor<half> b = b2_.DeQue<half>();
    MmadParams sizes(m, n, depth);
    sizes.cmatrixInitVal = is_first;
    Mmad(sums, a, b, sizes);
    // A small tile would still be on its way into L0C when the next Mmad adds to it.
    if (Fractals(m) * Fractals(n) < 10) PipeBarrier<PIPE_M>();
    a2_.FreeTensor(a);
    b2_.FreeTensor(b);
  }

  TQue<TPosition::A1, 1> a1_;
  TQue<TPosition::B1, 1> b1_;
  TQue<TPosition::A2, 1> a2_;
  TQue<TPosition::B2, 1> b2_;
  TQue<TPosition::CO1, 1> co1_;
};

template <class T>
__aicore__ GlobalTensor<T> TensorAt(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}
