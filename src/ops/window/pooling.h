// Infer and Build for pooling and resizing.
#pragma once

#include <algorithm>
#include <cmath>

#include "ops/arithmetic/rows.h"
#include "ops/window/rows.h"
#include "ops/window/sliding.h"

namespace foothill {

inline Sliding PoolingOf(const Argument& self, const std::vector<int64_t>& size,
                         const std::vector<int64_t>& strides) {
  RequireWithin("the number of the window's lengths", std::ssize(size), 1, 2);
  return Sliding(self, 2)
      .Set(&Slide::size, size, "the window's length", 1)
      .Set(&Slide::stride, strides.empty() ? size : strides, "strides", 1);
}

inline Sliding SlidingOf(const AvgPool2dArguments& args) {
  RequireCubeMathType(args.cubeMathType);
  return PoolingOf(args.self, args.kernelSize, args.strides)
      .Pad(args.paddings, "paddings")
      .CountWindows(args.ceilMode);
}

inline Sliding SlidingOf(const MaxPoolArguments& args) {
  RequireWithin("autoPad", args.autoPad, 0, 0);
  const std::span<const int64_t> pads = args.pads;
  const bool has_each_side = pads.size() == 4;
  const size_t dilations = args.dilations.size();
  return PoolingOf(args.self, args.kernelShape, args.strides)
      .Set(&Slide::before, has_each_side ? pads.first(2) : pads, "pads", 0)
      .Set(&Slide::after, has_each_side ? pads.last(2) : pads, "pads", 0)
      .Set(&Slide::dilation, std::span(args.dilations).last(dilations == 4 ? 2 : dilations),
           "dilations", 1)
      .CountWindows(args.ceilMode != 0);
}

template <OneOf<AvgPool2dArguments, MaxPoolArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Sliding sliding = SlidingOf(args);
  for (const Slide& slide : sliding.slides())
    RequireWithin("the padding", std::max(slide.before, slide.after), 0, slide.Extent() / 2);
  const Shape shape =
      sliding.After(Shape(args.self.shape().first(args.self.rank - 2)), &Slide::count);
  outputs.Expect(
      args.out,
      {.like = shape.AsView(), .dtype = args.self.dtype, .shape_reason = "one for each window"});
}

// Reduces down the windows' columns first, since whole rows then lie along the vectors.
inline void AddPooling(Plan& plan, ReduceStep step, const Sliding& sliding, const Tensor& padded,
                       const Tensor& out) {
  const auto windows = [&](const Tensor& tensor, size_t i) {
    const Slide& slide = sliding.slides()[i];
    return Windows(tensor, out.rank - 2 + i, slide.count, slide.stride, slide.size, slide.dilation);
  };
  const Tensor columns = windows(padded, 0);
  const Tensor rows = plan.PrivateTemporary(step.dtype, columns.shape().first(out.rank));
  AddReduction(plan, step, columns, rows);
  AddReduction(plan, step, windows(rows, 1), out);
}

inline void Build(const MaxPoolArguments& args, Plan& plan) {
  const Sliding sliding = SlidingOf(args);
  AddPooling(plan, {ReduceStep::Kind::kMax, SumDtypeFor(args.self.dtype)}, sliding,
             sliding.Padded(plan, args.self, -INFINITY), args.out);
}

inline void Build(const AvgPool2dArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const Sliding sliding = SlidingOf(args);
  const aclDataType dtype = SumDtypeFor(args.self.dtype);
  const Tensor sums = plan.PrivateTemporary(dtype, args.out.shape());
  AddPooling(plan, {ReduceStep::Kind::kSum, dtype}, sliding, sliding.Padded(plan, args.self, 0),
             sums);
  if (args.divisorOverride != 0)
    return plan.Map({&kDivsFunction, dtype, {static_cast<Real>(args.divisorOverride)}}, {sums},
                    args.out);
  const auto counted = [&](size_t i) {
    const Slide& slide = sliding.slides()[i];
    const int64_t margin = args.countIncludePad ? slide.before : 0;
    std::vector<int64_t> counts(slide.count);
    for (int64_t start = -slide.before; int64_t & count : counts) {
      count = std::min(start + slide.size, sliding.LengthOf(i) + margin) - std::max(start, -margin);
      start += slide.stride;
    }
    return plan.Constant(ACL_INT64, counts);
  };
  const Tensor divisors = plan.PrivateTemporary(dtype, args.out.shape().last(2));
  plan.Map({&kMulFunction, dtype}, {Inserted(counted(0), 1), counted(1)}, divisors);
  plan.Map({&kDivFunction, dtype}, {sums, divisors}, args.out);
}

inline void Infer(const UpsampleNearest2dArguments& args, Outputs& outputs) {
  RequireRank(args.self, 4, 4);
  RequireChannelsFirst(args.self);
  RequireWithin("the length of outputSize", std::ssize(args.outputSize), 2, 2);
  for (const int64_t length : args.outputSize) RequireWithin("outputSize", length, 1, INT32_MAX);
  for (const int64_t length : args.self.shape().last(2))
    RequireWithin("a length of the image", length, 1, INT32_MAX);
  outputs.Expect(args.out,
                 {.like = Shape(args.self.shape().first(2)).Append(args.outputSize).AsView(),
                  .dtype = args.self.dtype,
                  .shape_reason = "as outputSize says"});
}

inline void Build(const UpsampleNearest2dArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  // PyTorch works the places out in floats, which now and then picks the neighbour of the exact
  // one.
  const auto places = [&](size_t dim) {
    const int64_t length = args.self.dims[dim];
    std::vector<int64_t> picked(args.out.dims[dim]);
    const float scale = static_cast<float>(length) / static_cast<float>(picked.size());
    for (size_t i = 0; i < picked.size(); ++i)
      picked[i] = std::min(static_cast<int64_t>(static_cast<float>(i) * scale), length - 1);
    return plan.Constant(ACL_INT64, picked);
  };
  const Tensor rows = plan.PrivateTemporary(
      args.self.dtype, Shape(args.self.shape().first(3)).Append(args.out.dims[3]));
  AddGather(plan, args.self, 3, places(3), rows);
  AddGather(plan, rows, 2, places(2), args.out);
}

}  // namespace foothill
