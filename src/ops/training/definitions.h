// Infer and Build for the training family.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/comparison/rows.h"
#include "ops/math/rows.h"
#include "ops/term.h"
#include "ops/training/rows.h"
#include "ops/transcendental/rows.h"

namespace foothill {

enum LossReduction : int64_t { kEachLoss, kMeanLoss, kSummedLoss };

// The scores have their classes last here, and a target that is ignored has a weight of 0.
struct ClassTargets {
  template <class Args>
  static void Check(const Args& args) {
    RequireRank(args.self, 1);
    RequireWithin("reduction", args.reduction, kEachLoss, kSummedLoss);
    const Tensor scores = ClassesLast(args.self);
    if (args.self.rank > 1 || args.target.Count() != 1)
      RequireShape(args.target, scores.shape().first(scores.rank - 1),
                   "self's shape without its classes");
    RequireShape(args.weight, scores.shape().last(1), "one for each class");
  }

  static Tensor ClassesLast(const Tensor& tensor) {
    return MovedLast(tensor, tensor.rank == 1 ? 0 : 1);
  }

  template <class Args>
  ClassTargets(const Args& args, Plan& plan)
      : index(plan.PrivateTemporary(
            ACL_INT64, Shape(ClassesLast(args.self).shape().first(args.self.rank - 1)).Append(1))),
        counts(plan, plan.PrivateTemporary(ACL_BOOL, index.shape())),
        weights(plan, plan.PrivateTemporary(args.weight.dtype, index.shape())) {
    const Tensor target = Reshaped(plan, args.target, index.shape());
    plan.Map({&kNeTensorFunction, ACL_INT64},
             {target, plan.Number(ACL_INT64, static_cast<Real>(args.ignoreIndex))}, counts.Value());
    plan.Map({&kMulFunction, ACL_INT64}, {target, counts.Value()}, index);
    AddGather(plan, args.weight, 0, index, weights.Value());
    weights = weights * counts;
  }

  Tensor index;
  Term counts;
  Term weights;
};

template <OneOf<NLLLossArguments, NLLLoss2dArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  ClassTargets::Check(args);
  outputs.Shaped(&args.out,
                 args.target.shape().first(args.reduction == kEachLoss ? args.target.rank : 0),
                 args.self.dtype);
  outputs.Shaped(&args.totalWeight, {}, args.self.dtype);
}

template <OneOf<NLLLossArguments, NLLLoss2dArguments> Args>
void Build(const Args& args, Plan& plan) {
  const ClassTargets targets(args, plan);
  const Term picked(plan, plan.PrivateTemporary(args.self.dtype, targets.index.shape()));
  plan.Add(
      IndexStep{IndexStep::Kind::kGather, args.self.rank - 1},
      {Read(ClassTargets::ClassesLast(args.self)), Read(targets.index), Write(picked.Value())});
  const Term losses = targets.counts.Choose(picked * targets.weights * -1, picked.Of(0));
  const Term total = targets.weights.Reduce(~DimensionSet());
  total.Store(&args.totalWeight);
  if (args.reduction == kEachLoss) return losses.Store(&args.out);
  const Term sum = losses.Reduce(~DimensionSet());
  (args.reduction == kMeanLoss ? sum / total : sum).Store(&args.out);
}

template <OneOf<NLLLossBackwardArguments, NLLLoss2dBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  ClassTargets::Check(args);
  if (args.gradOutput.Count() != 1) RequireShapeOf(args.gradOutput, args.target);
  RequireBroadcastsTo(args.totalWeight, Shape{1});
  outputs.Like(args.out, args.self);
}

template <OneOf<NLLLossBackwardArguments, NLLLoss2dBackwardArguments> Args>
void Build(const Args& args, Plan& plan) {
  const ClassTargets targets(args, plan);
  Term g(plan, Reshaped(plan, args.gradOutput,
                        args.gradOutput.Count() == 1 ? Shape() : Shape(targets.index.shape())));
  if (args.reduction == kMeanLoss) g = g / g.Of(Reshaped(plan, args.totalWeight, {}));
  const Tensor slopes = targets.counts.Choose(g * targets.weights * -1, g.Of(0)).Value();
  plan.Fill(args.out, 0);
  AddScatter(plan, ClassTargets::ClassesLast(args.out), args.self.rank - 1, targets.index, slopes);
}

template <OneOf<MseLossArguments, L1LossArguments, MseLossBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireWithin("reduction", args.reduction, kEachLoss, kSummedLoss);
  const TensorView each = BroadcastInputsOf(args.all);
  const bool has_each =
      args.reduction == kEachLoss || std::is_same_v<Args, MseLossBackwardArguments>;
  outputs.Shaped(&args.out, each.shape().first(has_each ? each.rank : 0), args.self.dtype);
}

template <OneOf<MseLossArguments, L1LossArguments> Args>
void Build(const Args& args, Plan& plan) {
  constexpr bool kSquares = std::is_same_v<Args, MseLossArguments>;
  constexpr auto kKind =
      kSquares ? ReduceStep::Kind::kSumOfSquares : ReduceStep::Kind::kSumOfMagnitudes;
  const Term difference = Term(plan, args.self) - Term(plan, args.target);
  if (args.reduction == kEachLoss)
    return (kSquares ? difference * difference : difference.Apply(kAbsFunction)).Store(&args.out);
  (args.reduction == kMeanLoss ? difference.Mean(~DimensionSet(), kKind)
                               : difference.Reduce(~DimensionSet(), kKind))
      .Store(&args.out);
}

inline void Build(const MseLossBackwardArguments& args, Plan& plan) {
  const Real count = args.reduction == kMeanLoss ? static_cast<Real>(args.out.Count()) : 1;
  ((Term(plan, args.self) - Term(plan, args.target)) * (Term(plan, args.gradOutput) * (2 / count)))
      .Store(&args.out);
}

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

}  // namespace foothill
