// Infer and Build for the step of an optimizer, and for the scale of its loss.
#pragma once

#include <cmath>

#include "ops/arithmetic/rows.h"
#include "ops/comparison/rows.h"
#include "ops/routine.h"
#include "ops/term.h"
#include "ops/training/rows.h"
#include "ops/transcendental/rows.h"

namespace foothill {

inline void Infer(const ApplyAdamWV2Arguments& args, Outputs& /*outputs*/) {
  if (args.amsgrad && args.maxGradNormRef == nullptr)
    Fail(ACLNN_ERR_PARAM_NULLPTR, "maxGradNormRef is null, but amsgrad is set");
  for (const Argument* state : {&args.mRef, &args.vRef, &args.grad, args.maxGradNormRef}) {
    if (state != nullptr) RequireShapeOf(*state, args.varRef);
  }
  RequireBroadcastsTo(args.step, Shape{1});
}

inline void Build(const ApplyAdamWV2Arguments& args, Plan& plan) {
  const Term steps = Term(plan, Copied(plan, Reshaped(plan, args.step, {}), ACL_DOUBLE)) + 1;
  const auto correction = [&](Real beta) {
    return steps.Of(beta).Apply(kPowTensorTensorFunction, {&steps}) * -1 + 1;
  };
  const Term g(plan, args.grad);
  const Term m = (g.Of(args.mRef) * args.beta1)
                     .Apply(kAddFunction, {&g}, (1 - args.beta1) * (args.maximize ? -1 : 1));
  Term v = (g.Of(args.vRef) * args.beta2).PlusProduct(g, g, 1 - args.beta2);
  plan.Copy(m.Value(), args.mRef);
  plan.Copy(v.Value(), args.vRef);
  if (args.amsgrad) {
    v = g.Of(*args.maxGradNormRef).Apply(kMaximumFunction, {&v});
    plan.Copy(v.Value(), *args.maxGradNormRef);
  }
  const Term denominator = (v / correction(args.beta2)).Power(0.5) + args.eps;
  (g.Of(args.varRef) * (1 - args.lr * args.weightDecay))
      .PlusProduct(m / denominator, correction(args.beta1).Power(-1), -args.lr)
      .Store(&args.varRef);
}

inline void Infer(const ForeachNonFiniteCheckAndUnscaleArguments& args, Outputs& /*outputs*/) {
  for (const Argument* each : {&args.foundInf, &args.invScale})
    RequireCount(each, 1, "a single number");
}

inline void Build(const ForeachNonFiniteCheckAndUnscaleArguments& args, Plan& plan) {
  const Term found(plan, Reshaped(plan, args.foundInf, {}));
  for (const Argument& grad : args.scaledGrads) {
    if (grad.Count() == 0) continue;
    const Term g(plan, grad);
    const Term is_finite =
        g.Apply(kIsFiniteFunction).Reduce(~DimensionSet(), ReduceStep::Kind::kMin);
    is_finite.Choose(found, found.Of(1)).Store(&args.foundInf);
    (g * g.Of(Reshaped(plan, args.invScale, {}))).Store(&grad);
  }
}

inline void Infer(const AmpUpdateScaleArguments& args, Outputs& outputs) {
  for (const Argument& each : args.all.tensors) RequireCount(&each, 1, "a single number");
  AcceptOutputs(args.all, outputs);
}

inline void Build(const AmpUpdateScaleArguments& args, Plan& plan) {
  AddRoutine(
      plan, 1,
      {Read(args.scale), Read(args.tracker), Read(args.foundInf), Write(args.newScale),
       Write(args.newTracker)},
      [growth = args.growthFactor, backoff = args.backoffFactor, interval = args.growthInterval](
          Given<float> scale, Given<int64_t> tracker, Given<float> found, Each<float> new_scale,
          Each<int64_t> new_tracker) {
        const bool has_overflowed = found[0] != 0;
        const bool grows = !has_overflowed && tracker[0] + 1 == interval;
        const auto changed = static_cast<float>(scale[0] * (has_overflowed ? backoff
                                                            : grows        ? growth
                                                                           : 1));
        new_scale[0] = std::isfinite(changed) ? changed : scale[0];
        new_tracker[0] = has_overflowed || grows ? 0 : tracker[0] + 1;
      });
}

}  // namespace foothill
