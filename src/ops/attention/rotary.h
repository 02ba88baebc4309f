// Infer and Build for the rotary position embedding.
#pragma once

#include "ops/attention/rows.h"

namespace foothill {

inline void Infer(const RotaryPositionEmbeddingArguments& args, Outputs& outputs) {
  RequireRank(args.x, 1, kMaxRank - 1);
  RequireWithin("mode", args.mode, 0, 3);
  const int64_t parts = args.mode == 2 ? 4 : 2;
  if (args.x.dims[args.x.rank - 1] % parts != 0) {
    FailInvalid("x has shape {}; in mode {} its last dimension must be a multiple of {}",
                ShapeText(args.x.shape()), args.mode, parts);
  }
  RequireBroadcastsTo(args.cos, args.x.shape());
  RequireBroadcastsTo(args.sin, args.x.shape());
  outputs.Like(args.out, args.x);
}

inline void Build(const RotaryPositionEmbeddingArguments& args, Plan& plan) {
  const size_t last = args.x.rank - 1;
  const int64_t half = args.x.dims[last] / 2;
  const auto lines = [&](const Tensor& tensor) {
    const Tensor whole = Expanded(tensor, args.x.shape());
    return args.mode == 2 ? Split(whole, last, 2, half) : whole;
  };
  Tensor x = lines(args.x);
  if (args.mode == 3)
    x = Reshaped(plan, Transposed(Split(x, last, half, 2), last, last + 1), x.shape());
  plan.Add(RotateStep{args.mode == 1 ? RotateStep::Pairs::kNeighbours : RotateStep::Pairs::kHalves},
           {Read(x), Read(lines(args.cos)), Read(lines(args.sin)), Write(lines(args.out))});
}

}  // namespace foothill
