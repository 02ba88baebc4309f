// Infer and Build for the normalization family.
#pragma once

#include <cmath>

#include "ops/activation/rows.h"
#include "ops/arithmetic/rows.h"
#include "ops/math/rows.h"
#include "ops/normalization/rows.h"
#include "ops/term.h"
#include "ops/transcendental/rows.h"

namespace foothill {

template <OneOf<SoftmaxArguments, LogSoftmaxArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  DimensionOf(args.self, args.dim);
  outputs.Expect(args.out, {.like = args.self,
                            .dtype = args.self.dtype,
                            .shape_reason = "like self",
                            .may_be_converted = true});
}

template <OneOf<SoftmaxArguments, LogSoftmaxArguments> Args>
void Build(const Args& args, Plan& plan) {
  if (args.self.dtype == ACL_DOUBLE) {
    const DimensionSet dim = DimensionSet().set(DimensionOf(args.self, args.dim));
    const Term x(plan, args.self);
    const Term shifted = x - x.Reduce(dim, ReduceStep::Kind::kMax);
    const Term sums = shifted.Exp().Reduce(dim);
    return (std::is_same_v<Args, SoftmaxArguments> ? shifted.Exp() / sums
                                                   : shifted - (sums + -1).Apply(kLog1pFunction))
        .Store(&args.out);
  }
  AddSoftmax(plan,
             std::is_same_v<Args, SoftmaxArguments> ? NormalizeStep::Kind::kSoftmax
                                                    : NormalizeStep::Kind::kLogSoftmax,
             args.self, DimensionOf(args.self, args.dim), args.out);
}

inline void Infer(const SoftmaxCrossEntropyWithLogitsArguments& args, Outputs& outputs) {
  RequireRank(args.features, 2, 2);
  RequireBroadcastsTo(args.labels, args.features.shape());
  outputs.Expect(args.loss, {.like = Shape{args.features.dims[0]}.AsView(),
                             .dtype = args.features.dtype,
                             .shape_reason = "one for each row"});
  outputs.Like(args.backprop, args.features);
}

inline void Build(const SoftmaxCrossEntropyWithLogitsArguments& args, Plan& plan) {
  const Tensor logs = plan.PrivateTemporary(ACL_FLOAT, args.features.shape());
  const Tensor terms = plan.PrivateTemporary(ACL_FLOAT, args.features.shape());
  AddSoftmax(plan, NormalizeStep::Kind::kLogSoftmax, args.features, 1, logs);
  plan.Map({&kMulFunction}, {logs, args.labels}, terms);
  AddReduction(plan, {ReduceStep::Kind::kSum}, terms, args.loss);
  plan.Map({&kNegFunction, args.loss.dtype}, {args.loss}, args.loss);
  plan.Map({&kExpFunction}, {logs}, logs);
  plan.Map({&kAddFunction, ACL_FLOAT, {-1}}, {logs, args.labels}, args.backprop);
}

// A statistic has an element for each line, which is the last `inner_rank` dimensions of x.
inline void ExpectStatistic(const Argument* out, const TensorView& x, size_t inner_rank,
                            Outputs& outputs) {
  if (out == nullptr) return;
  Shape shape(x.shape().first(x.rank - inner_rank));
  while (shape.size() < x.rank) shape.Append(1);
  outputs.Expect(*out, {.like = shape.AsView(),
                        .dtype = ACL_FLOAT,
                        .shape_reason = "one for each line that is normalised",
                        .may_be_converted = true,
                        .ignores_ones = true});
}

inline void RequireEndsIn(const Argument& x, std::span<const int64_t> inner,
                          std::string_view name) {
  if (!inner.empty() && inner.size() <= x.rank &&
      std::ranges::equal(x.shape().last(inner.size()), inner))
    return;
  FailInvalid("{} is {}; it must be the last one or more dimensions of {}, which has shape {}",
              name, ShapeText(inner), x.Name(), ShapeText(x.shape()));
}

struct NormOperands {
  const Tensor& in;
  const Tensor* weight;  // These two have the shape of a line.
  const Tensor* bias;
  const Tensor& out;
  const Tensor* mean;
  const Tensor* rstd;
};

inline void AddNorm(Plan& plan, const NormalizeStep& step, const NormOperands& operands) {
  const std::span<const int64_t> outer = operands.in.shape().first(step.outer_rank);
  const auto each_line = [&](const Tensor* affine) {
    if (affine == nullptr) return kAbsent;
    const size_t inner_rank = operands.in.rank - step.outer_rank;
    return Expanded(*affine, Shape(outer).Append(affine->shape().last(inner_rank)));
  };
  const auto statistic = [&](const Tensor* given) {
    if (given == nullptr) return kAbsent;
    if (operands.in.Count() == 0) plan.Fill(*given, given == operands.mean ? 0 : NAN);
    return Reshaped(plan, *given, outer);
  };
  plan.Add(step,
           {Read(operands.in), Read(each_line(operands.weight)), Read(each_line(operands.bias)),
            Write(operands.out), Write(statistic(operands.mean)), Write(statistic(operands.rstd))});
}

template <OneOf<RmsNormArguments, GemmaRmsNormArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireEndsIn(args.x, args.gamma.shape(), "gamma's shape");
  outputs.Like(args.y, args.x);
  ExpectStatistic(args.rstd, args.x, args.gamma.rank, outputs);
}

inline void Build(const RmsNormArguments& args, Plan& plan) {
  AddNorm(plan, {NormalizeStep::Kind::kRms, args.x.rank - args.gamma.rank, args.epsilon},
          {args.x, &args.gamma, nullptr, args.y, nullptr, args.rstd});
}

inline void Build(const GemmaRmsNormArguments& args, Plan& plan) {
  const Tensor gamma = (Term(plan, args.gamma) + 1).Value();
  AddNorm(plan, {NormalizeStep::Kind::kRms, args.x.rank - gamma.rank, args.epsilon},
          {args.x, &gamma, nullptr, args.y, nullptr, args.rstd});
}

template <OneOf<AddRmsNormArguments, AddRmsNormCastArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  if constexpr (requires { args.wide; })
    outputs.Expect(args.wide, {.like = args.x1, .dtype = ACL_FLOAT, .shape_reason = "like x1"});
  RequireShapeOf(args.x2, args.x1);
  RequireEndsIn(args.x1, args.gamma.shape(), "gamma's shape");
  outputs.Like(args.y, args.x1);
  outputs.Like(args.x, args.x1);
  ExpectStatistic(args.rstd, args.x1, args.gamma.rank, outputs);
}

inline void Build(const AddRmsNormArguments& args, Plan& plan) {
  const bool is_exact = args.x.dtype == ACL_FLOAT;
  const Tensor sum = is_exact ? Tensor(args.x) : plan.PrivateTemporary(ACL_FLOAT, args.x.shape());
  plan.Map({&kAddFunction, ACL_FLOAT, {1}}, {args.x1, args.x2}, sum);
  if (!is_exact) plan.Copy(sum, args.x);
  AddNorm(plan, {NormalizeStep::Kind::kRms, sum.rank - args.gamma.rank, args.epsilon},
          {sum, &args.gamma, nullptr, args.y, nullptr, args.rstd});
}

inline void Build(const AddRmsNormCastArguments& args, Plan& plan) {
  const Tensor sum = (Term(plan, args.x1) + Term(plan, args.x2)).Value();
  plan.Copy(sum, args.x);
  AddNorm(plan, {NormalizeStep::Kind::kRms, sum.rank - args.gamma.rank, args.epsilon},
          {sum, &args.gamma, nullptr, args.wide, nullptr, args.rstd});
  plan.Copy(args.wide, args.y);
}

inline void Infer(const AddLayerNormArguments& args, Outputs& outputs) {
  RequireShapeOf(args.x2, args.x1);
  RequireEndsIn(args.x1, args.gamma.shape(), "gamma's shape");
  RequireShapeOf(args.beta, args.gamma);
  if (args.bias != nullptr) RequireBroadcastsTo(*args.bias, args.x1.shape());
  for (const Argument* out : {&args.y, &args.x})
    outputs.Expect(*out, {.like = args.x1,
                          .dtype = args.x1.dtype,
                          .shape_reason = "like x1",
                          .may_be_converted = true});
  for (const Argument* out : {&args.mean, &args.rstd})
    ExpectStatistic(out, args.x1, args.gamma.rank, outputs);
}

inline void Build(const AddLayerNormArguments& args, Plan& plan) {
  const Term both = Term(plan, args.x1) + Term(plan, args.x2);
  const Tensor sum = (args.bias != nullptr ? both + both.Of(*args.bias) : both).Value();
  plan.Copy(sum, args.x);
  AddNorm(plan, {NormalizeStep::Kind::kLayer, sum.rank - args.gamma.rank, args.epsilon},
          {sum, &args.gamma, &args.beta, args.y, &args.mean, &args.rstd});
}

template <OneOf<LayerNormArguments, FastLayerNormArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireEndsIn(args.input, args.normalizedShape, "normalizedShape");
  for (const Argument* affine : {args.weight, args.bias}) {
    if (affine != nullptr) RequireShape(*affine, args.normalizedShape, "as normalizedShape says");
  }
  outputs.Like(args.out, args.input);
  for (const Argument* statistic : {args.mean, args.rstd})
    ExpectStatistic(statistic, args.input, args.normalizedShape.size(), outputs);
}

template <OneOf<LayerNormArguments, FastLayerNormArguments> Args>
void Build(const Args& args, Plan& plan) {
  AddNorm(plan,
          {NormalizeStep::Kind::kLayer, args.input.rank - args.normalizedShape.size(), args.eps},
          {args.input, args.weight, args.bias, args.out, args.mean, args.rstd});
}

template <class Args>
void RequireGroups(const Args& args, const Argument& self) {
  RequireRank(self, 2);
  RequireWithin("group", args.group, 1, kMaxViewSize);
  if constexpr (requires { args.hxw; }) {
    RequireWithin("hxw", args.hxw, 0, kMaxViewSize);
    if (args.n != self.dims[0] || args.c != self.dims[1] ||
        CheckedProduct(CheckedProduct(args.n, args.c), args.hxw) != self.Count()) {
      FailInvalid("n, c and hxw are {}, {} and {}, but {} has shape {}", args.n, args.c, args.hxw,
                  self.Name(), ShapeText(self.shape()));
    }
  }
  if (self.dims[1] % args.group != 0)
    FailInvalid("c is {}; it must be a multiple of group, which is {}", self.dims[1], args.group);
}

template <OneOf<GroupNormArguments, GroupNormSiluArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireGroups(args, args.self);
  for (const Argument* affine : {args.gamma, args.beta}) {
    if (affine != nullptr) RequireShape(*affine, Shape{args.self.dims[1]}, "one for each channel");
  }
  outputs.Like(args.out, args.self);
  for (const Argument* statistic : {args.mean, args.rstd})
    ExpectStatistic(statistic, Shape{args.self.dims[0], args.group}.AsView(), 0, outputs);
}

template <class Args>
void AddGroupNorm(const Args& args, Plan& plan, const Tensor& result) {
  const int64_t channels = args.self.dims[1] / args.group;
  const Shape grouped{args.self.dims[0], args.group, channels,
                      Shape(args.self.shape().subspan(2)).AsView().Count()};
  const auto by_group = [&](const Tensor* affine) {
    return affine == nullptr ? kAbsent : Reshaped(plan, *affine, Shape{args.group, channels, 1});
  };
  const Tensor gamma = by_group(args.gamma);
  const Tensor beta = by_group(args.beta);
  const Tensor in = Reshaped(plan, args.self, grouped);
  WriteReshaped(plan, result, grouped, [&](const Tensor& out) {
    AddNorm(plan, {NormalizeStep::Kind::kLayer, 2, args.eps},
            {in, args.gamma != nullptr ? &gamma : nullptr, args.beta != nullptr ? &beta : nullptr,
             out, args.mean, args.rstd});
  });
}

inline void Build(const GroupNormArguments& args, Plan& plan) {
  AddGroupNorm(args, plan, args.out);
}

inline void Build(const GroupNormSiluArguments& args, Plan& plan) {
  const Tensor normalised = plan.PrivateTemporary(ACL_FLOAT, args.self.shape());
  AddGroupNorm(args, plan, normalised);
  plan.Map({&kSwishFunction, ACL_FLOAT, {1}}, {normalised}, args.out);
}

}  // namespace foothill
