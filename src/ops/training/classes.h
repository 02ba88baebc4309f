// Infer and Build for the losses whose targets are classes.
#pragma once

#include <algorithm>
#include <cmath>

#include "ops/arithmetic/rows.h"
#include "ops/comparison/rows.h"
#include "ops/math/rows.h"
#include "ops/routine.h"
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

// Returns the share that each class has in the loss of each sample, with the weights applied.
template <class Args>
Term SmoothedShares(const Args& args, const Tensor& scores, Plan& plan) {
  const Tensor shares = plan.PrivateTemporary(ACL_FLOAT, scores.shape());
  const Tensor counted = plan.PrivateTemporary(ACL_FLOAT, args.target.shape());
  AddRoutine(plan, scores.dims[0],
             {Read(args.target), Read(OrAbsent(args.weight)), Write(shares), Write(counted)},
             [ignored = args.ignoreIndex, smoothing = static_cast<float>(args.labelSmoothing)](
                 Given<int64_t> target, Whole<float> weights, Each<float> row, Each<float> weight) {
               if (target[0] == ignored) return;
               RequireIndex(target[0], std::ssize(row));
               for (size_t i = 0; i < row.size(); ++i)
                 row[i] = (weights.empty() ? 1 : weights[i]) * smoothing /
                          static_cast<float>(row.size());
               weight[0] = weights.empty() ? 1 : weights[target[0]];
               row[target[0]] += (1 - smoothing) * weight[0];
             });
  const Term all(plan, shares);
  return args.reduction == "mean" ? all / all.Of(counted).Reduce(~DimensionSet()) : all;
}

template <OneOf<CrossEntropyLossArguments, CrossEntropyLossGradArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Argument& scores = args.all.tensors[args.all.op->leader];
  RequireRank(scores, 2, 2);
  RequireShape(args.target, Shape{scores.dims[0]}, "one for each sample");
  RequireCount(args.weight, scores.dims[1], "one for each class");
  if (args.lseSquareScaleForZloss != 0)
    FailInvalid("lseSquareScaleForZloss is not 0, and the z-loss is not built in Foothill");
  const Shape losses{args.reduction == "none" ? scores.dims[0] : 1};
  if constexpr (requires { args.gradLoss; }) {
    RequireCount(&args.gradLoss, losses.AsView().Count(), "one for each loss");
    outputs.Like(args.out, scores);
  } else {
    outputs.Shaped(&args.loss, losses, scores.dtype);
    outputs.Like(args.logProb, scores);
    for (const Argument* out : {&args.zloss, &args.lseForZloss}) outputs.Accept(*out);
  }
}

inline void Build(const CrossEntropyLossArguments& args, Plan& plan) {
  const Term logs(plan, plan.PrivateTemporary(ACL_FLOAT, args.x.shape()));
  AddSoftmax(plan, NormalizeStep::Kind::kLogSoftmax, args.x, 1, logs.Value());
  logs.Store(&args.logProb);
  const Term shares = SmoothedShares(args, args.x, plan);
  (shares.Choose(shares * logs, shares)
       .Reduce(DimensionsFrom(args.reduction == "none" ? 1 : 0, 2)) *
   -1)
      .Store(&args.loss);
  plan.Fill(args.zloss, 0);
}

inline void Build(const CrossEntropyLossGradArguments& args, Plan& plan) {
  const Term shares = SmoothedShares(args, args.logProb, plan);
  ((shares.Of(args.logProb).Exp() * shares.Reduce(DimensionsFrom(1, 2)) - shares) *
   shares.Of(Reshaped(plan, args.gradLoss, Shape{args.gradLoss.Count(), 1})))
      .Store(&args.out);
}

}  // namespace foothill
