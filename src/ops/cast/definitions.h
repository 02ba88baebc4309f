#pragma once

#include <algorithm>

#include "ops/cast/rows.h"

namespace foothill {

inline void Infer(const CastArguments& args, Outputs& outputs) {
  outputs.Expect(args.out, {.like = args.self,
                            .dtype = NumberDtype(args.dtype),
                            .shape_reason = "like self",
                            .dtype_reason = "as dtype says"});
}

inline void Build(const CastArguments& args, Plan& plan) { plan.Copy(args.self, args.out); }

inline void Infer(const InplaceCopyArguments& args, Outputs& /*outputs*/) {
  const std::optional<TensorView> both = Broadcast(args.selfRef, args.src);
  if (!both || !std::ranges::equal(both->shape(), args.selfRef.shape())) {
    FailInvalid("src has shape {}, which does not broadcast to selfRef's {}",
                ShapeText(args.src.shape()), ShapeText(args.selfRef.shape()));
  }
}

inline void Build(const InplaceCopyArguments& args, Plan& plan) {
  plan.Copy(args.src, args.selfRef);
}

}  // namespace foothill
