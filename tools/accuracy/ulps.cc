#include "accuracy/ulps.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/bytes.h"
#include "base/dtype.h"

namespace foothill::accuracy {
namespace {

struct FloatFormat {
  int fraction_bits;
  int most_exponent;
};

FloatFormat FormatOf(aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return {10, 15};
  if (dtype == ACL_BF16) return {7, 127};
  return dtype == ACL_FLOAT ? FloatFormat{23, 127} : FloatFormat{52, 1023};
}

}  // namespace

double UlpError(long double result, Exact exact, aclDataType dtype) {
  const long double truth = exact.value;
  if (!IsFloating(dtype)) return result == truth ? 0 : INFINITY;
  if (std::isinf(exact.scale)) return 0;
  if (std::isnan(result) || std::isnan(truth))
    return std::isnan(result) && std::isnan(truth) ? 0 : INFINITY;
  if (result == truth)
    return std::signbit(result) == std::signbit(truth) || exact.scale != 0 ? 0 : INFINITY;
  const auto [fraction_bits, most_exponent] = FormatOf(dtype);
  const long double overflow = std::ldexp(1.0L, most_exponent + 1);
  if (std::isinf(truth)) return INFINITY;
  const long double size = std::max(std::abs(truth), exact.scale);
  const int exponent =
      size == 0 ? 1 - most_exponent
                : std::max(std::ilogb(std::min(size, std::max(exact.scale, overflow / 2))),
                           1 - most_exponent);
  const long double distance =
      std::abs(std::clamp(result, -overflow, overflow) - std::clamp(truth, -overflow, overflow));
  return static_cast<double>(std::ldexp(distance, fraction_bits - exponent));
}

double AllowedUlps(const MapFunction& function, aclDataType dtype) {
  return !IsFloating(dtype) ? 0 : SizeOf(dtype) == 2 ? function.half_ulps : function.fp32_ulps;
}

bool IsWithinTolerance(long double result, long double exact, aclDataType dtype) {
  const double tolerance = dtype == ACL_FLOAT ? 1e-4 : dtype == ACL_FLOAT16 ? 1e-3 : 1e-2;
  return UlpError(result, {exact}, dtype) == 0 ||
         (std::isfinite(exact) &&
          std::abs(result - exact) <= tolerance * std::max(std::abs(exact), 1e-4L));
}

long double CastExactly(long double value, aclDataType from, aclDataType to) {
  if (to == ACL_BOOL) return value != 0 ? 1 : 0;
  if (to == ACL_DOUBLE) return static_cast<double>(value);
  if (IsFloating(to)) return RoundToDtype(static_cast<float>(value), to);
  if (IsFloating(from)) {
    const long double limit = to == ACL_INT64 ? 0x1p63L : 0x1p31L;
    value = std::isnan(value) ? 0 : std::clamp(std::trunc(value), -limit, limit - 1);
  }
  return AsInteger(WrappedInteger(value), to);
}

void StoreExactly(long double value, void* to, aclDataType dtype) {
  if (dtype == ACL_DOUBLE) return StoreAs(static_cast<double>(value), to);
  if (IsFloating(dtype)) return StoreElement(static_cast<float>(value), to, dtype);
  const uint64_t bits = WrappedInteger(value);
  std::memcpy(to, &bits, static_cast<size_t>(SizeOf(dtype)));
}

}  // namespace foothill::accuracy
