#include "ops/accuracy.h"

#include <algorithm>
#include <cmath>

#include "base/settings.h"

namespace foothill {

double UlpError(float result, long double exact, aclDataType dtype) {
  if (std::isnan(result) || std::isnan(exact))
    return std::isnan(result) && std::isnan(exact) ? 0 : INFINITY;
  if (result == exact) return std::signbit(result) == std::signbit(exact) ? 0 : INFINITY;
  if (std::isinf(result) || std::isinf(exact)) return INFINITY;
  const int fraction_bits = dtype == ACL_FLOAT ? 23 : dtype == ACL_FLOAT16 ? 10 : 7;
  const int least_exponent = dtype == ACL_FLOAT16 ? -14 : -126;
  const int exponent = exact == 0 ? least_exponent : std::max(std::ilogb(exact), least_exponent);
  return std::ldexp(static_cast<double>(std::abs(result - exact)), fraction_bits - exponent);
}

double AllowedUlps(const Reference& reference, aclDataType dtype) {
  return dtype == ACL_FLOAT ? reference.fp32_ulps : reference.half_ulps;
}

bool IsHeldToTolerance(const Operator& op) {
  return CurrentSettings().engine == Engine::kAicore && op.aicore != nullptr &&
         op.reference.fp32_ulps > 0;
}

bool IsWithinTolerance(float result, long double exact, aclDataType dtype) {
  const double tolerance = dtype == ACL_FLOAT ? 1e-4 : dtype == ACL_FLOAT16 ? 1e-3 : 1e-2;
  return UlpError(result, exact, dtype) == 0 ||
         (std::isfinite(exact) &&
          std::abs(result - exact) <= tolerance * std::max(std::abs(exact), 1e-4L));
}

}  // namespace foothill
