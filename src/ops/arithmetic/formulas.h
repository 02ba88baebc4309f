// The exact value of each operation, which its kernel is held to.
#pragma once

#include <cfloat>
#include <cmath>

#include "base/dtype.h"
#include "plan/map_function.h"

namespace foothill {

inline Exact AddFormula(aclDataType dtype, Real a, Real b, Real alpha) {
  if (dtype == ACL_BOOL) return a != 0 || (alpha != 0 && b != 0) ? 1 : 0;
  if (!IsFloating(dtype))
    return AsInteger(WrappedInteger(a) + WrappedInteger(alpha) * WrappedInteger(b), dtype);
  // A CPU without fused multiply-add rounds the product, which can even overflow.
  const Real product = std::abs(alpha) == 1 || !std::isfinite(alpha * b) ? 0 : std::abs(alpha * b);
  return {a + alpha * b, product > (dtype == ACL_DOUBLE ? DBL_MAX : FLT_MAX) ? INFINITY : product};
}

inline Exact MulFormula(aclDataType dtype, Real a, Real b) {
  return IsFloating(dtype) ? a * b : AsInteger(WrappedInteger(a) * WrappedInteger(b), dtype);
}

inline Exact DivFormula(Real a, Real b) { return a / b; }

// A formula takes a scalar as it takes an element.
inline constexpr auto AddsFormula = AddFormula;
inline constexpr auto MulsFormula = MulFormula;
inline constexpr auto DivsFormula = DivFormula;

}  // namespace foothill
