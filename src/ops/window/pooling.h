// Infer and Build for pooling, with windows that slide or that adapt to the image.
#pragma once

#include <algorithm>
#include <cmath>

#include "ops/routine.h"
#include "ops/taps.h"
#include "ops/window/rows.h"
#include "ops/window/sliding.h"

namespace foothill {

inline Sliding PoolingOf(const Argument& self, size_t dimensions, const std::vector<int64_t>& size,
                         const std::vector<int64_t>& strides) {
  RequireWithin("the number of the window's lengths", std::ssize(size), 1,
                static_cast<int64_t>(dimensions));
  return Sliding(self, dimensions)
      .Set(&Slide::size, size, "the window's length", 1)
      .Set(&Slide::stride, strides.empty() ? size : strides, "strides", 1);
}

inline Sliding SlidingOf(const MaxPoolArguments& args) {
  RequireWithin("autoPad", args.autoPad, 0, 0);
  const std::span<const int64_t> pads = args.pads;
  const bool has_each_side = pads.size() == 4;
  const size_t dilations = args.dilations.size();
  return PoolingOf(args.self, 2, args.kernelShape, args.strides)
      .Set(&Slide::before, has_each_side ? pads.first(2) : pads, "pads", 0)
      .Set(&Slide::after, has_each_side ? pads.last(2) : pads, "pads", 0)
      .Set(&Slide::dilation, std::span(args.dilations).last(dilations == 4 ? 2 : dilations),
           "dilations", 1)
      .CountWindows(args.ceilMode != 0);
}

template <class Args>
concept PoolRow = NameHas<Args>("AvgPool") || NameHas<Args>("MaxPool");

template <PoolRow Args>
Sliding SlidingOf(const Args& args) {
  if constexpr (requires { args.cubeMathType; }) RequireCubeMathType(args.cubeMathType);
  Sliding sliding = PoolingOf(args.self, kDimensionsOf<Args>, args.kernelSize, args.strides);
  if constexpr (requires { args.dilation; }) {
    sliding.Pad(args.padding, "padding").Set(&Slide::dilation, args.dilation, "dilation", 1);
  } else {
    sliding.Pad(args.paddings, "paddings");
  }
  return sliding.CountWindows(args.ceilMode);
}

inline Shape SlidShape(const Argument& self, const Sliding& sliding) {
  for (const Slide& slide : sliding.slides())
    RequireWithin("the padding", std::max(slide.before, slide.after), 0, slide.Extent() / 2);
  return sliding.After(Shape(self.shape().first(self.rank - sliding.slides().size())),
                       &Slide::count);
}

inline Shape AdaptedShape(const Argument& self, size_t dimensions, std::span<const int64_t> parts) {
  RequireRank(self, dimensions + 1, dimensions + 2);
  RequireChannelsFirst(self);
  if (parts.size() != dimensions)
    FailInvalid("the output's size is {}; it must have {} lengths", ShapeText(parts), dimensions);
  for (const int64_t count : parts) RequireWithin("a length of the output", count, 0, INT32_MAX);
  for (const int64_t length : self.shape().last(dimensions))
    RequireWithin("a length of the image", length, 1, INT32_MAX);
  return Shape(self.shape().first(self.rank - dimensions)).Append(parts);
}

template <PoolRow Args>
Shape PooledShape(const Args& args) {
  if constexpr (!NameHas<Args>("Adaptive")) {
    return SlidShape(args.self, SlidingOf(args));
  } else if constexpr (requires { args.outputSize; }) {
    return AdaptedShape(args.self, kDimensionsOf<Args>, args.outputSize);
  } else {
    RequireRank(args.gradOutput, kDimensionsOf<Args>);
    return AdaptedShape(args.self, kDimensionsOf<Args>,
                        args.gradOutput.shape().last(kDimensionsOf<Args>));
  }
}

template <PoolRow Args>
void Infer(const Args& args, Outputs& outputs) {
  const TensorView pooled = PooledShape(args).AsView();
  constexpr std::string_view kReason = "one for each window";
  if constexpr (requires { args.gradOutput; }) {
    RequireShape(args.gradOutput, pooled.shape(), kReason);
    if constexpr (requires { args.indices; }) RequireShapeOf(args.indices, args.gradOutput);
    outputs.Like(args.out, args.self);
  } else {
    outputs.Expect(args.out, {.like = pooled, .dtype = args.self.dtype, .shape_reason = kReason});
    if constexpr (requires { args.indices; })
      outputs.Expect(
          args.indices,
          {.like = pooled, .dtype = ACL_INT64, .shape_reason = kReason, .may_be_converted = true});
  }
}

// The part of a window that lies in the image, along one dimension.
struct WindowPart {
  int64_t begin = 0;
  int64_t end = 1;
  int64_t step = 1;
  int64_t padded_length = 1;
};

// There is a list for each dimension that is pooled.
using WindowParts = std::vector<std::vector<WindowPart>>;

inline WindowParts SlidParts(const Sliding& sliding) {
  WindowParts all;
  for (const Slide& slide : sliding.slides()) {
    const int64_t length = sliding.LengthOf(all.size());
    std::vector<WindowPart>& own = all.emplace_back();
    for (int64_t i = 0; i < slide.count; ++i) {
      const int64_t start = i * slide.stride - slide.before;
      const int64_t end = start + slide.Extent();
      own.push_back({start < 0 ? (start % slide.dilation + slide.dilation) % slide.dilation : start,
                     std::min(end, length), slide.dilation,
                     std::min(end, length + slide.after) - start});
    }
  }
  return all;
}

// Neighbouring parts may share an element.
inline WindowParts AdaptedParts(const Tensor& self, const Tensor& pooled, size_t dimensions) {
  WindowParts all;
  for (size_t dim = self.rank - dimensions; dim < self.rank; ++dim) {
    const int64_t parts = pooled.dims[dim];
    std::vector<WindowPart>& own = all.emplace_back();
    for (int64_t i = 0; i < parts; ++i)
      own.push_back({i * self.dims[dim] / parts, ((i + 1) * self.dims[dim] + parts - 1) / parts});
  }
  return all;
}

template <class Args>
WindowParts WindowPartsOf(const Args& args, const Tensor& pooled) {
  if constexpr (NameHas<Args>("Adaptive")) {
    return AdaptedParts(args.self, pooled, kDimensionsOf<Args>);
  } else {
    return SlidParts(SlidingOf(args));
  }
}

// A divisor of 0 stands for the number of each window's elements.
inline std::vector<Taps> AveragingTaps(const WindowParts& windows, bool counts_padding,
                                       int64_t divisor) {
  std::vector<Taps> taps;
  for (const std::vector<WindowPart>& along : windows) {
    Taps& own = taps.emplace_back();
    for (int64_t i = 0; const WindowPart& each : along) {
      int64_t count = counts_padding ? each.padded_length : each.end - each.begin;
      if (divisor != 0) count = taps.size() == 1 ? divisor : 1;
      AddEvenTaps(own, i++, each.begin, each.end, 1 / static_cast<double>(count));
    }
  }
  return taps;
}

template <class T>
void FindMaxima(const WindowParts& windows, int64_t height, int64_t width, Given<T> image,
                Each<T> maxima, Each<int64_t> places) {
  size_t done = 0;
  for (const WindowPart& deep : windows[0]) {
    for (const WindowPart& down : windows[1]) {
      for (const WindowPart& across : windows[2]) {
        T most = -INFINITY;
        // Dilation can leave a window with no element at all.
        int64_t place = std::min((deep.begin * height + down.begin) * width + across.begin,
                                 std::ssize(image) - 1);
        for (int64_t z = deep.begin; z < deep.end; z += deep.step) {
          for (int64_t y = down.begin; y < down.end; y += down.step) {
            const int64_t row = (z * height + y) * width;
            for (int64_t at = row + across.begin; at < row + across.end; at += across.step) {
              const T value = image[at];
              // A mask makes no branch, which random pixels would mispredict.
              place += (at - place) & -static_cast<int64_t>(value > most);
              most = std::max(most, value);
              if (std::isnan(value)) [[unlikely]] {
                most = value;
                place = at;
              }
            }
          }
        }
        maxima[done] = most;
        places[done++] = place;
      }
    }
  }
}

inline void AddMaxima(Plan& plan, WindowParts windows, const Tensor& self, const Tensor& out,
                      const Tensor& indices) {
  const int64_t images = CountBefore(self, self.rank - windows.size());
  if (windows.size() == 2) windows.insert(windows.begin(), {WindowPart()});
  const int64_t height = self.dims[self.rank - 2];
  const int64_t width = self.dims[self.rank - 1];
  WithReal(self.dtype, [&]<class T>(T /*number*/) {
    AddRoutine(plan, images, {Read(self), Write(out), Write(indices)},
               [=](Given<T> image, Each<T> maxima, Each<int64_t> places) {
                 FindMaxima(windows, height, width, image, maxima, places);
               });
  });
}

// Zeroes `out`, and puts or adds each value at the place in its image that its index gives.
inline void AddUnpooled(Plan& plan, size_t dimensions, const Tensor& values, const Tensor& indices,
                        IndexStep::Kind kind, const Tensor& out) {
  const int64_t images = CountBefore(out, out.rank - dimensions);
  const auto flat = [&](const Tensor& tensor) { return Shape{images, tensor.Count() / images}; };
  if (images == 0) return;
  WriteReshaped(plan, out, flat(out), [&](const Tensor& rows) {
    plan.Fill(rows, 0);
    AddScatter(plan, rows, 1, Reshaped(plan, indices, flat(indices)),
               Reshaped(plan, values, flat(values)), kind);
  });
}

template <PoolRow Args>
void Build(const Args& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  constexpr bool kIsGradient = NameHas<Args>("Backward");
  const Tensor& in = args.all.tensors[0];
  if constexpr (NameHas<Args>("Avg")) {
    const WindowParts windows = WindowPartsOf(args, kIsGradient ? in : args.out);
    if constexpr (requires { args.divisorOverride; }) {
      AddTapped(plan, in, AveragingTaps(windows, args.countIncludePad, args.divisorOverride),
                kIsGradient, args.out);
    } else {
      AddTapped(plan, in, AveragingTaps(windows, false, 0), kIsGradient, args.out);
    }
  } else if constexpr (kIsGradient) {
    AddUnpooled(plan, kDimensionsOf<Args>, in, args.indices, IndexStep::Kind::kScatterAdd,
                args.out);
  } else {
    AddMaxima(plan, WindowPartsOf(args, args.out), in, args.out, args.indices);
  }
}

// It reduces down the windows' columns first, since whole rows then lie along the vectors.
inline void Build(const MaxPoolArguments& args, Plan& plan) {
  const Sliding sliding = SlidingOf(args);
  const ReduceStep step{ReduceStep::Kind::kMax, SumDtypeFor(args.self.dtype)};
  const auto windows = [&](const Tensor& tensor, size_t i) {
    const Slide& slide = sliding.slides()[i];
    return Windows(tensor, args.out.rank - 2 + i, slide.count, slide.stride, slide.size,
                   slide.dilation);
  };
  const Tensor columns = windows(sliding.Padded(plan, args.self, -INFINITY), 0);
  const Tensor rows = plan.PrivateTemporary(step.dtype, columns.shape().first(args.out.rank));
  AddReduction(plan, step, columns, rows);
  AddReduction(plan, step, windows(rows, 1), args.out);
}

template <OneOf<MaxUnpool2dArguments, MaxUnpool3dArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireShapeOf(args.indices, args.self);
  outputs.Expect(args.out,
                 {.like = AdaptedShape(args.self, kDimensionsOf<Args>, args.outputSize).AsView(),
                  .dtype = args.self.dtype,
                  .shape_reason = "as outputSize says"});
}

template <OneOf<MaxUnpool2dArguments, MaxUnpool3dArguments> Args>
void Build(const Args& args, Plan& plan) {
  AddUnpooled(plan, kDimensionsOf<Args>, args.self, args.indices, IndexStep::Kind::kScatter,
              args.out);
}

}  // namespace foothill
