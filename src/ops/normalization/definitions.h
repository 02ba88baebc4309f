// Infer and Build for the normalization family.
#pragma once

#include <cmath>

#include "ops/arithmetic/rows.h"
#include "ops/math/rows.h"
#include "ops/normalization/rows.h"
#include "ops/steps.h"

namespace foothill {

template <OneOf<SoftmaxArguments, LogSoftmaxArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  DimensionOf(args.self, args.dim);
  outputs.Expect(args.out, {.like = args.self,
                            .dtype = args.self.dtype,
                            .shape_reason = "like self",
                            .may_be_converted = true});
}

inline void AddSoftmax(Plan& plan, NormalizeStep::Kind kind, const Tensor& in, size_t dim,
                       const Tensor& out) {
  const Tensor lines = MovedLast(in, dim);
  plan.Add(NormalizeStep{kind, lines.rank - 1},
           {Read(lines), Read(kAbsent), Read(kAbsent), Write(MovedLast(out, dim)), Write(kAbsent),
            Write(kAbsent)});
}

template <OneOf<SoftmaxArguments, LogSoftmaxArguments> Args>
void Build(const Args& args, Plan& plan) {
  using Kind = NormalizeStep::Kind;
  AddSoftmax(plan, std::is_same_v<Args, SoftmaxArguments> ? Kind::kSoftmax : Kind::kLogSoftmax,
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

inline void Infer(const RmsNormArguments& args, Outputs& outputs) {
  RequireEndsIn(args.x, args.gamma.shape(), "gamma's shape");
  outputs.Like(args.y, args.x);
  ExpectStatistic(args.rstd, args.x, args.gamma.rank, outputs);
}

inline void Build(const RmsNormArguments& args, Plan& plan) {
  AddNorm(plan, {NormalizeStep::Kind::kRms, args.x.rank - args.gamma.rank, args.epsilon},
          {args.x, &args.gamma, nullptr, args.y, nullptr, args.rstd});
}

inline void Infer(const AddRmsNormArguments& args, Outputs& outputs) {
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
  RequireWithin("hxw", args.hxw, 0, kMaxViewSize);
  if (args.n != self.dims[0] || args.c != self.dims[1] ||
      CheckedProduct(CheckedProduct(args.n, args.c), args.hxw) != self.Count()) {
    FailInvalid("n, c and hxw are {}, {} and {}, but {} has shape {}", args.n, args.c, args.hxw,
                self.Name(), ShapeText(self.shape()));
  }
  if (args.c % args.group != 0)
    FailInvalid("c is {}; it must be a multiple of group, which is {}", args.c, args.group);
}

inline void Infer(const GroupNormArguments& args, Outputs& outputs) {
  RequireGroups(args, args.self);
  for (const Argument* affine : {args.gamma, args.beta}) {
    if (affine != nullptr) RequireShape(*affine, Shape{args.c}, "one for each channel");
  }
  outputs.Like(args.out, args.self);
  for (const Argument* statistic : {args.mean, args.rstd})
    ExpectStatistic(statistic, Shape{args.n, args.group}.AsView(), 0, outputs);
}

inline void Build(const GroupNormArguments& args, Plan& plan) {
  const int64_t channels = args.c / args.group;
  const Shape grouped{args.n, args.group, channels, args.hxw};
  const auto by_group = [&](const Tensor* affine) {
    return affine == nullptr ? kAbsent : Reshaped(plan, *affine, Shape{args.group, channels, 1});
  };
  const Tensor gamma = by_group(args.gamma);
  const Tensor beta = by_group(args.beta);
  const Tensor in = Reshaped(plan, args.self, grouped);
  WriteReshaped(plan, args.out, grouped, [&](const Tensor& out) {
    AddNorm(plan, {NormalizeStep::Kind::kLayer, 2, args.eps},
            {in, args.gamma != nullptr ? &gamma : nullptr, args.beta != nullptr ? &beta : nullptr,
             out, args.mean, args.rstd});
  });
}

}  // namespace foothill
