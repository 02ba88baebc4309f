// The exact value of each function, which its kernel is held to.
#pragma once

#include <cmath>

#include "plan/map_function.h"

namespace foothill {

inline Exact ExpFormula(Real x) { return std::exp(x); }
inline Exact LogFormula(Real x) { return std::log(x); }
inline Exact SqrtFormula(Real x) { return std::sqrt(x); }
inline Exact RsqrtFormula(Real x) { return 1 / std::sqrt(x); }
inline Exact AbsFormula(Real x) { return std::abs(x); }
inline Exact NegFormula(Real x) { return -x; }

}  // namespace foothill
