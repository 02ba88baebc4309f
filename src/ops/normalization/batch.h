// Infer and Build for BatchNorm, and for the parts of it that ranks share.
#pragma once

#include "ops/normalization/gradients.h"

namespace foothill {

inline constexpr DimensionSet kAllButChannels = ~uint64_t{0b10};

inline Term ByChannel(Plan& plan, const Tensor& tensor, const Tensor& input) {
  return {plan, Reshaped(plan, tensor, Collapsed(input, kAllButChannels))};
}

inline void RequireChannels(const Argument& input, std::initializer_list<const Argument*> tensors) {
  RequireRank(input, 2);
  for (const Argument* tensor : tensors)
    RequireCount(tensor, input.dims[1], "one for each channel");
}

inline void RequireStatistics(const Argument* mean, const Argument* other, std::string_view names) {
  if (mean == nullptr || other == nullptr)
    Fail(ACLNN_ERR_PARAM_NULLPTR, "{} must both be given", names);
}

inline void Infer(const BatchNormArguments& args, Outputs& outputs) {
  RequireChannels(args.input, {args.weight, args.bias, args.runningMean, args.runningVar});
  if (!args.training)
    RequireStatistics(args.runningMean, args.runningVar, "runningMean and runningVar");
  outputs.Like(args.out, args.input);
  for (const Argument* saved : {args.saveMean, args.saveInvstd})
    ExpectIfWanted(outputs, saved, {args.training}, 0, args.input.shape().subspan(1, 1), ACL_FLOAT);
}

template <class Args>
void StoreNormalised(const Args& args, Plan& plan, const Term& centred, const Term& rstd) {
  const Term factor =
      args.weight != nullptr ? rstd * ByChannel(plan, *args.weight, args.input) : rstd;
  (args.bias != nullptr ? ByChannel(plan, *args.bias, args.input).PlusProduct(centred, factor)
                        : centred * factor)
      .Store(&args.out);
}

inline void MoveRunning(Plan& plan, const Tensor* running, const Term& towards, Real momentum) {
  if (running != nullptr)
    (ByChannel(plan, *running, towards.Value()) * (1 - momentum) + towards * momentum)
        .Store(running);
}

inline void Build(const BatchNormArguments& args, Plan& plan) {
  const auto by_channel = [&](const Tensor* tensor) {
    return ByChannel(plan, *tensor, args.input);
  };
  const Term x(plan, args.input);
  const Term mean = args.training ? x.Mean(kAllButChannels) : by_channel(args.runningMean);
  const Term centred = x - mean;
  const Term variance = args.training
                            ? centred.Mean(kAllButChannels, ReduceStep::Kind::kSumOfSquares)
                            : by_channel(args.runningVar);
  const Term rstd = (variance + args.eps).Power(-0.5);
  StoreNormalised(args, plan, centred, rstd);
  if (!args.training) return;
  mean.Store(args.saveMean);
  rstd.Store(args.saveInvstd);
  const Real count = CountAlong(args.input, kAllButChannels);
  if (count == 0) return;
  MoveRunning(plan, args.runningMean, mean, args.momentum);
  MoveRunning(plan, args.runningVar, variance * (count / (count - 1)), args.momentum);
}

inline void Infer(const BatchNormBackwardArguments& args, Outputs& outputs) {
  const Argument* mean = args.training ? args.saveMean : args.runningMean;
  const Argument* spread = args.training ? args.saveInvstd : args.runningVar;
  RequireStatistics(mean, spread,
                    args.training ? "saveMean and saveInvstd" : "runningMean and runningVar");
  RequireChannels(args.input, {args.weight, mean, spread});
  RequireShapeOf(args.gradOut, args.input);
  ExpectIfWanted(outputs, args.gradInput, args.outputMask, 0, args.input.shape(), args.input.dtype);
  ExpectIfWanted(outputs, args.gradWeight, args.outputMask, 1, Shape{args.input.dims[1]},
                 ACL_FLOAT);
  ExpectIfWanted(outputs, args.gradBias, args.outputMask, 2, Shape{args.input.dims[1]}, ACL_FLOAT);
}

inline void Build(const BatchNormBackwardArguments& args, Plan& plan) {
  const auto by_channel = [&](const Tensor* tensor) {
    return ByChannel(plan, *tensor, args.input);
  };
  const Term mean = by_channel(args.training ? args.saveMean : args.runningMean);
  const Term rstd = args.training ? by_channel(args.saveInvstd)
                                  : (by_channel(args.runningVar) + args.eps).Power(-0.5);
  const Tensor weight = args.weight != nullptr ? by_channel(args.weight).Value() : kAbsent;
  NormGradient{Term(plan, args.gradOut),
               Term(plan, args.input),
               &mean,
               rstd,
               args.weight != nullptr ? &weight : nullptr,
               args.training ? kAllButChannels : DimensionSet(),
               kAllButChannels}
      .Store(Wanted(args.gradInput, args.outputMask, 0),
             Wanted(args.gradWeight, args.outputMask, 1),
             Wanted(args.gradBias, args.outputMask, 2));
}

template <OneOf<BatchNormStatsArguments, BatchNormReduceArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireRank(args.input, 2);
  for (const size_t i : {1, 2})
    outputs.Shaped(&args.all.tensors[i], Shape{args.input.dims[1]}, ACL_FLOAT);
}

inline void Build(const BatchNormStatsArguments& args, Plan& plan) {
  const Term x(plan, args.input);
  const Term mean = x.Mean(kAllButChannels);
  ((x - mean).Mean(kAllButChannels, ReduceStep::Kind::kSumOfSquares) + args.eps)
      .Power(-0.5)
      .Store(&args.invstd);
  mean.Store(&args.mean);
}

inline void Build(const BatchNormReduceArguments& args, Plan& plan) {
  Term(plan, args.input).Reduce(kAllButChannels).Store(&args.sum);
  Term(plan, args.input)
      .Reduce(kAllButChannels, ReduceStep::Kind::kSumOfSquares)
      .Store(&args.squareSum);
}

inline void Infer(const BatchNormElemtArguments& args, Outputs& outputs) {
  RequireChannels(args.input, {args.weight, args.bias, &args.givenMean, &args.givenInvstd});
  outputs.Like(args.out, args.input);
}

inline void Build(const BatchNormElemtArguments& args, Plan& plan) {
  StoreNormalised(args, plan, Term(plan, args.input) - ByChannel(plan, args.givenMean, args.input),
                  ByChannel(plan, args.givenInvstd, args.input));
}

template <OneOf<BatchNormGatherStatsWithCountsArguments, SyncBatchNormGatherStatsArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const size_t first = std::is_same_v<Args, SyncBatchNormGatherStatsArguments> ? 0 : 1;
  const Argument& by_rank = args.all.Tensor(first);
  RequireRank(by_rank, 2, 2);
  RequireShapeOf(args.all.Tensor(first + 1), by_rank);
  RequireCount(&args.counts, by_rank.dims[0], "one for each rank");
  RequireChannels(by_rank, {args.all.OptionalTensor(3), args.all.OptionalTensor(4)});
  for (const Argument* out : {&args.mean, &args.invstd})
    outputs.Shaped(out, Shape{by_rank.dims[1]}, ACL_FLOAT);
}

// A variance is a difference of squares here, so the work is done in fp64.
template <OneOf<BatchNormGatherStatsWithCountsArguments, SyncBatchNormGatherStatsArguments> Args>
void Build(const Args& args, Plan& plan) {
  const Term counts(
      plan, Copied(plan, Reshaped(plan, args.counts, Shape{args.counts.Count(), 1}), ACL_DOUBLE));
  const Term total = counts.Reduce(1);
  Term sums = counts;
  Term squares = counts;
  if constexpr (requires { args.means; }) {
    const Term means = counts.Of(args.means);
    sums = counts.Choose(counts * means, counts);
    squares = counts.Choose(
        counts * (counts.Of(args.invstds).Power(-2) + -args.eps).PlusProduct(means, means), counts);
  } else {
    sums = counts.Of(args.sums);
    squares = counts.Of(args.squareSums);
  }
  const Term mean = sums.Reduce(1) / total;
  const Term variance = (squares.Reduce(1) / total).PlusProduct(mean, mean, -1);
  mean.Store(&args.mean);
  (variance + args.eps).Power(-0.5).Store(&args.invstd);
  MoveRunning(plan, args.all.OptionalTensor(3), mean, args.momentum);
  MoveRunning(plan, args.all.OptionalTensor(4), variance * total / (total + -1), args.momentum);
}

inline void Infer(const BatchNormReduceBackwardArguments& args, Outputs& outputs) {
  RequireChannels(args.input, {&args.givenMean, &args.givenInvstd});
  RequireShapeOf(args.gradOut, args.input);
  for (const Argument* out : {args.sumDy, args.sumDyXmu, args.gradWeight, args.gradBias})
    outputs.Shaped(out, Shape{args.input.dims[1]}, ACL_FLOAT);
}

inline void Build(const BatchNormReduceBackwardArguments& args, Plan& plan) {
  const Term g(plan, args.gradOut);
  const Term sum = g.Reduce(kAllButChannels);
  const Term products = (g * (g.Of(args.input) - ByChannel(plan, args.givenMean, args.input)))
                            .Reduce(kAllButChannels);
  for (const Argument* out : {args.sumDy, args.gradBias}) sum.Store(out);
  products.Store(args.sumDyXmu);
  (products * ByChannel(plan, args.givenInvstd, args.input)).Store(args.gradWeight);
}

inline void Infer(const BatchNormElemtBackwardArguments& args, Outputs& outputs) {
  RequireChannels(args.input, {&args.givenMean, &args.givenInvstd, args.weight, &args.givenSumDy,
                               &args.givenSumDyXmu});
  RequireShapeOf(args.gradOut, args.input);
  outputs.Like(args.out, args.input);
}

inline void Build(const BatchNormElemtBackwardArguments& args, Plan& plan) {
  const auto by_channel = [&](const Tensor& tensor) { return ByChannel(plan, tensor, args.input); };
  const Term g(plan, args.gradOut);
  const Term total = g.Of(Reshaped(plan, args.counts, Shape{args.counts.Count()})).Reduce(1);
  const Term rstd = by_channel(args.givenInvstd);
  ((g - by_channel(args.givenSumDy) / total)
       .PlusProduct(g.Of(args.input) - by_channel(args.givenMean),
                    rstd * rstd * by_channel(args.givenSumDyXmu) / total, -1) *
   (args.weight != nullptr ? rstd * by_channel(*args.weight) : rstd))
      .Store(&args.out);
}

}  // namespace foothill
