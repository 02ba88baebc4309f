// The functions that are worked out in doubles, by the C library's own or from those.
#include <cmath>
#include <numbers>

#include "simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <double (*kFunction)(double)>
struct InDouble {
  HWY_INLINE double operator()(double x) const { return kFunction(x); }
};

inline double NormalizedSinc(double x) {
  const double angle = std::numbers::pi * x;
  return x == 0 ? 1 : std::sin(angle) / angle;
}

// Newton's method on log(erfc(x)), which is concave, closes in on the root from above.
inline double InverseErf(double y) {
  constexpr double kPeakSlope = 2 * std::numbers::inv_sqrtpi;
  const double size = std::abs(y);
  if (!(size < 1)) return size == 1 ? y * INFINITY : NAN;
  const double target = std::log1p(-size);
  double x = std::min(std::sqrt(-target), -target / kPeakSlope);
  for (int round = 0; round < 7; ++round) {
    const double log_rest = x < 0.5 ? std::log1p(-std::erf(x)) : std::log(std::erfc(x));
    x += (log_rest - target) / (kPeakSlope * std::exp(-x * x - log_rest));
  }
  return std::copysign(x, y);
}

struct Reciprocal {
  HWY_INLINE auto operator()(auto x) const { return 1 / x; }
};

struct Angle {
  HWY_INLINE double operator()(double y, double x) const { return std::atan2(y, x); }
};

template <bool kIsBinary>
struct LogOfSum {
  HWY_INLINE double operator()(double a, double b) const {
    constexpr double kScale = kIsBinary ? std::numbers::ln2 : 1;
    if (a == b && std::isinf(a)) return a;
    return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b) * kScale)) / kScale;
  }
};

struct TimesLog {
  HWY_INLINE double operator()(double x, double y) const {
    return x == 0 && !std::isnan(y) ? 0 : x * std::log(y);
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Acos, RealKernel<InDouble<::acos>>)
FOOTHILL_KERNEL(Acosh, RealKernel<InDouble<::acosh>>)
FOOTHILL_KERNEL(Asin, RealKernel<InDouble<::asin>>)
FOOTHILL_KERNEL(Asinh, RealKernel<InDouble<::asinh>>)
FOOTHILL_KERNEL(Atan, RealKernel<InDouble<::atan>>)
FOOTHILL_KERNEL(Atanh, RealKernel<InDouble<::atanh>>)
FOOTHILL_KERNEL(Cosh, RealKernel<InDouble<::cosh>>)
FOOTHILL_KERNEL(Sinh, RealKernel<InDouble<::sinh>>)
FOOTHILL_KERNEL(Tan, RealKernel<InDouble<::tan>>)
FOOTHILL_KERNEL(Erf, RealKernel<InDouble<::erf>>)
FOOTHILL_KERNEL(Erfc, RealKernel<InDouble<::erfc>>)
FOOTHILL_KERNEL(Exp2, RealKernel<InDouble<::exp2>>)
FOOTHILL_KERNEL(Expm1, RealKernel<InDouble<::expm1>>)
FOOTHILL_KERNEL(Log10, RealKernel<InDouble<::log10>>)
FOOTHILL_KERNEL(Log1p, RealKernel<InDouble<::log1p>>)
FOOTHILL_KERNEL(Log2, RealKernel<InDouble<::log2>>)
FOOTHILL_KERNEL(Erfinv, RealKernel<InDouble<InverseErf>>)
FOOTHILL_KERNEL(Sinc, RealKernel<InDouble<NormalizedSinc>>)
FOOTHILL_KERNEL(Reciprocal, RealKernel<Reciprocal>)
FOOTHILL_KERNEL(Atan2, RealKernel<Angle>)
FOOTHILL_KERNEL(LogAddExp, RealKernel<LogOfSum<false>>)
FOOTHILL_KERNEL(LogAddExp2, RealKernel<LogOfSum<true>>)
FOOTHILL_KERNEL(XLogYTensor, RealKernel<TimesLog>)
