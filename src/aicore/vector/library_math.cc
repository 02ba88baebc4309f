#include "aicore/vector/library_math.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace foothill::aicore {
namespace {

double Logistic(double x) { return 1 / (1 + std::exp(-x)); }

// std::lgamma writes a global, and blocks run on several threads.
double LogGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

// Reflects a negative x, steps up to where the asymptotic series is good, and sums that.
double Digamma(double x) {
  if (x == 0) return -1 / x;
  double sum = 0;
  if (x < 0) {
    if (x == std::floor(x)) return NAN;
    sum = -std::numbers::pi / std::tan(std::numbers::pi * (x - std::round(x)));
    x = 1 - x;
  }
  while (x < 16) sum -= 1 / x++;
  const double r = 1 / (x * x);
  return sum + std::log(x) - 0.5 / x -
         r * (1.0 / 12 - r * (1.0 / 120 - r * (1.0 / 252 - r * (1.0 / 240 - r / 132))));
}

// This form of GELU uses tanh, not erf.
double Gelu(double x) {
  return x * Logistic(std::sqrt(8 / std::numbers::pi) * (x + 0.044715 * x * x * x));
}

// This form of GELU uses a parabola in place of erf.
double FasterGeluV2(double x) {
  const double short_of_end = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return x * (0.5 + std::copysign(0.5 - 0.1444 * short_of_end * short_of_end, x));
}

}  // namespace

double LibraryFunction(isa::Op op, double x, double y) {
  using isa::Op;
  // clang-format off
  switch (op) {
    case Op::kSin: return std::sin(x);
    case Op::kCos: return std::cos(x);
    case Op::kTan: return std::tan(x);
    case Op::kAsin: return std::asin(x);
    case Op::kAcos: return std::acos(x);
    case Op::kAtan: return std::atan(x);
    case Op::kSinh: return std::sinh(x);
    case Op::kCosh: return std::cosh(x);
    case Op::kTanh: return std::tanh(x);
    case Op::kAsinh: return std::asinh(x);
    case Op::kAcosh: return std::acosh(x);
    case Op::kAtanh: return std::atanh(x);
    case Op::kErf: return std::erf(x);
    case Op::kErfc: return std::erfc(x);
    case Op::kLog2: return std::log2(x);
    case Op::kLog10: return std::log10(x);
    case Op::kLgamma: return LogGamma(x);
    case Op::kDigamma: return Digamma(x);
    case Op::kFrac: return x - std::trunc(x);
    case Op::kSign: return x > 0 ? 1 : x < 0 ? -1 : 0;
    case Op::kSigmoid: return Logistic(x);
    case Op::kGelu: return Gelu(x);
    case Op::kFasterGelu: return x * Logistic(1.702 * x);
    case Op::kFasterGeluV2: return FasterGeluV2(x);
    case Op::kSwish: return x * Logistic(y * x);
    case Op::kPower: return std::pow(x, y);
    case Op::kHypot: return std::hypot(x, y);
    default: return std::fmod(x, y);
  }
  // clang-format on
}

}  // namespace foothill::aicore
