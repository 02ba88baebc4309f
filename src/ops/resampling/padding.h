// Infer and Build for padding with an image's own pixels, and its gradients.
#pragma once

#include <algorithm>

#include "ops/resampling/rows.h"
#include "ops/taps.h"

namespace foothill {

// The padding has a pair for each dimension, from the last one back.
inline Shape PaddedShape(const Argument& self, std::span<const int64_t> padding, int64_t dimensions,
                         bool reflects) {
  RequireRank(self, dimensions + 1, dimensions + 2);
  RequireWithin("the length of padding", std::ssize(padding), 2 * dimensions, 2 * dimensions);
  Shape shape(self.shape());
  for (size_t i = 0; i < padding.size(); ++i) {
    const size_t dim = shape.size() - 1 - i / 2;
    const int64_t old = self.dims[dim];
    RequireWithin("a length of the image", old, 1, kMaxViewSize);
    RequireWithin("an element of padding", padding[i], -old, reflects ? old - 1 : INT32_MAX);
    shape[dim] += padding[i];
    RequireWithin("a padded length", shape[dim], 0, kMaxViewSize);
  }
  return shape;
}

inline std::vector<Taps> PaddingTaps(const Tensor& self, std::span<const int64_t> padding,
                                     bool reflects) {
  std::vector<Taps> taps;
  for (size_t dim = self.rank - padding.size() / 2; dim < self.rank; ++dim) {
    const std::span<const int64_t> pair = padding.subspan(2 * (self.rank - 1 - dim), 2);
    const int64_t last = self.dims[dim] - 1;
    Taps& own = taps.emplace_back();
    for (int64_t at = -pair[0]; at <= last + pair[1]; ++at)
      own.push_back({at + pair[0], reflects ? last - std::abs(last - std::abs(at))
                                            : std::clamp<int64_t>(at, 0, last)});
  }
  return taps;
}

template <class Args>
concept BorderRow = NameHas<Args>("ReflectionPad") || NameHas<Args>("ReplicationPad");

template <BorderRow Args>
void Infer(const Args& args, Outputs& outputs) {
  const Shape padded =
      PaddedShape(args.self, args.padding, kDimensionsOf<Args>, NameHas<Args>("Reflection"));
  constexpr std::string_view kReason = "self's shape with the padding";
  if constexpr (requires { args.gradOutput; }) {
    RequireShape(args.gradOutput, padded, kReason);
    outputs.Like(args.out, args.self);
  } else {
    outputs.Expect(args.out,
                   {.like = padded.AsView(), .dtype = args.self.dtype, .shape_reason = kReason});
  }
}

template <BorderRow Args>
void Build(const Args& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  std::vector<Taps> taps = PaddingTaps(args.self, args.padding, NameHas<Args>("Reflection"));
  if constexpr (requires { args.gradOutput; }) {
    AddTapped(plan, args.gradOutput, std::move(taps), true, args.out);
  } else {
    AddPicked(plan, args.self, taps, args.out);
  }
}

}  // namespace foothill
