// Softmax and the norms.
#include <cmath>

#include "engines/native/primitives.h"
#include "simd/lines.h"
#include "simd/scratch.h"
#include "simd/team.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/native/normalize.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/exponential-inl.h"
#include "simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

// Sums term(place) over a line. Each stretch is summed in floats, and the stretches in a double.
template <class Term>
HWY_INLINE double SumOfTerms(int64_t length, const Term& term) {
  constexpr int64_t kStretch = 64 * kLanes;
  double total = 0;
  for (int64_t at = 0; at < length;) {
    const int64_t end = std::min(at + kStretch, length);
    std::array sums = {hn::Zero(df), hn::Zero(df), hn::Zero(df), hn::Zero(df)};
    for (; at + 4 * kLanes <= end; at += 4 * kLanes) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < 4; ++i) sums[i] += term(VectorAt<true>{at + i * kLanes});
    }
    for (; at + kLanes <= end; at += kLanes) sums[0] += term(VectorAt<true>{at});
    if (at < end) {
      const VectorAt<false> rest{at, end - at};
      sums[1] += rest.Or(term(rest), hn::Zero(df));
    }
    at = end;
    total += SumOf((sums[0] + sums[1]) + (sums[2] + sums[3]));
  }
  return total;
}

// A NaN may be missed, but the caller's sum then meets it.
HWY_INLINE float GreatestOf(const float* line, int64_t length) {
  const Floats lowest = Splat(-INFINITY);
  std::array greatest = {lowest, lowest, lowest, lowest};
  int64_t at = 0;
  for (; at + 4 * kLanes <= length; at += 4 * kLanes) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < 4; ++i)
      greatest[i] = hn::Max(greatest[i], LoadFloats(line + at + i * kLanes));
  }
  for (; at + kLanes <= length; at += kLanes)
    greatest[0] = hn::Max(greatest[0], LoadFloats(line + at));
  if (const VectorAt<false> rest{at, length - at}; at < length)
    greatest[1] = hn::Max(greatest[1], rest.Or(rest.Load(line), lowest));
  return MaxOf(hn::Max(hn::Max(greatest[0], greatest[1]), hn::Max(greatest[2], greatest[3])));
}

template <bool kStores>
struct Exponentials {
  HWY_INLINE Floats operator()(auto place) const {
    const Floats result = Fade(Splat(greatest) - place.Load(in));
    if constexpr (kStores) place.Store(result, out);
    return result;
  }

  const float* in;
  float* out;
  float greatest;
};

template <bool kSquares>
struct Deviations {
  HWY_INLINE Floats operator()(auto place) const {
    const Floats deviation = place.Load(in) - Splat(centre);
    return kSquares ? deviation * deviation : deviation;
  }

  const float* in;
  float centre;
};

// out = (in - centre) * factor + term, and then times the weights and plus the biases, if any.
struct Rescale {
  HWY_INLINE void operator()(auto place) const {
    Floats result = hn::MulAdd(place.Load(in) - Splat(centre), Splat(factor), Splat(term));
    if (weights != nullptr) result *= place.Load(weights);
    if (biases != nullptr) result += place.Load(biases);
    place.Store(result, out);
  }

  const float* in;
  float* out;
  float centre = 0;
  float factor = 1;
  float term = -0.0F;  // Adding this changes nothing, not even the sign of a zero.
  const float* weights = nullptr;
  const float* biases = nullptr;
};

void Softmaxes(const Lines& lines, int64_t length, bool takes_log) {
  for (int64_t line = 0; line < lines.count; ++line) {
    const float* in = lines.Of<float>(NormalizeStep::kInput, line);
    auto* out = lines.Of<float>(NormalizeStep::kOut, line);
    const float greatest = GreatestOf(in, length);
    if (takes_log) {
      const auto sum =
          static_cast<float>(SumOfTerms(length, Exponentials<false>{in, out, greatest}));
      ForEachVector(0, length,
                    Rescale{.in = in, .out = out, .centre = greatest, .term = -std::log(sum)});
    } else {
      const auto sum =
          static_cast<float>(SumOfTerms(length, Exponentials<true>{in, out, greatest}));
      ForEachVector(0, length, Rescale{.in = out, .out = out, .factor = 1 / sum});
    }
  }
}

// The rows are `step` apart, and each lane of the vector that starts them is a line.
HWY_INLINE void SoftmaxesOfColumns(float* first, int64_t step, int64_t length, bool takes_log) {
  constexpr int64_t kStretch = 64;
  float* end = first + length * step;
  Floats greatest = LoadFloats(first);
  for (const float* at = first; at != end; at += step) greatest = hn::Max(greatest, LoadFloats(at));
  Floats total = hn::Zero(df);
  for (float* at = first; at != end;) {
    Floats sum = hn::Zero(df);
    for (int64_t i = 0; i < kStretch && at != end; ++i, at += step) {
      const Floats below = LoadFloats(at) - greatest;
      const Floats exponential = Fade(hn::Neg(below));
      StoreFloats(takes_log ? below : exponential, at);
      sum += exponential;
    }
    total += sum;
  }
  CarefulPath path;
  const Floats factor = takes_log ? Splat(1) : Splat(1) / total;
  const Floats term = takes_log ? hn::Neg(Log()(total, path)) : Splat(-0.0F);
  for (float* at = first; at != end; at += step)
    StoreFloats(hn::MulAdd(LoadFloats(at), factor, term), at);
}

// Where neighbouring lines lie side by side in memory, they can lie along the lanes as they are.
bool TrySoftmaxesAcross(const TensorView& in, const TensorView& out, bool takes_log) {
  constexpr int64_t kElementsInBlock = 1 << 16;
  constexpr int64_t kLongestLine = 1 << 13;
  constexpr int64_t kMostColumns = 256;
  if (in.Count() == 0) return false;
  const size_t last = in.rank - 1;
  const int64_t length = in.dims[last];
  OuterLoops loops(std::array{&in, &out}, last);
  const OuterLoops::Loop across = loops.Remove(0);
  if (length == 1 || length > kLongestLine || across.length < kLanes ||
      across.step[0] != in.element_bytes)
    return false;
  const int64_t width =
      RoundUp(std::min({kElementsInBlock / length, kMostColumns, across.length}), 2 * kLanes);
  const int64_t step = width + kLanes;  // The rows then do not compete for places in the cache.
  const int64_t pieces = DivideUp(across.length, width);
  ShareOut(loops.Count() * pieces, DivideUp(kElementsInBlock / 8, width * length),
           [&](int64_t begin, int64_t end) {
             const Scratch<float> block(length * step);
             for (int64_t piece = begin; piece < end; ++piece) {
               const OuterLoops::Addresses at = loops.At(piece / pieces);
               const int64_t first = piece % pieces * width;
               const int64_t count = std::min(width, across.length - first);
               const auto matrix = [&](const TensorView& view, size_t operand) {
                 return Matrix{at[operand], view.dtype, view.element_bytes,
                               view.strides[last] * view.element_bytes, across.step[operand]}
                     .From(0, first);
               };
               WidenRows(matrix(in, 0), length, count, block.data(), step);
               for (int64_t column = 0; column < count; column += kLanes)
                 SoftmaxesOfColumns(&block[column], step, length, takes_log);
               NarrowRows(block.data(), step, length, count, matrix(out, 1));
             }
           });
  return true;
}

// Each weight and bias serves `shared` elements.
void Norms(const NormalizeStep& step, const Lines& lines, int64_t length, int64_t shared) {
  const double share = 1 / static_cast<double>(length);
  for (int64_t line = 0; line < lines.count; ++line) {
    const float* in = lines.Of<float>(NormalizeStep::kInput, line);
    auto* out = lines.Of<float>(NormalizeStep::kOut, line);
    const float* weights = lines.Of<float>(NormalizeStep::kWeight, line);
    const float* biases = lines.Of<float>(NormalizeStep::kBias, line);
    const bool centres = step.kind != NormalizeStep::Kind::kRms;
    float mean =
        centres ? static_cast<float>(SumOfTerms(length, Deviations<false>{in, 0}) * share) : 0;
    double variance = SumOfTerms(length, Deviations<true>{in, mean}) * share;
    // Where the line hardly varies, the mean's rounding errors would pass for its variation.
    if (16 * variance < double{mean} * mean) {
      mean += static_cast<float>(SumOfTerms(length, Deviations<false>{in, mean}) * share);
      variance = SumOfTerms(length, Deviations<true>{in, mean}) * share;
    }
    const auto factor = static_cast<float>(1 / std::sqrt(variance + step.epsilon));
    if (shared == 1) {
      ForEachVector(0, length,
                    Rescale{.in = in,
                            .out = out,
                            .centre = mean,
                            .factor = factor,
                            .weights = weights,
                            .biases = biases});
    }
    for (int64_t part = 0; shared > 1 && part * shared < length; ++part) {
      ForEachVector(part * shared, (part + 1) * shared,
                    Rescale{in, out, mean, weights != nullptr ? factor * weights[part] : factor,
                            biases != nullptr ? biases[part] : -0.0F});
    }
    if (auto* to = lines.Of<float>(NormalizeStep::kMean, line)) *to = mean;
    if (auto* to = lines.Of<float>(NormalizeStep::kReciprocalDeviation, line)) *to = factor;
  }
}

void RunNormalize(const NormalizeStep& step, std::span<const TensorView> views) {
  using Kind = NormalizeStep::Kind;
  const int64_t length = LineLength(views[NormalizeStep::kInput], step.outer_rank);
  int64_t shared = 1;
  for (const size_t affine : {NormalizeStep::kWeight, NormalizeStep::kBias}) {
    if (views[affine].Count() != 0) shared = length / LineLength(views[affine], step.outer_rank);
  }
  const bool is_softmax = step.kind == Kind::kSoftmax || step.kind == Kind::kLogSoftmax;
  if (is_softmax && TrySoftmaxesAcross(views[NormalizeStep::kInput], views[NormalizeStep::kOut],
                                       step.kind == Kind::kLogSoftmax))
    return;
  ForEachLine({{views[NormalizeStep::kInput], ACL_FLOAT},
               {views[NormalizeStep::kWeight], ACL_FLOAT},
               {views[NormalizeStep::kBias], ACL_FLOAT},
               {views[NormalizeStep::kOut], ACL_FLOAT, true},
               {views[NormalizeStep::kMean], ACL_FLOAT, true},
               {views[NormalizeStep::kReciprocalDeviation], ACL_FLOAT, true}},
              step.outer_rank, is_softmax ? 4 : 2, [&](const Lines& lines) {
                if (is_softmax) return Softmaxes(lines, length, step.kind == Kind::kLogSoftmax);
                Norms(step, lines, length, shared);
              });
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(RunNormalize);

void native::Run(const NormalizeStep& step, const BoundStep& bound) {
  HWY_DYNAMIC_DISPATCH(RunNormalize)(step, bound.views);
}

}  // namespace foothill
#endif
