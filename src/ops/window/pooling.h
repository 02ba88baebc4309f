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

template <OneOf<AvgPool2dArguments, AvgPool2dBackwardArguments> Args>
Sliding SlidingOf(const Args& args) {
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

template <OneOf<MaxPool2dWithIndicesArguments, MaxPool2dWithIndicesBackwardArguments> Args>
Sliding SlidingOf(const Args& args) {
  return PoolingOf(args.self, args.kernelSize, args.strides)
      .Pad(args.padding, "padding")
      .Set(&Slide::dilation, args.dilation, "dilation", 1)
      .CountWindows(args.ceilMode);
}

template <class Args>
Shape PooledShape(const Args& args) {
  const Sliding sliding = SlidingOf(args);
  for (const Slide& slide : sliding.slides())
    RequireWithin("the padding", std::max(slide.before, slide.after), 0, slide.Extent() / 2);
  return sliding.After(Shape(args.self.shape().first(args.self.rank - 2)), &Slide::count);
}

template <OneOf<AvgPool2dArguments, MaxPoolArguments, MaxPool2dWithIndicesArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const TensorView pooled = PooledShape(args).AsView();
  outputs.Expect(args.out,
                 {.like = pooled, .dtype = args.self.dtype, .shape_reason = "one for each window"});
  if constexpr (requires { args.indices; })
    outputs.Expect(
        args.indices,
        {.like = pooled, .dtype = ACL_INT64, .shape_reason = "like out", .may_be_converted = true});
}

template <OneOf<AvgPool2dBackwardArguments, MaxPool2dWithIndicesBackwardArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireShape(args.gradOutput, PooledShape(args), "one for each window");
  if constexpr (requires { args.indices; }) RequireShapeOf(args.indices, args.gradOutput);
  outputs.Like(args.out, args.self);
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

// Returns the shape with its last two dimensions as one.
inline Shape WithFlatImages(const TensorView& view) {
  return Shape(view.shape().first(view.rank - 2))
      .Append(CheckedProduct(view.dims[view.rank - 2], view.dims[view.rank - 1]));
}

inline void Build(const MaxPool2dWithIndicesArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const Sliding sliding = SlidingOf(args);
  const Tensor windows = sliding.WindowsOf(sliding.Padded(plan, args.self, -INFINITY));
  const Tensor lines = Reshaped(plan, windows, WithFlatImages(windows));
  const Tensor places = plan.PrivateTemporary(ACL_INT64, args.out.shape());
  AddReduction(plan, {ReduceStep::Kind::kPlaceOfMax, SumDtypeFor(lines.dtype)}, lines, places);
  // A place in the padding wins only against -infinity, and then stands for the first real one.
  const auto coordinates = [&](size_t i, int64_t factor) {
    const Slide& slide = sliding.slides()[i];
    std::vector<int64_t> all;
    for (int64_t window = 0; window < slide.count; ++window) {
      for (int64_t k = 0; k < slide.size; ++k) {
        int64_t at = window * slide.stride + k * slide.dilation - slide.before;
        while (at < 0) at += slide.dilation;
        all.push_back(std::min(at, sliding.LengthOf(i) - 1) * factor);
      }
    }
    const Tensor table = Split(plan.Constant(ACL_INT64, all), 0, slide.count, slide.size);
    return i == 0 ? Inserted(Inserted(table, 1), 3) : Inserted(table, 1);
  };
  const Tensor numbers = plan.PrivateTemporary(ACL_INT64, windows.shape().last(4));
  plan.Map({&kAddFunction, ACL_INT64, {1}},
           {coordinates(0, sliding.LengthOf(1)), coordinates(1, 1)}, numbers);
  const IndexStep pick{IndexStep::Kind::kGather, lines.rank - 1, 0};
  plan.Add(pick, {Read(lines), Read(places), Write(args.out)});
  const Tensor indices = plan.PrivateTemporary(ACL_INT64, args.out.shape());
  plan.Add(pick, {Read(Expanded(Reshaped(plan, numbers, WithFlatImages(numbers)), lines.shape())),
                  Read(places), Write(indices)});
  plan.Copy(indices, args.indices);
}

inline void Build(const MaxPool2dWithIndicesBackwardArguments& args, Plan& plan) {
  const auto flat = [&](const Tensor& tensor) {
    return Reshaped(plan, tensor, WithFlatImages(tensor));
  };
  WriteReshaped(plan, args.out, WithFlatImages(args.out), [&](const Tensor& images) {
    plan.Fill(images, 0);
    AddScatter(plan, images, images.rank - 1, flat(args.indices), flat(args.gradOutput),
               IndexStep::Kind::kScatterAdd);
  });
}

template <class Args>
Term DividedByCounts(const Args& args, const Sliding& sliding, const Term& sums, Plan& plan) {
  if (args.divisorOverride != 0) return sums / static_cast<Real>(args.divisorOverride);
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
  return sums / (sums.Of(Inserted(counted(0), 1)) * sums.Of(counted(1)));
}

inline void Build(const AvgPool2dArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const Sliding sliding = SlidingOf(args);
  const Tensor sums = plan.PrivateTemporary(SumDtypeFor(args.self.dtype), args.out.shape());
  AddPooling(plan, {ReduceStep::Kind::kSum, sums.dtype}, sliding,
             sliding.Padded(plan, args.self, 0), sums);
  DividedByCounts(args, sliding, Term(plan, sums), plan).Store(&args.out);
}

inline void Build(const AvgPool2dBackwardArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const Sliding sliding = SlidingOf(args);
  Tensor shares = DividedByCounts(args, sliding, Term(plan, args.gradOutput), plan).Value();
  for (const Slide& slide : sliding.slides())
    shares = Inserted(shares, shares.rank - 2, slide.size);
  sliding.AddOverlapping(plan, shares, plan.Number(ACL_FLOAT, 0), args.out);
}

inline void RequireAdaptable(const Argument& self, std::span<const int64_t> parts) {
  RequireRank(self, 3, 4);
  RequireChannelsFirst(self);
  RequireWithin("the length of outputSize", std::ssize(parts), 2, 2);
  for (const int64_t count : parts) RequireWithin("a length of the output", count, 0, 1 << 16);
  for (const int64_t length : self.shape().last(2))
    RequireWithin("a length of the image", length, 1, INT32_MAX);
}

// Returns part i of so many along a dimension. Neighbouring parts may share an element.
inline Tensor AdaptivePart(const Tensor& tensor, size_t dim, int64_t i, int64_t parts) {
  const int64_t start = i * tensor.dims[dim] / parts;
  return Narrowed(tensor, dim, start, ((i + 1) * tensor.dims[dim] + parts - 1) / parts - start);
}

inline void Infer(const AdaptiveAvgPool2dArguments& args, Outputs& outputs) {
  RequireAdaptable(args.self, args.outputSize);
  outputs.Expect(
      args.out,
      {.like = Shape(args.self.shape().first(args.self.rank - 2)).Append(args.outputSize).AsView(),
       .dtype = args.self.dtype,
       .shape_reason = "as outputSize says"});
}

inline void Build(const AdaptiveAvgPool2dArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const auto average = [&](const Tensor& from, size_t dim, const Tensor& to) {
    for (int64_t i = 0; i < to.dims[dim]; ++i) {
      const Tensor place = Narrowed(to, dim, i, 1);
      Term(plan, AdaptivePart(from, dim, i, to.dims[dim]))
          .Mean(DimensionSet().set(dim))
          .Store(&place);
    }
  };
  const size_t last = args.self.rank - 1;
  const Tensor rows =
      plan.PrivateTemporary(SumDtypeFor(args.self.dtype),
                            Shape(args.self.shape().first(last)).Append(args.out.dims[last]));
  average(args.self, last, rows);
  average(rows, last - 1, args.out);
}

inline void Infer(const AdaptiveAvgPool2dBackwardArguments& args, Outputs& outputs) {
  RequireRank(args.gradOutput, 3, 4);
  RequireAdaptable(args.self, args.gradOutput.shape().last(2));
  RequireShape(
      args.gradOutput,
      Shape(args.self.shape().first(args.self.rank - 2)).Append(args.gradOutput.shape().last(2)),
      "with the channels of self");
  outputs.Like(args.out, args.self);
}

inline void Build(const AdaptiveAvgPool2dBackwardArguments& args, Plan& plan) {
  Tensor from = args.gradOutput;
  for (const size_t dim : {args.self.rank - 2, args.self.rank - 1}) {
    Shape shape(from.shape());
    shape[dim] = args.self.dims[dim];
    const Tensor sums = plan.PrivateTemporary(SumDtypeFor(from.dtype), shape);
    plan.Fill(sums, 0);
    for (int64_t i = 0; i < from.dims[dim]; ++i) {
      const Tensor part = AdaptivePart(sums, dim, i, from.dims[dim]);
      plan.Map({&kAddFunction, sums.dtype, {1 / static_cast<Real>(part.dims[dim])}},
               {part, Narrowed(from, dim, i, 1)}, part);
    }
    from = sums;
  }
  plan.Copy(from, args.out);
}

}  // namespace foothill
