// Infer and Build for the Upsample rows and their gradients.
#pragma once

#include <algorithm>
#include <cmath>

#include "ops/resampling/rows.h"
#include "ops/taps.h"

namespace foothill {

// Keys' cubic filter, at a distance of 0 or more.
inline double CubicWeight(double x, double a) {
  if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * a : 0;
}

// The resizing of one dimension.
struct Resizing {
  enum class Filter : uint8_t { kNearest, kNearestExact, kLinear, kCubic };

  Taps ToTaps() const {
    Taps taps;
    for (int64_t i = 0; i < length; ++i) {
      if (filter <= Filter::kNearestExact) {
        taps.push_back({i, Nearest(i)});
      } else if (length == old && (filter == Filter::kLinear || smooths)) {
        taps.push_back({i, i});
      } else if (smooths) {
        AddSmoothing(taps, i);
      } else {
        AddInterpolation(taps, i);
      }
    }
    return taps;
  }

  // Returns how many old places a new one spans. A given scale has the last word.
  double Span() const {
    if (aligns_corners)
      return length == 1 ? 0 : static_cast<double>(old - 1) / static_cast<double>(length - 1);
    return scale > 0 ? 1 / scale : static_cast<double>(old) / static_cast<double>(length);
  }

  // PyTorch works the places out in floats, which now and then picks the neighbour of the exact
  // one.
  int64_t Nearest(int64_t i) const {
    const bool is_exact = filter == Filter::kNearestExact;
    if (!is_exact && (length == old || length == 2 * old)) return i / (length / old);
    const float place =
        (static_cast<float>(i) + (is_exact ? 0.5F : 0)) * static_cast<float>(Span());
    return static_cast<int64_t>(std::fmin(place, static_cast<double>(old - 1)));
  }

  void AddInterpolation(Taps& taps, int64_t i) const {
    const bool is_cubic = filter == Filter::kCubic;
    const double half = aligns_corners ? 0 : 0.5;
    const double place = std::clamp((static_cast<double>(i) + half) * Span() - half,
                                    is_cubic ? -1.0 : 0.0, static_cast<double>(old));
    const auto below = static_cast<int64_t>(std::floor(place));
    for (int64_t at = below - (is_cubic ? 1 : 0); at <= below + (is_cubic ? 2 : 1); ++at) {
      const double distance = std::abs(place - static_cast<double>(at));
      taps.push_back({i, std::clamp<int64_t>(at, 0, old - 1),
                      is_cubic ? CubicWeight(distance, -0.75) : 1 - distance});
    }
  }

  void AddSmoothing(Taps& taps, int64_t i) const {
    const bool is_cubic = filter == Filter::kCubic;
    const double stretch = std::max(Span(), 1.0);
    const double centre = (static_cast<double>(i) + 0.5) * Span();
    const auto edge = [&](double side) {
      const double place = centre + side * stretch * (is_cubic ? 2 : 1) + 0.5;
      return static_cast<int64_t>(std::fmin(std::fmax(place, 0), static_cast<double>(old)));
    };
    const size_t first = taps.size();
    double total = 0;
    for (int64_t at = edge(-1); at < edge(1); ++at) {
      const double distance = std::abs(static_cast<double>(at) + 0.5 - centre) / stretch;
      taps.push_back({i, at, is_cubic ? CubicWeight(distance, -0.5) : std::max(1 - distance, 0.0)});
      total += taps.back().weight;
    }
    for (size_t tap = first; tap < taps.size() && total != 0; ++tap) taps[tap].weight /= total;
  }

  Filter filter = Filter::kLinear;
  bool smooths = false;
  bool aligns_corners = false;
  double scale = 0;
  int64_t old = 1;
  int64_t length = 1;
};

// Returns the shape that an image of this one is resized to.
inline Shape ResizedShape(std::span<const int64_t> image, std::span<const int64_t> size,
                          int64_t dimensions) {
  RequireWithin("the length of outputSize", std::ssize(size), dimensions, dimensions);
  for (const int64_t length : size) RequireWithin("outputSize", length, 1, INT32_MAX);
  for (const int64_t length : image.last(dimensions))
    RequireWithin("a length of the image", length, 1, INT32_MAX);
  return Shape(image.first(2)).Append(size);
}

// The scales, if the row has any, are its last arguments before the output.
inline void AddResizing(const Arguments& all, Resizing resizing, bool is_gradient, Plan& plan) {
  const Tensor& in = all.tensors[0];
  const Tensor& out = all.tensors[1];
  if (out.Count() == 0) return;
  std::vector<Taps> taps;
  for (size_t dim = 2; dim < in.rank; ++dim) {
    const auto* scale = all.Optional<double>(all.values.size() - 1 - (in.rank - dim));
    resizing.scale = scale != nullptr ? *scale : 0;
    resizing.old = (is_gradient ? out : in).dims[dim];
    resizing.length = (is_gradient ? in : out).dims[dim];
    taps.push_back(resizing.ToTaps());
  }
  if (resizing.filter <= Resizing::Filter::kNearestExact && !is_gradient)
    return AddPicked(plan, in, taps, out);
  AddTapped(plan, in, std::move(taps), is_gradient, out);
}

template <class Args>
concept UpsampleRow = NameHas<Args>("Upsample");

template <UpsampleRow Args>
void Infer(const Args& args, Outputs& outputs) {
  constexpr int64_t kRank = 2 + kDimensionsOf<Args>;
  const Argument& in = args.all.tensors[0];
  RequireRank(in, kRank, kRank);
  RequireChannelsFirst(in);
  Shape shape;
  if constexpr (requires { args.inputSize; }) {
    RequireWithin("the length of inputSize", std::ssize(args.inputSize), kRank, kRank);
    RequireShape(in, ResizedShape(args.inputSize, args.outputSize, kRank - 2),
                 "as outputSize says");
    shape.Append(args.inputSize);
  } else {
    shape = ResizedShape(in.shape(), args.outputSize, kRank - 2);
  }
  outputs.Expect(args.out,
                 {.like = shape.AsView(), .dtype = in.dtype, .shape_reason = "as the sizes say"});
}

template <UpsampleRow Args>
void Build(const Args& args, Plan& plan) {
  using Filter = Resizing::Filter;
  Resizing resizing{.filter = NameHas<Args>("Exact")     ? Filter::kNearestExact
                              : NameHas<Args>("Nearest") ? Filter::kNearest
                              : NameHas<Args>("cubic")   ? Filter::kCubic
                                                         : Filter::kLinear,
                    .smooths = NameHas<Args>("AA")};
  if constexpr (requires { args.alignCorners; }) resizing.aligns_corners = args.alignCorners;
  constexpr bool kIsGradient = requires { args.inputSize; };
  AddResizing(args.all, resizing, kIsGradient, plan);
}

}  // namespace foothill
