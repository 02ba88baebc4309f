// The exact value of each function, which its kernel is held to.
#pragma once

#include <cmath>

#include "plan/map_function.h"

namespace foothill {

inline Exact GtTensorFormula(Real a, Real b) { return a > b ? 1 : 0; }
inline Exact EqTensorFormula(Real a, Real b) { return a == b ? 1 : 0; }
inline Exact LogicalNotFormula(Real x) { return x == 0 ? 1 : 0; }
inline Exact SignFormula(Real x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
inline Exact MaximumFormula(Real a, Real b) { return std::isnan(a) || a >= b ? a : b; }
inline Exact MinimumFormula(Real a, Real b) { return std::isnan(a) || a <= b ? a : b; }

inline Exact ClampFormula(Real x, Real least, Real most) {
  return MinimumFormula(MaximumFormula(x, least).value, most);
}

inline Exact ThresholdFormula(Real x, Real threshold, Real value) {
  return x <= threshold ? value : x;
}

}  // namespace foothill
