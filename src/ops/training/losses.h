// Infer and Build for the losses that compare element with element, and their gradients.
#pragma once

#include "ops/training/classes.h"
#include "ops/training/gates.h"

namespace foothill {

template <class Args>
concept PairLossRow = NameHas<Args>("MseLoss") || NameHas<Args>("L1Loss") || NameHas<Args>(
    "BinaryCrossEntropy") || NameHas<Args>("KlDiv") || NameHas<Args>("SoftMarginLoss");

template <PairLossRow Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireWithin("reduction", args.reduction, kEachLoss, kSummedLoss);
  const TensorView each = BroadcastInputsOf(args.all);
  const bool has_each = args.reduction == kEachLoss || requires { args.gradOutput; };
  outputs.Shaped(&args.out, each.shape().first(has_each ? each.rank : 0), args.self.dtype);
}

// `each` holds the losses, or their slopes.
template <class Args>
void StoreLoss(const Args& args, Term each) {
  if constexpr (requires { args.weight; }) {
    if (args.weight != nullptr) each = each * each.Of(*args.weight);
  }
  if constexpr (requires { args.gradOutput; }) {
    const Real count = args.reduction == kMeanLoss ? static_cast<Real>(args.out.Count()) : 1;
    (each * (each.Of(args.gradOutput) / count)).Store(&args.out);
  } else if (args.reduction == kEachLoss) {
    each.Store(&args.out);
  } else {
    (args.reduction == kMeanLoss ? each.Mean(~DimensionSet()) : each.Reduce(~DimensionSet()))
        .Store(&args.out);
  }
}

inline void Build(const MseLossArguments& args, Plan& plan) {
  const Term difference = Term(plan, args.self) - Term(plan, args.target);
  StoreLoss(args, difference * difference);
}

inline void Build(const MseLossBackwardArguments& args, Plan& plan) {
  StoreLoss(args, (Term(plan, args.self) - Term(plan, args.target)) * 2);
}

inline void Build(const L1LossArguments& args, Plan& plan) {
  StoreLoss(args, (Term(plan, args.self) - Term(plan, args.target)).Apply(kAbsFunction));
}

inline void Build(const SmoothL1LossArguments& args, Plan& plan) {
  const Term size = (Term(plan, args.self) - Term(plan, args.target)).Apply(kAbsFunction);
  const Term beta = size.Of(args.beta);
  StoreLoss(args, size.Apply(kLtTensorFunction, {&beta})
                      .Choose(size * size / (2 * args.beta), size + -args.beta / 2));
}

inline void Build(const SmoothL1LossBackwardArguments& args, Plan& plan) {
  const Term difference = Term(plan, args.self) - Term(plan, args.target);
  const Term beta = difference.Of(args.beta);
  StoreLoss(args, difference.Apply(kAbsFunction)
                      .Apply(kLtTensorFunction, {&beta})
                      .Choose(difference / args.beta, difference.Apply(kSignFunction)));
}

inline void Build(const L1LossBackwardArguments& args, Plan& plan) {
  StoreLoss(args, (Term(plan, args.self) - Term(plan, args.target)).Apply(kSignFunction));
}

// PyTorch's bounds keep the loss and its slope finite at 0 and 1.
inline void Build(const BinaryCrossEntropyArguments& args, Plan& plan) {
  const Term x(plan, args.self);
  const Term y(plan, args.target);
  StoreLoss(args, (y + -1) * AtLeast((x * -1).Apply(kLog1pFunction), -100) -
                      y * AtLeast(x.Apply(kLogFunction), -100));
}

inline void Build(const BinaryCrossEntropyBackwardArguments& args, Plan& plan) {
  const Term x(plan, args.self);
  StoreLoss(args, (x - x.Of(args.target)) / AtLeast((x * -1 + 1) * x, 1e-12L));
}

// Returns the factor of log(sigmoid(self)) in the loss.
template <class Args>
Term ShareOfLog(const Args& args, const Term& y) {
  return args.posWeight == nullptr ? y.Of(1) : y * (y.Of(*args.posWeight) + -1) + 1;
}

inline void Build(const BinaryCrossEntropyWithLogitsArguments& args, Plan& plan) {
  const Term x(plan, args.self);
  const Term y(plan, args.target);
  StoreLoss(args, (y * -1 + 1) * x - ShareOfLog(args, y) * LogSigmoid(x));
}

inline void Build(const BinaryCrossEntropyWithLogitsBackwardArguments& args, Plan& plan) {
  const Term y(plan, args.target);
  StoreLoss(args,
            (y * -1 + 1) - ShareOfLog(args, y) * (y.Of(args.self) * -1).Apply(kSigmoidFunction));
}

inline void Build(const KlDivArguments& args, Plan& plan) {
  const Term x(plan, args.self);
  const Term y(plan, args.target);
  StoreLoss(args, args.logTarget ? y.Exp() * (y - x) : y.Apply(kXLogYTensorFunction, {&y}) - y * x);
}

inline void Build(const KlDivBackwardArguments& args, Plan& plan) {
  const Term y(plan, args.target);
  StoreLoss(args, (args.logTarget ? y.Exp() : y) * -1);
}

inline void Build(const KlDivTargetBackwardArguments& args, Plan& plan) {
  const Term x(plan, args.self);
  const Term y(plan, args.target);
  StoreLoss(args,
            args.logTarget ? y.Exp() * (y - x + 1) : y.Choose(y.Apply(kLogFunction) - x + 1, y));
}

inline void Build(const SoftMarginLossArguments& args, Plan& plan) {
  StoreLoss(args, LogSigmoid(Term(plan, args.self) * Term(plan, args.target)) * -1);
}

inline void Build(const SoftMarginLossBackwardArguments& args, Plan& plan) {
  const Term against = Term(plan, args.target) * -1;
  StoreLoss(args, against * (against * against.Of(args.self)).Apply(kSigmoidFunction));
}

inline void Infer(const MultilabelMarginLossArguments& args, Outputs& outputs) {
  RequireWithin("reduction", args.reduction, kEachLoss, kSummedLoss);
  RequireRank(args.self, 0, 2);
  RequireShapeOf(args.target, args.self);
  outputs.Shaped(
      &args.out,
      args.self.shape().first(args.reduction == kEachLoss && args.self.rank == 2 ? 1 : 0),
      args.self.dtype);
  if (args.self.Count() == 0) return outputs.Accept(args.isTarget);
  outputs.Like(args.isTarget, args.self);
}

inline void Build(const MultilabelMarginLossArguments& args, Plan& plan) {
  const Tensor losses =
      plan.PrivateTemporary(ACL_FLOAT, Shape{args.self.rank == 2 ? args.self.dims[0] : 1});
  AddRoutine(plan, losses.Count(),
             {Read(args.self), Read(args.target), Write(losses),
              Write(args.self.Count() == 0 ? kAbsent : args.isTarget)},
             [](Given<double> x, Given<int64_t> labels, Each<double> loss, Each<double> is_target) {
               labels = {labels.begin(), std::ranges::find(labels, -1)};
               for (const int64_t label : labels) {
                 RequireIndex(label, std::ssize(x));
                 is_target[label] = 1;
               }
               for (const int64_t label : labels) {
                 for (size_t i = 0; i < x.size(); ++i)
                   loss[0] += is_target[i] != 0 ? 0
                                                : std::max(1 - x[label] + x[i], 0.0) /
                                                      static_cast<double>(x.size());
               }
             });
  StoreLoss(args, Term(plan, losses));
}

}  // namespace foothill
