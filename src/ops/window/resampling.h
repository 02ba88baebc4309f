// Infer and Build for resizing, and for padding with an image's own pixels.
#pragma once

#include <algorithm>

#include "ops/term.h"
#include "ops/window/rows.h"
#include "ops/window/sliding.h"

namespace foothill {

// Returns a tensor whose slice i along `dim` is the input's slice place(i).
inline Tensor Resampled(Plan& plan, const Tensor& in, size_t dim, int64_t length,
                        FunctionRef<int64_t(int64_t)> place) {
  std::vector<int64_t> places(length);
  for (int64_t i = 0; i < length; ++i) places[i] = place(i);
  Shape shape(in.shape());
  shape[dim] = length;
  const Tensor out = plan.PrivateTemporary(in.dtype, shape);
  AddGather(plan, in, dim, plan.Constant(ACL_INT64, places), out);
  return out;
}

template <class Args>
concept Nearest = OneOf<Args, UpsampleNearest1dArguments, UpsampleNearest1dV2Arguments,
                        UpsampleNearest2dArguments, UpsampleNearest2dV2Arguments>;

template <class Args>
concept Linear = OneOf<Args, UpsampleLinear1dArguments, UpsampleBilinear2dArguments>;

// Returns how many pixels of the input one of the output spans. A given scale has the last word.
template <class Args>
double SpanOf(const Args& args, size_t dim) {
  double scale = 0;
  if constexpr (requires { args.scale; }) scale = args.scale;
  if constexpr (requires { args.scaleH; }) scale = dim == 2 ? args.scaleH : args.scaleW;
  return scale > 0
             ? 1 / scale
             : static_cast<double>(args.self.dims[dim]) / static_cast<double>(args.out.dims[dim]);
}

template <class Args>
requires Nearest<Args> || Linear<Args>
void Infer(const Args& args, Outputs& outputs) {
  constexpr int64_t kDimensions = OneOf<Args, UpsampleNearest1dArguments,
                                        UpsampleNearest1dV2Arguments, UpsampleLinear1dArguments>
                                      ? 1
                                      : 2;
  RequireRank(args.self, 2 + kDimensions, 2 + kDimensions);
  RequireChannelsFirst(args.self);
  RequireWithin("the length of outputSize", std::ssize(args.outputSize), kDimensions, kDimensions);
  for (const int64_t length : args.outputSize) RequireWithin("outputSize", length, 1, INT32_MAX);
  for (const int64_t length : args.self.shape().last(kDimensions))
    RequireWithin("a length of the image", length, 1, INT32_MAX);
  outputs.Expect(args.out,
                 {.like = Shape(args.self.shape().first(2)).Append(args.outputSize).AsView(),
                  .dtype = args.self.dtype,
                  .shape_reason = "as outputSize says"});
}

// PyTorch works the places out in floats, which now and then picks the neighbour of the exact one.
template <Nearest Args>
void Build(const Args& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  Tensor image = args.self;
  for (size_t dim = image.rank; dim-- > 2;) {
    const int64_t old = args.self.dims[dim];
    const int64_t length = args.out.dims[dim];
    const auto span = static_cast<float>(length == old       ? 1
                                         : length == 2 * old ? 0.5
                                                             : SpanOf(args, dim));
    image = Resampled(plan, image, dim, length, [&](int64_t i) {
      return static_cast<int64_t>(
          std::fmin(static_cast<float>(i) * span, static_cast<double>(old - 1)));
    });
  }
  plan.Copy(image, args.out);
}

template <Linear Args>
void Build(const Args& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  Term image(plan, args.self);
  for (size_t dim = args.self.rank; dim-- > 2;) {
    const int64_t last = args.self.dims[dim] - 1;
    const int64_t length = args.out.dims[dim];
    if (length == last + 1) continue;
    const auto place = [&](int64_t i) {
      const auto end = static_cast<double>(last);
      if (args.alignCorners)
        return static_cast<double>(i) * end / static_cast<double>(std::max<int64_t>(length - 1, 1));
      return std::clamp((static_cast<double>(i) + 0.5) * SpanOf(args, dim) - 0.5, 0.0, end);
    };
    const auto neighbours = [&](int64_t step) {
      return image.Of(Resampled(plan, image.Value(), dim, length, [&](int64_t i) {
        return std::min(static_cast<int64_t>(place(i)) + step, last);
      }));
    };
    std::vector<double> fractions(length);
    for (int64_t i = 0; i < length; ++i) fractions[i] = place(i) - std::floor(place(i));
    const Tensor row = plan.Constant(ACL_DOUBLE, fractions);
    const Term shares = image.Of(dim + 1 < args.self.rank ? Inserted(row, 1) : row);
    image = (neighbours(0) * (shares * -1 + 1)).PlusProduct(neighbours(1), shares);
  }
  image.Store(&args.out);
}

template <class Args>
concept Reflecting = OneOf<Args, ReflectionPad2dArguments, ReflectionPad3dArguments>;

template <class Args>
concept Padding = Reflecting<Args> ||
    OneOf<Args, ReplicationPad1dArguments, ReplicationPad2dArguments, ReplicationPad3dArguments>;

template <Padding Args>
void Infer(const Args& args, Outputs& outputs) {
  constexpr int64_t kDimensions = OneOf<Args, ReplicationPad1dArguments> ? 1
                                  : OneOf<Args, ReflectionPad2dArguments, ReplicationPad2dArguments>
                                      ? 2
                                      : 3;
  RequireRank(args.self, kDimensions + 1, kDimensions + 2);
  RequireWithin("the length of padding", std::ssize(args.padding), 2 * kDimensions,
                2 * kDimensions);
  Shape shape(args.self.shape());
  for (size_t i = 0; i < args.padding.size(); ++i) {
    const size_t dim = shape.size() - 1 - i / 2;
    const int64_t old = args.self.dims[dim];
    RequireWithin("a length of the image", old, 1, INT32_MAX);
    RequireWithin("an element of padding", args.padding[i], -old,
                  Reflecting<Args> ? old - 1 : INT32_MAX);
    shape[dim] += args.padding[i];
    RequireWithin("a padded length", shape[dim], 0, INT32_MAX);
  }
  outputs.Expect(args.out, {.like = shape.AsView(),
                            .dtype = args.self.dtype,
                            .shape_reason = "self's shape with the padding"});
}

template <Padding Args>
void Build(const Args& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  Tensor image = args.self;
  for (size_t pair = 0; 2 * pair < args.padding.size(); ++pair) {
    const size_t dim = image.rank - 1 - pair;
    const int64_t last = image.dims[dim] - 1;
    image = Resampled(plan, image, dim, args.out.dims[dim], [&](int64_t i) {
      const int64_t at = i - args.padding[2 * pair];
      return Reflecting<Args> ? last - std::abs(last - std::abs(at))
                              : std::clamp<int64_t>(at, 0, last);
    });
  }
  plan.Copy(image, args.out);
}

}  // namespace foothill
