// A function of elements: its exact formula, its kernel, and how close the two must be.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "simd/map.h"

namespace foothill {

using Real = long double;

struct Exact {
  Exact() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): most formulas return a plain number
  Exact(Real exact, Real largest_term = 0) : value(exact), scale(largest_term) {}

  Real value = 0;
  // Where terms cancel, this is the size of a term, and errors are counted in its ulps.
  Real scale = 0;
};

// A formula's arguments: one element of each input, and then the scalars.
struct Point {
  aclDataType dtype = ACL_FLOAT;
  std::array<Real, kMaxInputs + kMaxScalars> values{};
};

struct MapFunction {
  Exact (*formula)(const Point& point) = nullptr;  // Without one, only its oracle checks it.
  MapKernel (*kernel)(aclDataType dtype) = nullptr;
  double fp32_ulps = 0;  // which holds for fp64 too
  double half_ulps = 0;  // for fp16 and bf16
};

template <class... Reals>
Exact CallWith(Exact (*formula)(Reals...), const Point& point) {
  return [&]<size_t... kAt>(std::index_sequence<kAt...>) { return formula(point.values[kAt]...); }
  (std::index_sequence_for<Reals...>());
}

template <class... Reals>
Exact CallWith(Exact (*formula)(aclDataType, Reals...), const Point& point) {
  return [&]<size_t... kAt>(std::index_sequence<kAt...>) {
    return formula(point.dtype, point.values[kAt]...);
  }
  (std::index_sequence_for<Reals...>());
}

// Lets a formula name its arguments. They are Reals, which may follow the dtype.
template <auto kFormula>
Exact AtPoint(const Point& point) {
  return CallWith(kFormula, point);
}

// This function only moves elements, so the conversions on the way are all its work.
inline constexpr MapFunction kCopyFunction = {
    .formula = [](const Point& point) { return Exact(point.values[0]); },
    .kernel = [](aclDataType /*dtype*/) { return MapKernel{}; }};

}  // namespace foothill
