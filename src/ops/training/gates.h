// Infer and Build for the activations that are formulas of other functions.
#pragma once

#include "ops/activation/rows.h"
#include "ops/comparison/rows.h"
#include "ops/math/rows.h"
#include "ops/term.h"
#include "ops/training/rows.h"
#include "ops/transcendental/rows.h"

namespace foothill {

inline Term AtLeast(const Term& x, Real least) {
  const Term bound = x.Of(least);
  return x.Apply(kMaximumFunction, {&bound});
}

inline Term LogSigmoid(const Term& x) {
  return (AtLeast(x * -1, 0) + (x.Apply(kAbsFunction) * -1).Exp().Apply(kLog1pFunction)) * -1;
}

template <OneOf<LogSigmoidArguments, LogSigmoidForwardArguments, LogSigmoidBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  if constexpr (requires { args.gradOutput; }) RequireShapeOf(args.gradOutput, args.self);
  outputs.Like(args.out, args.self);
  if constexpr (std::is_same_v<Args, LogSigmoidForwardArguments>) {
    if (args.buffer != nullptr) outputs.Accept(*args.buffer);
  }
}

template <OneOf<LogSigmoidArguments, LogSigmoidForwardArguments> Args>
void Build(const Args& args, Plan& plan) {
  LogSigmoid(Term(plan, args.self)).Store(&args.out);
}

inline void Build(const LogSigmoidBackwardArguments& args, Plan& plan) {
  ((Term(plan, args.self) * -1).Apply(kSigmoidFunction) * Term(plan, args.gradOutput))
      .Store(&args.out);
}

// Returns the first or the second half along a dimension.
inline Tensor HalfOf(const Tensor& whole, int64_t given_dim, int64_t which) {
  const size_t dim = DimensionOf(whole, given_dim);
  if (whole.rank == 0 || whole.dims[dim] % 2 != 0)
    FailInvalid("self has shape {}; its length along dim must be even", ShapeText(whole.shape()));
  return Narrowed(whole, dim, which * whole.dims[dim] / 2, whole.dims[dim] / 2);
}

inline void Infer(const GluArguments& args, Outputs& outputs) {
  outputs.Expect(args.out, {.like = HalfOf(args.self, args.dim, 0),
                            .dtype = args.self.dtype,
                            .shape_reason = "half of self"});
}

inline void Build(const GluArguments& args, Plan& plan) {
  const Term gate = Term(plan, HalfOf(args.self, args.dim, 1)).Apply(kSigmoidFunction);
  (gate * gate.Of(HalfOf(args.self, args.dim, 0))).Store(&args.out);
}

inline void Infer(const GluBackwardArguments& args, Outputs& outputs) {
  const Tensor half = HalfOf(args.self, args.dim, 0);
  RequireShape(args.gradOutput, half.shape(), "half of self");
  outputs.Like(args.out, args.self);
}

inline void Build(const GluBackwardArguments& args, Plan& plan) {
  const Term gate = Term(plan, HalfOf(args.self, args.dim, 1)).Apply(kSigmoidFunction);
  const Term gated = gate * gate.Of(args.gradOutput);
  const Tensor second = HalfOf(args.out, args.dim, 1);
  (gated * gate.Of(HalfOf(args.self, args.dim, 0)) * (gate * -1 + 1)).Store(&second);
  plan.Copy(gated.Value(), HalfOf(args.out, args.dim, 0));
}

}  // namespace foothill
