// Infer and Build for the gradients of softmax and the norms.
#pragma once

#include "ops/normalization/definitions.h"
#include "ops/normalization/rows.h"
#include "ops/term.h"

namespace foothill {

template <OneOf<SoftmaxBackwardArguments, LogSoftmaxBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  DimensionOf(args.output, args.dim);
  RequireShapeOf(args.gradOutput, args.output);
  outputs.Shaped(&args.out, args.output.shape(), args.output.dtype);
}

template <OneOf<SoftmaxBackwardArguments, LogSoftmaxBackwardArguments> Args>
void Build(const Args& args, Plan& plan) {
  const DimensionSet dim = DimensionSet().set(DimensionOf(args.output, args.dim));
  const Term g(plan, args.gradOutput);
  const Term y(plan, args.output);
  if constexpr (std::is_same_v<Args, SoftmaxBackwardArguments>) {
    const Term weighted = g * y;
    weighted.PlusProduct(y, weighted.Reduce(dim), -1).Store(&args.out);
  } else {
    g.PlusProduct(y.Exp(), g.Reduce(dim), -1).Store(&args.out);
  }
}

// The statistics have the input's dimensions, with a length of 1 along those that they are over.
struct NormGradient {
  void Store(const Tensor* to_input, const Tensor* to_weight, const Tensor* to_bias) const {
    const Term normalised = (mean != nullptr ? x - *mean : x) * rstd;
    if (to_weight != nullptr) (g * normalised).Reduce(shared).Store(to_weight);
    if (to_bias != nullptr) g.Reduce(shared).Store(to_bias);
    if (to_input == nullptr) return;
    Term scaled = weight != nullptr ? g * g.Of(*weight) : g;
    if (over.any()) {
      const Term along_itself = (scaled * normalised).Mean(over);
      scaled = (mean != nullptr ? scaled - scaled.Mean(over) : scaled)
                   .PlusProduct(normalised, along_itself, -1);
    }
    (scaled * rstd).Store(to_input);
  }

  const Term& g;
  const Term& x;
  const Term* mean;
  const Term& rstd;
  const Tensor* weight;
  DimensionSet over;    // These have one statistic. There are none if it is a constant.
  DimensionSet shared;  // These have one weight.
};

// Returns the shape of x with a length of 1 along those dimensions.
inline Shape Collapsed(const TensorView& x, DimensionSet dims) {
  Shape shape(x.shape());
  for (size_t dim = 0; dim < x.rank; ++dim) shape[dim] = dims[dim] ? 1 : shape[dim];
  return shape;
}

inline void Infer(const RmsNormGradArguments& args, Outputs& outputs) {
  RequireEndsIn(args.x, args.gamma.shape(), "gamma's shape");
  RequireShapeOf(args.dy, args.x);
  RequireCount(&args.rstd,
               Shape(args.x.shape().first(args.x.rank - args.gamma.rank)).AsView().Count(),
               "one for each line");
  outputs.Like(args.dx, args.x);
  outputs.Shaped(&args.dgamma, args.gamma.shape(), ACL_FLOAT);
}

inline void Build(const RmsNormGradArguments& args, Plan& plan) {
  const DimensionSet over = DimensionsFrom(args.x.rank - args.gamma.rank, args.x.rank);
  const Term rstd(plan, Reshaped(plan, args.rstd, Collapsed(args.x, over)));
  NormGradient{Term(plan, args.dy), Term(plan, args.x), nullptr, rstd, &args.gamma, over, ~over}
      .Store(&args.dx, &args.dgamma, nullptr);
}

inline void Infer(const LayerNormBackwardArguments& args, Outputs& outputs) {
  RequireEndsIn(args.input, args.normalizedShape, "normalizedShape");
  RequireShapeOf(args.gradOut, args.input);
  if (args.weight != nullptr)
    RequireShape(*args.weight, args.normalizedShape, "as normalizedShape says");
  const int64_t lines =
      Shape(args.input.shape().first(args.input.rank - args.normalizedShape.size()))
          .AsView()
          .Count();
  for (const Argument* statistic : {&args.mean, &args.rstd})
    RequireCount(statistic, lines, "one for each line");
  ExpectIfWanted(outputs, args.gradInput, args.outputMask, 0, args.input.shape(), args.input.dtype);
  ExpectIfWanted(outputs, args.gradWeight, args.outputMask, 1, args.normalizedShape,
                 args.input.dtype);
  ExpectIfWanted(outputs, args.gradBias, args.outputMask, 2, args.normalizedShape,
                 args.input.dtype);
}

inline void Build(const LayerNormBackwardArguments& args, Plan& plan) {
  const DimensionSet over =
      DimensionsFrom(args.input.rank - args.normalizedShape.size(), args.input.rank);
  const Term mean(plan, Reshaped(plan, args.mean, Collapsed(args.input, over)));
  const Term rstd(plan, Reshaped(plan, args.rstd, Collapsed(args.input, over)));
  NormGradient{
      Term(plan, args.gradOut), Term(plan, args.input), &mean, rstd, args.weight, over, ~over}
      .Store(Wanted(args.gradInput, args.outputMask, 0),
             Wanted(args.gradWeight, args.outputMask, 1),
             Wanted(args.gradBias, args.outputMask, 2));
}

inline void Infer(const GroupNormBackwardArguments& args, Outputs& outputs) {
  RequireGroups(args, args.input);
  RequireShapeOf(args.gradOut, args.input);
  RequireCount(args.gamma, args.c, "one for each channel");
  for (const Argument* statistic : {&args.mean, &args.rstd})
    RequireCount(statistic, CheckedProduct(args.n, args.group), "one for each group");
  ExpectIfWanted(outputs, args.gradInput, args.outputMask, 0, args.input.shape(), args.input.dtype);
  ExpectIfWanted(outputs, args.gradGamma, args.outputMask, 1, Shape{args.c}, args.input.dtype);
  ExpectIfWanted(outputs, args.gradBeta, args.outputMask, 2, Shape{args.c}, args.input.dtype);
}

inline void Build(const GroupNormBackwardArguments& args, Plan& plan) {
  const Shape grouped{args.n, args.group, args.c / args.group, args.hxw};
  const DimensionSet over = DimensionsFrom(2, 4);
  const DimensionSet shared = ~DimensionsFrom(1, 3);
  const auto as = [&](const Tensor& tensor, DimensionSet ones) {
    return Term(plan, Reshaped(plan, tensor, Collapsed(grouped.AsView(), ones)));
  };
  const Term mean = as(args.mean, over);
  const Tensor gamma = args.gamma != nullptr ? as(*args.gamma, shared).Value() : kAbsent;
  NormGradient{as(args.gradOut, {}),
               as(args.input, {}),
               &mean,
               as(args.rstd, over),
               args.gamma != nullptr ? &gamma : nullptr,
               over,
               shared}
      .Store(Wanted(args.gradInput, args.outputMask, 0), Wanted(args.gradGamma, args.outputMask, 1),
             Wanted(args.gradBeta, args.outputMask, 2));
}

inline void Infer(const AddLayerNormGradArguments& args, Outputs& outputs) {
  RequireEndsIn(args.x1, args.gamma.shape(), "gamma's shape");
  for (const Argument* each : {&args.dy, &args.x2, args.dsum}) {
    if (each != nullptr) RequireShapeOf(*each, args.x1);
  }
  for (const Argument* statistic : {&args.mean, &args.rstd})
    RequireCount(statistic,
                 Shape(args.x1.shape().first(args.x1.rank - args.gamma.rank)).AsView().Count(),
                 "one for each line");
  outputs.Like(args.dx, args.x1);
  for (const Argument* out : {&args.dgamma, &args.dbeta})
    outputs.Shaped(out, args.gamma.shape(), ACL_FLOAT);
}

inline void Build(const AddLayerNormGradArguments& args, Plan& plan) {
  const DimensionSet over = DimensionsFrom(args.x1.rank - args.gamma.rank, args.x1.rank);
  const Term mean(plan, Reshaped(plan, args.mean, Collapsed(args.x1, over)));
  const Term rstd(plan, Reshaped(plan, args.rstd, Collapsed(args.x1, over)));
  const Term dx(plan, plan.PrivateTemporary(ACL_FLOAT, args.x1.shape()));
  NormGradient{dx.Of(args.dy), dx.Of(args.x1) + dx.Of(args.x2), &mean, rstd, &args.gamma, over,
               ~over}
      .Store(&dx.Value(), &args.dgamma, &args.dbeta);
  (args.dsum != nullptr ? dx + dx.Of(*args.dsum) : dx).Store(&args.dx);
}

}  // namespace foothill
