// Infer and Build for the activations that are formulas of other functions.
#pragma once

#include "ops/activation/rows.h"
#include "ops/arithmetic/rows.h"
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

inline void Infer(const CeluArguments& args, Outputs& outputs) {
  if (args.alpha.Exactly() == 0) FailInvalid("alpha is 0, by which Celu would divide");
  InferElementwise(args.all, outputs);
}

inline void Build(const CeluArguments& args, Plan& plan) {
  plan.Map({&kEluFunction, args.self.dtype, {args.alpha.Exactly(), 1, 1 / args.alpha.Exactly()}},
           {args.self}, args.out);
}

inline void Build(const AddReluArguments& args, Plan& plan) {
  const aclDataType dtype = PromotedDtypeOf(args.all);
  const Tensor sum = plan.PrivateTemporary(dtype, args.out.shape());
  plan.Map({&kAddFunction, dtype, {ScalarIn(dtype, args.alpha)}}, {args.self, args.other}, sum);
  plan.Map({&kMaximumFunction, dtype}, {sum, plan.Number(dtype, 0)}, args.out);
}

template <OneOf<PreluArguments, PreluBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  if (args.weight.Count() != 1)
    RequireCount(&args.weight, args.self.rank > 1 ? args.self.dims[1] : 1, "one for each channel");
  if constexpr (requires { args.gradOutput; }) {
    RequireShapeOf(args.gradOutput, args.self);
    outputs.Like(args.gradInput, args.self);
    outputs.Like(args.gradWeight, args.weight);
  } else {
    outputs.Like(args.out, args.self);
  }
}

template <OneOf<PreluArguments, PreluBackwardArguments> Args>
void Build(const Args& args, Plan& plan) {
  Shape by_channel;
  if (args.weight.Count() != 1) by_channel.Append(args.weight.Count());
  while (by_channel.size() + 1 < args.self.rank) by_channel.Append(1);
  const Term x(plan, args.self);
  const Term slopes(plan, Reshaped(plan, args.weight, by_channel));
  const Term zero = x.Of(0);
  const Term is_positive = x.Apply(kGtTensorFunction, {&zero});
  if constexpr (requires { args.gradOutput; }) {
    const Term g(plan, args.gradOutput);
    is_positive.Choose(zero, g * x)
        .Reduce(~DimensionsFrom(1, args.weight.Count() == 1 ? 1 : 2))
        .Store(&args.gradWeight);
    is_positive.Choose(g, g * slopes).Store(&args.gradInput);
  } else {
    is_positive.Choose(x, x * slopes).Store(&args.out);
  }
}

template <
    OneOf<LogitArguments, LogitGradArguments, FastGeluArguments, FastGeluBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  InferElementwise(args.all, outputs);
}

inline void Build(const LogitArguments& args, Plan& plan) {
  Term x(plan, args.self);
  const Term most = x.Of(1 - args.eps);
  const Term least = x.Of(args.eps);
  // An eps above one half puts the bounds out of order, and the lower one then comes first.
  if (args.eps >= 0)
    x = x.Apply(kLtTensorFunction, {&least}).Choose(least, x.Apply(kMinimumFunction, {&most}));
  (x / (x * -1 + 1)).Apply(kLogFunction).Store(&args.out);
}

inline void Build(const LogitGradArguments& args, Plan& plan) {
  const Term x(plan, args.self);
  const Term least = x.Of(std::max(args.eps, 0.0));
  const Term most = x.Of(1 - std::max(args.eps, 0.0));
  (x.Apply(kLtTensorFunction, {&least}) + x.Apply(kGtTensorFunction, {&most}))
      .Choose(x.Of(args.eps < 0 ? NAN : 0), x.Of(args.gradOutput) / (x * (x * -1 + 1)))
      .Store(&args.out);
}

inline constexpr Real kFastGeluSlope = 1.702L;

inline void Build(const FastGeluArguments& args, Plan& plan) {
  plan.Map({&kSwishFunction, args.self.dtype, {kFastGeluSlope}}, {args.self}, args.out);
}

inline void Build(const FastGeluBackwardArguments& args, Plan& plan) {
  plan.Map({&kSwishBackwardFunction, args.self.dtype, {kFastGeluSlope}},
           {args.gradOutput, args.self}, args.out);
}

inline void Infer(const GeluMulArguments& args, Outputs& outputs) {
  outputs.Expect(
      args.out,
      {.like = HalfOf(args.self, -1, 0), .dtype = args.self.dtype, .shape_reason = "half of self"});
}

inline void Build(const GeluMulArguments& args, Plan& plan) {
  const Term gate(plan, HalfOf(args.self, -1, 0));
  (gate.Apply(args.approximate == "tanh" ? kGeluV2Function : kGeluFunction) *
   gate.Of(HalfOf(args.self, -1, 1)))
      .Store(&args.out);
}

inline void Infer(const GeGluV3BackwardArguments& args, Outputs& outputs) {
  RequireWithin("approximate", args.approximate, 0, 1);
  RequireShape(args.gradOutput, Shape(HalfOf(args.self, args.dim, 0).shape()), "half of self");
  outputs.Like(args.out, args.self);
}

inline void Build(const GeGluV3BackwardArguments& args, Plan& plan) {
  const int64_t gated = args.activateLeft ? 0 : 1;
  const bool is_tanh = args.approximate == 0;
  const Term g(plan, args.gradOutput);
  const Term gate(plan, HalfOf(args.self, args.dim, gated));
  const Tensor to_gate = HalfOf(args.out, args.dim, gated);
  const Tensor to_value = HalfOf(args.out, args.dim, 1 - gated);
  (g * g.Of(HalfOf(args.self, args.dim, 1 - gated)))
      .Apply(is_tanh ? kGeluBackwardV2Function : kGeluBackwardFunction, {&gate})
      .Store(&to_gate);
  (g * gate.Apply(is_tanh ? kGeluV2Function : kGeluFunction)).Store(&to_value);
}

}  // namespace foothill
