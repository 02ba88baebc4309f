// Infer and Build for sampling at the points of a grid.
#pragma once

#include <algorithm>
#include <cmath>

#include "ops/resampling/resizing.h"
#include "ops/routine.h"

namespace foothill {

class GridSampling {
 public:
  template <class Args>
  explicit GridSampling(const Args& args)
      : mode_(args.interpolationMode),
        padding_(args.paddingMode),
        aligns_corners_(args.alignCorners),
        image_(args.input) {}

  // A pixel that a point is made of. Its slopes are those of its weight, by each coordinate.
  struct Share {
    int64_t place = 0;
    double weight = 1;
    std::array<double, 3> slopes{};
  };

  // Calls `use` with the number of each point and each of its shares.
  void ForEachShare(Given<double> grid, FunctionRef<void(int64_t, const Share&)> use) const {
    const size_t dimensions = image_.rank - 2;
    for (size_t point = 0; point < grid.size() / dimensions; ++point) {
      std::array<Neighbours, 3> axes{};
      for (size_t axis = 0; axis < dimensions; ++axis)
        axes[axis] =
            NeighboursOf(grid[point * dimensions + axis], image_.dims[image_.rank - 1 - axis]);
      const int64_t width = image_.dims[image_.rank - 1];
      const int64_t height = image_.dims[image_.rank - 2];
      for (const Neighbour& z : axes[2].Used()) {
        for (const Neighbour& y : axes[1].Used()) {
          for (const Neighbour& x : axes[0].Used()) {
            use(static_cast<int64_t>(point),
                {(z.place * height + y.place) * width + x.place,
                 x.weight * y.weight * z.weight,
                 {x.slope * y.weight * z.weight, x.weight * y.slope * z.weight,
                  x.weight * y.weight * z.slope}});
          }
        }
      }
    }
  }

 private:
  enum Mode : int64_t { kLinear, kNearest, kCubic };
  enum Padding : int64_t { kZeros, kBorder, kReflection };

  struct Neighbour {
    int64_t place = 0;
    double weight = 1;
    double slope = 0;
  };

  struct Neighbours {
    std::span<const Neighbour> Used() const { return {all.data(), count}; }

    std::array<Neighbour, 4> all{};
    size_t count = 1;
  };

  // Brings a coordinate into the image as the padding says, and changes its slope to match.
  double Folded(double at, double length, double& slope) const {
    if (padding_ == kZeros) return at;
    const double low = aligns_corners_ ? 0 : -0.5;
    const double span = aligns_corners_ ? length - 1 : length;
    if (padding_ == kReflection && span > 0) {
      const double within = std::remainder(at - low, 2 * span);
      slope *= within < 0 ? -1 : 1;
      at = low + std::abs(within);
    }
    if (at <= 0 || at >= length - 1) slope = 0;
    return std::clamp(at, 0.0, length - 1);
  }

  Neighbours NeighboursOf(double coordinate, int64_t whole_length) const {
    const auto length = static_cast<double>(whole_length);
    double slope = (aligns_corners_ ? length - 1 : length) / 2;
    double at = (coordinate + 1) * slope - (aligns_corners_ ? 0 : 0.5);
    if (mode_ != kCubic) at = Folded(at, length, slope);
    Neighbours found{.count = 0};
    const auto add = [&](double place, double weight, double change) {
      if (place >= 0 && place < length)
        found.all[found.count++] = {static_cast<int64_t>(place), weight, change * slope};
    };
    const double below = std::floor(at);
    if (mode_ == kNearest) {
      add(std::nearbyint(at), 1, 0);
    } else if (mode_ == kLinear) {
      add(below, below + 1 - at, -1);
      add(below + 1, at - below, 1);
    } else {
      constexpr double kA = -0.75;
      for (const double step : {-1, 0, 1, 2}) {
        const double x = std::abs(at - below - step);
        const double change = step == 0 || step == 1 ? (3 * (kA + 2) * x - 2 * (kA + 3)) * x
                                                     : ((3 * x - 10) * x + 8) * kA;
        double ignored = 0;
        add(Folded(below + step, length, ignored), CubicWeight(x, kA), step > 0 ? -change : change);
      }
    }
    return found;
  }

  int64_t mode_;
  int64_t padding_;
  bool aligns_corners_;
  TensorView image_;
};

template <class Args>
concept GridRow = NameHas<Args>("GridSampler");

template <GridRow Args>
void Infer(const Args& args, Outputs& outputs) {
  constexpr size_t kRank = kDimensionsOf<Args> + 2;
  RequireRank(args.input, kRank, kRank);
  RequireRank(args.grid, kRank, kRank);
  RequireWithin("interpolationMode", args.interpolationMode, 0, kRank == 4 ? 2 : 1);
  RequireWithin("paddingMode", args.paddingMode, 0, 2);
  for (const int64_t length : args.input.shape().subspan(2))
    RequireWithin("a length of the image", length, 1, INT32_MAX);
  const std::span<const int64_t> points = args.grid.shape().subspan(1, kRank - 2);
  RequireShape(args.grid, Shape{args.input.dims[0]}.Append(points).Append(kRank - 2),
               "with the batch of input, and a coordinate for each dimension");
  const Shape sampled = Shape(args.input.shape().first(2)).Append(points);
  if constexpr (requires { args.gradOutput; }) {
    RequireShape(args.gradOutput, sampled, "a pixel for each point");
    ExpectIfWanted(outputs, args.gradInput, args.outputMask, 0, args.input.shape(),
                   args.input.dtype);
    ExpectIfWanted(outputs, args.gradGrid, args.outputMask, 1, args.grid.shape(), args.grid.dtype);
  } else {
    outputs.Expect(args.out, {.like = sampled.AsView(),
                              .dtype = args.input.dtype,
                              .shape_reason = "a pixel for each point"});
  }
}

// The channels go last, where the loops run through them.
inline void AddGridSamples(Plan& plan, const GridSampling& sampling, const Tensor& input,
                           const Tensor& grid, const Tensor& out) {
  const int64_t channels = input.dims[1];
  AddRoutine(plan, input.dims[0], {Read(MovedLast(input, 1)), Read(grid), Write(MovedLast(out, 1))},
             [=](Given<double> image, Given<double> points, Each<double> sums) {
               sampling.ForEachShare(points, [&](int64_t point, const GridSampling::Share& share) {
                 for (int64_t i = 0; i < channels; ++i)
                   sums[point * channels + i] += share.weight * image[share.place * channels + i];
               });
             });
}

inline void AddGridGradients(Plan& plan, const GridSampling& sampling, const Arguments& all,
                             const Tensor* to_input, const Tensor* to_grid) {
  const Tensor& input = all.Tensor(1);
  const int64_t channels = input.dims[1];
  const size_t dimensions = input.rank - 2;
  AddRoutine(
      plan, input.dims[0],
      {Read(MovedLast(all.Tensor(0), 1)), Read(MovedLast(input, 1)), Read(all.Tensor(2)),
       Write(to_input != nullptr ? MovedLast(*to_input, 1) : kAbsent), Write(OrAbsent(to_grid))},
      [=](Given<double> g, Given<double> image, Given<double> points, Each<double> by_pixel,
          Each<double> by_point) {
        sampling.ForEachShare(points, [&](int64_t point, const GridSampling::Share& share) {
          double product = 0;
          for (int64_t i = 0; i < channels; ++i) {
            product += g[point * channels + i] * image[share.place * channels + i];
            if (!by_pixel.empty())
              by_pixel[share.place * channels + i] += share.weight * g[point * channels + i];
          }
          for (size_t axis = 0; axis < dimensions && !by_point.empty(); ++axis)
            by_point[point * dimensions + axis] += share.slopes[axis] * product;
        });
      });
}

template <GridRow Args>
void Build(const Args& args, Plan& plan) {
  if constexpr (requires { args.gradOutput; }) {
    AddGridGradients(plan, GridSampling(args), args.all, Wanted(args.gradInput, args.outputMask, 0),
                     Wanted(args.gradGrid, args.outputMask, 1));
  } else {
    AddGridSamples(plan, GridSampling(args), args.input, args.grid, args.out);
  }
}

inline void Infer(const AffineGridArguments& args, Outputs& outputs) {
  RequireWithin("the length of size", std::ssize(args.size), 4, 5);
  const int64_t dimensions = std::ssize(args.size) - 2;
  RequireShape(args.theta, Shape{args.size[0], dimensions, dimensions + 1},
               "a map for each sample");
  outputs.Expect(
      args.out,
      {.like =
           Shape{args.size[0]}.Append(std::span(args.size).subspan(2)).Append(dimensions).AsView(),
       .dtype = args.theta.dtype,
       .shape_reason = "a point for each pixel"});
}

inline void Build(const AffineGridArguments& args, Plan& plan) {
  const std::vector<int64_t> lengths(args.size.rbegin(), args.size.rend() - 2);
  AddRoutine(plan, args.size[0], {Read(args.theta), Write(args.out)},
             [lengths, aligns = args.alignCorners](Given<double> theta, Each<double> grid) {
               const size_t dimensions = lengths.size();
               for (size_t i = 0; i < grid.size(); ++i) {
                 const double* factor = &theta[i % dimensions * (dimensions + 1)];
                 for (auto rest = static_cast<int64_t>(i / dimensions);
                      const int64_t length : lengths) {
                   const int64_t span = std::max<int64_t>(aligns ? length - 1 : length, 1);
                   grid[i] += *factor++ * static_cast<double>(2 * (rest % length) + 1 - length) /
                              static_cast<double>(span);
                   rest /= length;
                 }
                 grid[i] += *factor;
               }
             });
}

}  // namespace foothill
