// Softmax and the norms.
#include <cmath>

#include "engines/native/primitives.h"
#include "simd/lines.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/native/normalize.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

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
    for (int64_t i = 0; i < 4; ++i) greatest[i] = hn::Max(greatest[i], LoadFloats(line + at + i * kLanes));
  }
  for (; at + kLanes <= length; at += kLanes) greatest[0] = hn::Max(greatest[0], LoadFloats(line + at));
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
      const auto sum = static_cast<float>(SumOfTerms(length, Exponentials<false>{in, out, greatest}));
      ForEachVector(0, length, Rescale{.in = in, .out = out, .centre = greatest, .term = -std::log(sum)});
    } else {
      const auto sum = static_cast<float>(SumOfTerms(length, Exponentials<true>{in, out, greatest}));
      ForEachVector(0, length, Rescale{.in = out, .out = out, .factor = 1 / sum});
    }
  }
}

// Each weight and bias serves `shared` elements.
void Norms(const NormalizeStep& step, const Lines& lines, int64_t length, int64_t shared) {
  const double share = 1 / static_cast<double>(length);
  for (int64_t line = 0; line < lines.count; ++line) {
    const float* in = lines.Of<float>(NormalizeStep::kInput, line);
    auto* out = lines.Of<float>(NormalizeStep::kOut, line);
    const float* weights = lines.Of<float>(NormalizeStep::kWeight, line);
    const float* biases = lines.Of<float>(NormalizeStep::kBias, line);
    const float mean = step.kind == NormalizeStep::Kind::kRms
                           ? 0
                           : static_cast<float>(SumOfTerms(length, Deviations<false>{in, 0}) * share);
    const double variance = SumOfTerms(length, Deviations<true>{in, mean}) * share;
    const auto factor = static_cast<float>(1 / std::sqrt(variance + step.epsilon));
    if (shared == 1) {
      ForEachVector(0, length,
                    Rescale{.in = in, .out = out, .centre = mean, .factor = factor, .weights = weights, .biases = biases});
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
