// The exact value of each function, which its kernel is held to.
#pragma once

#include <cmath>

#include "base/dtype.h"
#include "plan/map_function.h"

namespace foothill {

inline Exact SinFormula(Real x) { return std::sin(x); }
inline Exact CosFormula(Real x) { return std::cos(x); }

inline Exact PowTensorTensorFormula(aclDataType dtype, Real base, Real exponent) {
  if (IsFloating(dtype)) return std::pow(base, exponent);
  if (exponent < 0) return std::abs(base) == 1 ? std::pow(base, exponent) : 0;
  uint64_t power = 1;
  for (int bit = 63; bit >= 0; --bit)
    power *= power * ((WrappedInteger(exponent) >> bit & 1) != 0 ? WrappedInteger(base) : 1);
  return AsInteger(power, dtype);
}

}  // namespace foothill
