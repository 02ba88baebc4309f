// Infer and Build, for the activations that need more than the elementwise ones.
#pragma once

#include "ops/activation/formulas.h"
#include "ops/activation/rows.h"
#include "ops/arithmetic/rows.h"
#include "ops/comparison/rows.h"

namespace foothill {

inline void Build(const SiluArguments& args, Plan& plan) {
  constexpr Real kBeta = 1;
  plan.Map({&kSwishFunction, args.self.dtype, {kBeta}}, {args.self}, args.out);
}

inline void Build(const SiluBackwardArguments& args, Plan& plan) {
  constexpr Real kBeta = 1;
  plan.Map({&kSwishBackwardFunction, args.self.dtype, {kBeta}}, {args.gradOutput, args.self},
           args.gradInput);
}

struct GluHalves {
  GluHalves(const Argument& whole, int64_t dim) : gate(whole), value(whole) {
    const auto rank = static_cast<int64_t>(whole.rank);
    if (dim < -rank || dim >= rank)
      FailInvalid("dim is {}, but {} has {} dimensions", dim, whole.Name(), rank);
    const auto along = static_cast<size_t>(dim < 0 ? dim + rank : dim);
    if (whole.dims[along] % 2 != 0)
      FailInvalid("{} has shape {}; along dim {} it must be even", whole.Name(),
                  ShapeText(whole.shape()), dim);
    gate.dims[along] = value.dims[along] = whole.dims[along] / 2;
    if (whole.Count() != 0) value.offset += gate.dims[along] * whole.strides[along];
  }

  Tensor gate;
  Tensor value;
};

inline void Infer(const SwiGluArguments& args, Outputs& outputs) {
  const GluHalves x(args.x, args.dim);
  outputs.Expect(args.out, {.like = x.gate, .dtype = args.x.dtype, .shape_reason = "half of x"});
}

inline void Build(const SwiGluArguments& args, Plan& plan) {
  const GluHalves x(args.x, args.dim);
  plan.Map({&kSwiGluFunction, args.x.dtype}, {x.value, x.gate}, args.out);
}

inline void Infer(const SwiGluGradArguments& args, Outputs& outputs) {
  RequireShape(args.yGrad, GluHalves(args.x, args.dim).gate.shape(), "half of x");
  outputs.Like(args.xGrad, args.x);
}

inline void Build(const SwiGluGradArguments& args, Plan& plan) {
  const GluHalves x(args.x, args.dim);
  const GluHalves gradient(args.xGrad, args.dim);
  plan.Map({&kSwiGluGradFunction, args.x.dtype}, {args.yGrad, x.value, x.gate}, gradient.gate);
  plan.Map({&kSwiGluFunction, args.x.dtype}, {args.yGrad, x.gate}, gradient.value);
}

inline void Infer(const GeGluV3Arguments& args, Outputs& outputs) {
  RequireWithin("approximate", args.approximate, 0, 1);
  const GluHalves x(args.self, args.dim);
  for (const Argument* out : {&args.out, &args.outGelu})
    outputs.Expect(*out,
                   {.like = x.gate, .dtype = args.self.dtype, .shape_reason = "half of self"});
}

inline void Build(const GeGluV3Arguments& args, Plan& plan) {
  GluHalves x(args.self, args.dim);
  if (!args.activateLeft) std::swap(x.gate, x.value);
  const bool is_exact = args.self.dtype == ACL_FLOAT;
  const Tensor gelu =
      is_exact ? Tensor(args.outGelu) : plan.PrivateTemporary(ACL_FLOAT, x.gate.shape());
  plan.Map({args.approximate == 0 ? &kGeluV2Function : &kGeluFunction}, {x.gate}, gelu);
  plan.Map({&kMulFunction}, {gelu, x.value}, args.out);
  if (!is_exact) plan.Copy(gelu, args.outGelu);
}

inline void Infer(const GeluV2Arguments& args, Outputs& outputs) {
  if (args.approximate != 0 && args.approximate != 1)
    FailInvalid("approximate is {}; it must be 0 for erf, or 1 for tanh", args.approximate);
  InferElementwise(args.all, outputs);
}

inline void Build(const GeluV2Arguments& args, Plan& plan) {
  BuildElementwise(args.all, args.approximate == 1 ? kGeluV2Function : kGeluFunction, plan);
}

inline void Build(const GeluBackwardV2Arguments& args, Plan& plan) {
  BuildElementwise(
      args.all, args.approximate == "tanh" ? kGeluBackwardV2Function : kGeluBackwardFunction, plan);
}

inline void Infer(const LeakyReluBackwardArguments& args, Outputs& outputs) {
  if (const float slope = args.negativeSlope.ToFloat(); args.selfIsResult && slope < 0)
    FailInvalid("negativeSlope is {}; with selfIsResult it must not be negative", slope);
  InferElementwise(args.all, outputs);
}

MapKernel EluBackwardFromResultKernel(aclDataType dtype);

inline constexpr MapFunction kEluBackwardFromResultFunction = {
    .formula = AtPoint<EluBackwardFromResultFormula>,
    .kernel = EluBackwardFromResultKernel,
    .fp32_ulps = 4,
    .half_ulps = 1};

inline void Infer(const EluBackwardArguments& args, Outputs& outputs) {
  if (const float alpha = args.alpha.ToFloat(); args.isResult && alpha < 0)
    FailInvalid("alpha is {}; with isResult it must not be negative", alpha);
  InferElementwise(args.all, outputs);
}

inline void Build(const EluBackwardArguments& args, Plan& plan) {
  BuildElementwise(args.all, args.isResult ? kEluBackwardFromResultFunction : kEluBackwardFunction,
                   plan);
}

inline void Infer(const SoftshrinkArguments& args, Outputs& outputs) {
  if (const float lambda = args.lambd.ToFloat(); !(lambda >= 0))
    FailInvalid("lambd is {}; it must be 0 or more", lambda);
  InferElementwise(args.all, outputs);
}

inline void Build(const ReluArguments& args, Plan& plan) {
  if (IsFloating(args.self.dtype)) return BuildElementwise(args.all, kReluFunction, plan);
  plan.Map({&kMaximumFunction, args.self.dtype}, {args.self, plan.Number(args.self.dtype, 0)},
           args.out);
}

}  // namespace foothill
