// Functions that compare numbers, or choose between them.
#include <cmath>

#include "simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct IsGreater {
  HWY_INLINE bool operator()(auto a, auto b) const { return a > b; }
};

struct IsEqual {
  HWY_INLINE bool operator()(auto a, auto b) const { return a == b; }
};

struct IsZero {
  HWY_INLINE bool operator()(auto x) const { return x == 0; }
};

struct Sign {
  template <class T>
  HWY_INLINE T operator()(T x) const {
    return x == 0 || std::isnan(x) ? T{0} : x > T{0} ? T{1} : static_cast<T>(-1);
  }
};

struct Maximum {
  HWY_INLINE auto operator()(auto a, auto b) const { return a < b || std::isnan(b) ? b : a; }
};

struct Minimum {
  HWY_INLINE auto operator()(auto a, auto b) const { return a > b || std::isnan(b) ? b : a; }
};

struct Clamp {
  HWY_INLINE auto operator()(auto x, auto least, auto most) const {
    return Minimum()(Maximum()(x, least), most);
  }
};

struct Threshold {
  HWY_INLINE auto operator()(auto x, auto threshold, auto value) const {
    return x <= threshold ? value : x;
  }
};

struct Where {
  HWY_INLINE auto operator()(auto condition, auto a, auto b) const {
    return condition != 0 ? a : b;
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(GtTensor, NumberKernel<IsGreater>)
FOOTHILL_KERNEL(EqTensor, NumberKernel<IsEqual>)
FOOTHILL_KERNEL(LogicalNot, NumberKernel<IsZero>)
FOOTHILL_KERNEL(Sign, NumberKernel<Sign>)
FOOTHILL_KERNEL(Maximum, NumberKernel<Maximum>)
FOOTHILL_KERNEL(Minimum, NumberKernel<Minimum>)
FOOTHILL_KERNEL(Clamp, NumberKernel<Clamp>)
FOOTHILL_KERNEL(Threshold, NumberKernel<Threshold>)
FOOTHILL_KERNEL(Where, NumberKernel<Where>)
