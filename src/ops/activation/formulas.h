// The exact value of each activation, which its kernel is held to. g is the incoming gradient, x
// the forward input, and y the forward result.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "base/dtype.h"
#include "plan/map_function.h"

namespace foothill {

// Kernels round a scalar times an element to float before a function takes it.
inline Real FloatProduct(Real a, Real b) { return static_cast<float>(a * b); }

// Returns g times a slope, whose largest term that can cancel is `term`. Kernels hold the slope in
// a float, so beyond a float's range it has only what a float keeps.
inline Exact Gradient(Real g, Real slope, Real term = 0) {
  if (std::abs(slope) > FLT_MAX || std::isinf(g)) slope = static_cast<float>(slope);
  const Real scale = std::isfinite(g) ? std::abs(g) * std::max<Real>(std::abs(term), FLT_MIN) : 0;
  return {g * slope, std::max<Real>(scale, FLT_MIN)};
}

// Returns the gradient of x * sigmoid(z), where w is x * dz/dx.
inline Exact GatedGradient(Real g, Real z, Real w) {
  if (std::isinf(z)) return Gradient(g, z > 0 ? 1 : 0);
  const Real sigmoid = 1 / (1 + std::exp(-z));
  return Gradient(g, sigmoid * (1 + w / (1 + std::exp(z))), sigmoid);
}

inline Exact SigmoidFormula(Real x) { return 1 / (1 + std::exp(-x)); }
inline Exact SigmoidBackwardFormula(Real g, Real y) { return Gradient(g, y * (1 - y)); }
inline Exact TanhFormula(Real x) { return std::tanh(x); }
inline Exact TanhBackwardFormula(Real g, Real y) { return Gradient(g, (1 - y) * (1 + y)); }

inline Exact SwishFormula(Real x, Real beta) {
  const Real z = FloatProduct(beta, x);
  return std::isinf(z) && z < 0 ? std::copysign(0.0L, x) : x / (1 + std::exp(-z));
}

inline Exact SwishBackwardFormula(Real g, Real x, Real beta) {
  return GatedGradient(g, FloatProduct(beta, x), FloatProduct(beta, x));
}

inline Exact SwiGluFormula(Real value, Real gate) {
  return Gradient(value, SwishFormula(gate, 1).value);
}

// This is the gradient of the gate. That of the value is SwiGlu of g and the gate.
inline Exact SwiGluGradFormula(Real g, Real value, Real gate) {
  return GatedGradient(FloatProduct(g, value), gate, gate);
}

inline constexpr Real kRootOfTwo = std::numbers::sqrt2_v<Real>;
inline constexpr Real kPeakDensity = std::numbers::inv_sqrtpi_v<Real> / kRootOfTwo;
inline constexpr Real kGeluCubic = 0.044715L;

inline Real NormalBelow(Real x) { return std::erfc(-x / kRootOfTwo) / 2; }

inline Exact GeluFormula(Real x) { return x == -INFINITY ? -0.0L : x * NormalBelow(x); }

inline Exact GeluBackwardFormula(Real g, Real x) {
  const Real density_term = std::isinf(x) ? 0 : x * kPeakDensity * std::exp(-x * x / 2);
  return Gradient(g, NormalBelow(x) + density_term, NormalBelow(x));
}

// The V2 formulas are the tanh form. (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel.
inline Real TwiceTanhArgument(Real x, Real cubic) {
  return 4 * kPeakDensity * x * (1 + cubic * x * x);
}

inline Exact GeluV2Formula(Real x) {
  return x == -INFINITY ? -0.0L : x / (1 + std::exp(-TwiceTanhArgument(x, kGeluCubic)));
}

inline Exact GeluBackwardV2Formula(Real g, Real x) {
  return GatedGradient(g, TwiceTanhArgument(x, kGeluCubic), TwiceTanhArgument(x, 3 * kGeluCubic));
}

inline Exact ReluFormula(Real x) { return x < 0 ? 0 : x; }
inline Exact ThresholdBackwardFormula(Real g, Real x, Real threshold) {
  return x <= threshold ? 0 : g;
}
inline Exact LeakyReluFormula(Real x, Real slope) { return x > 0 ? x : x * slope; }
inline Exact LeakyReluBackwardFormula(Real g, Real x, Real slope) { return x > 0 ? g : g * slope; }

inline Exact EluFormula(Real x, Real alpha, Real scale, Real input_scale) {
  if (!(x < 0)) return scale * x;
  return Gradient(FloatProduct(alpha, scale), std::expm1(FloatProduct(input_scale, x)));
}

inline Exact EluBackwardFormula(Real g, Real x, Real alpha, Real scale, Real input_scale) {
  if (x > 0) return g * scale;
  const Exact slope = Gradient(FloatProduct(FloatProduct(alpha, scale), input_scale),
                               std::exp(FloatProduct(input_scale, x)));
  return Gradient(g, slope.value, slope.scale);
}

inline Exact EluBackwardFromResultFormula(Real g, Real y, Real alpha, Real scale,
                                          Real input_scale) {
  return Gradient(g, y > 0 ? scale : input_scale * (y + FloatProduct(alpha, scale)));
}

inline Real LogOfOnePlusExp(Real z) {
  return z > 0 ? z + std::log1p(std::exp(-z)) : std::log1p(std::exp(z));
}

inline Exact SoftplusFormula(Real x, Real beta, Real threshold) {
  const Real z = FloatProduct(beta, x);
  return z > threshold ? x : LogOfOnePlusExp(z) / beta;
}

inline Exact SoftplusBackwardFormula(Real g, Real x, Real beta, Real threshold) {
  const Real z = FloatProduct(beta, x);
  return Gradient(g, z > threshold ? 1 : 1 / (1 + std::exp(-z)));
}

inline Exact MishFormula(Real x) {
  return x == -INFINITY ? -0.0L : x * std::tanh(LogOfOnePlusExp(x));
}

inline Exact MishBackwardFormula(Real g, Real x) {
  if (std::isinf(x)) return Gradient(g, x > 0 ? 1 : 0);
  const Real t = std::tanh(LogOfOnePlusExp(x));
  return Gradient(g, t + x * (1 - t * t) / (1 + std::exp(-x)), t);
}

inline Real Clipped(Real x, Real least, Real most) {
  if (x < least) x = least;
  return x > most ? most : x;
}

inline Exact HardtanhFormula(Real x, Real least, Real most) { return Clipped(x, least, most); }
inline Exact HardtanhBackwardFormula(Real g, Real x, Real least, Real most) {
  return x <= least || x >= most ? 0 : g;
}
inline Exact HardsigmoidFormula(Real x) { return Clipped(x + 3, 0, 6) / 6; }
inline Exact HardsigmoidBackwardFormula(Real g, Real x) { return x > -3 && x < 3 ? g / 6 : 0; }
inline Exact HardswishFormula(Real x) { return x <= -3 ? -0.0L : x * Clipped(x + 3, 0, 6) / 6; }
inline Exact HardswishBackwardFormula(Real g, Real x) {
  return x <= -3 ? 0 : x >= 3 ? g : g * ((2 * x + 3) / 6);
}

inline Exact HardShrinkFormula(aclDataType dtype, Real x, Real lambda) {
  const float rounded =
      RoundToDtype(static_cast<float>(lambda), dtype == ACL_FLOAT16 ? ACL_FLOAT16 : ACL_FLOAT);
  return x > rounded || x < -rounded ? x : 0;
}

inline Exact HardshrinkFormula(Real x, Real lambda) { return x >= -lambda && x <= lambda ? 0 : x; }
inline Exact SoftshrinkFormula(Real x, Real lambda) { return x - Clipped(x, -lambda, lambda); }
inline Exact SoftshrinkBackwardFormula(Real g, Real x, Real lambda) {
  return x >= -lambda && x <= lambda ? 0 : g;
}

}  // namespace foothill
