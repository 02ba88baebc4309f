// Functions of three numbers.
#include <cmath>

#include "simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct AddProduct {
  template <class T>
  HWY_INLINE auto operator()(T x, T a, T b) const {
    // Unsigned numbers wrap as the signed ones must.
    using Number = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
    return static_cast<Number>(x) +
           given.As<Number>(0) * static_cast<Number>(a) * static_cast<Number>(b);
  }

  Constants given;
};

// It starts from the nearer end, so that a weight of 1 gives that end exactly.
struct Lerp {
  HWY_INLINE auto operator()(auto start, auto end, auto weight) const {
    return std::abs(weight) < 0.5F ? start + weight * (end - start)
                                   : end - (end - start) * (1 - weight);
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Addcmul, NumberKernel<AddProduct>)
FOOTHILL_KERNEL(Lerp, RealKernel<Lerp>)
