// Infer and Build for the variance and its forms, and LogSumExp.
#pragma once

#include <algorithm>
#include <numbers>

#include "ops/comparison/rows.h"
#include "ops/reduction/reduction.h"
#include "ops/reduction/rows.h"
#include "ops/transcendental/rows.h"

namespace foothill {

template <class Args>
concept SpreadRow =
    OneOf<Args, VarCorrectionArguments, StdArguments, VarMeanArguments, StdMeanCorrectionArguments>;

template <SpreadRow Args>
Reduction SpreadOf(const Args& args) {
  return {args.self, args.dims != nullptr ? *args.dims : std::span<const int64_t>(), args.keepDims};
}

template <SpreadRow Args>
void Infer(const Args& args, Outputs& outputs) {
  SpreadOf(args).Expect(args.out, args.self.dtype, outputs);
  if constexpr (requires { args.mean; }) SpreadOf(args).Expect(args.mean, args.self.dtype, outputs);
}

template <SpreadRow Args>
void Build(const Args& args, Plan& plan) {
  const Reduction reduction = SpreadOf(args);
  const Term x(plan, args.self);
  const Term mean = x.Mean(reduction.is_reduced);
  const Term variance = (x - mean).Reduce(reduction.is_reduced, ReduceStep::Kind::kSumOfSquares) /
                        std::max<Real>(reduction.count - static_cast<Real>(args.correction), 0);
  (OneOf<Args, StdArguments, StdMeanCorrectionArguments> ? variance.Power(0.5) : variance)
      .Store(&args.out);
  if constexpr (requires { args.mean; }) mean.Store(&args.mean);
}

inline void Infer(const LogSumExpArguments& args, Outputs& outputs) {
  Reduction(args.self, args.dims, args.keepDims)
      .Expect(args.out, IsFloating(args.self.dtype) ? args.self.dtype : ACL_FLOAT, outputs);
}

inline void Build(const LogSumExpArguments& args, Plan& plan) {
  const DimensionSet dims = Reduction(args.self, args.dims, args.keepDims).is_reduced;
  const Term x(plan, args.self);
  const Term greatest = x.Reduce(dims, ReduceStep::Kind::kMax);
  const Term shift = greatest.Apply(kIsFiniteFunction).Choose(greatest, x.Of(0));
  ((x - shift).Exp().Reduce(dims).Apply(kLog2Function) * std::numbers::ln2_v<Real> + shift)
      .Store(&args.out);
}

}  // namespace foothill
