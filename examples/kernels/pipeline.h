// The three stages of an elementwise kernel, double-buffered. sigmoid.asc has them written out.
#pragma once

#include "harness.h"
#include "kernel_operator.h"

using Tile = AscendC::LocalTensor<float>;

// Calls compute(out, in) on each tile of this block's share, with one tile in `in` for each input.
template <int kInputs, class Compute>
__aicore__ void ForEachTile(GM_ADDR const (&inputs)[kInputs], GM_ADDR output, Compute compute) {
  AscendC::TPipe pipe;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> in_queues[kInputs];
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> out_queue;
  AscendC::GlobalTensor<float> in_gm[kInputs];
  AscendC::GlobalTensor<float> out_gm;
  for (int i = 0; i < kInputs; ++i) {
    in_gm[i].SetGlobalBuffer(reinterpret_cast<__gm__ float*>(inputs[i]), kTotalLength);
    pipe.InitBuffer(in_queues[i], 2, kTileLength * sizeof(float));
  }
  out_gm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(output), kTotalLength);
  pipe.InitBuffer(out_queue, 2, kTileLength * sizeof(float));

  const int64_t share = kTotalLength / AscendC::GetBlockNum();
  const int64_t first = share * AscendC::GetBlockIdx();
  for (int64_t at = first; at < first + share; at += kTileLength) {
    Tile in[kInputs];
    for (int i = 0; i < kInputs; ++i) {
      in[i] = in_queues[i].template AllocTensor<float>();
      AscendC::DataCopy(in[i], in_gm[i][at], kTileLength);
      in_queues[i].EnQue(in[i]);
    }

    for (int i = 0; i < kInputs; ++i) in[i] = in_queues[i].template DeQue<float>();
    Tile out = out_queue.AllocTensor<float>();
    compute(out, in);
    out_queue.EnQue(out);
    for (int i = 0; i < kInputs; ++i) in_queues[i].FreeTensor(in[i]);

    out = out_queue.DeQue<float>();
    AscendC::DataCopy(out_gm[at], out, kTileLength);
    out_queue.FreeTensor(out);
  }
}
