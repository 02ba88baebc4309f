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

struct IsAtLeast {
  HWY_INLINE bool operator()(auto a, auto b) const { return a >= b; }
};

struct IsAtMost {
  HWY_INLINE bool operator()(auto a, auto b) const { return a <= b; }
};

struct IsLess {
  HWY_INLINE bool operator()(auto a, auto b) const { return a < b; }
};

struct Differs {
  HWY_INLINE bool operator()(auto a, auto b) const { return a != b; }
};

struct Both {
  HWY_INLINE bool operator()(auto a, auto b) const { return a != 0 && b != 0; }
};

struct Either {
  HWY_INLINE bool operator()(auto a, auto b) const { return a != 0 || b != 0; }
};

struct JustOne {
  HWY_INLINE bool operator()(auto a, auto b) const { return (a != 0) != (b != 0); }
};

struct IsFinite {
  HWY_INLINE bool operator()(auto x) const { return std::isfinite(x); }
};

struct IsPosInf {
  HWY_INLINE bool operator()(auto x) const { return std::isinf(x) && !std::signbit(x); }
};

struct IsNegInf {
  HWY_INLINE bool operator()(auto x) const { return std::isinf(x) && std::signbit(x); }
};

struct HasSignBit {
  HWY_INLINE bool operator()(auto x) const { return std::signbit(x); }
};

struct IsClose {
  template <class T>
  HWY_INLINE bool operator()(T a, T b) const {
    const T distance = std::abs(a - b);
    const bool is_near =
        std::isfinite(distance) && distance <= given.As<T>(1) + std::abs(given.As<T>(0) * b);
    return a == b || is_near || (given.As<T>(2) != 0 && std::isnan(a) && std::isnan(b));
  }

  Constants given;
};

struct NanToNum {
  template <class T>
  HWY_INLINE T operator()(T x) const {
    return std::isfinite(x) ? x : given.As<T>(std::isnan(x) ? 0 : std::signbit(x) ? 2 : 1);
  }

  Constants given;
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
FOOTHILL_KERNEL(SWhere, NumberKernel<Where>)
FOOTHILL_KERNEL(GeTensor, NumberKernel<IsAtLeast>)
FOOTHILL_KERNEL(LeTensor, NumberKernel<IsAtMost>)
FOOTHILL_KERNEL(LtTensor, NumberKernel<IsLess>)
FOOTHILL_KERNEL(NeTensor, NumberKernel<Differs>)
FOOTHILL_KERNEL(LogicalAnd, NumberKernel<Both>)
FOOTHILL_KERNEL(LogicalOr, NumberKernel<Either>)
FOOTHILL_KERNEL(LogicalXor, NumberKernel<JustOne>)
FOOTHILL_KERNEL(IsFinite, NumberKernel<IsFinite>)
FOOTHILL_KERNEL(IsPosInf, NumberKernel<IsPosInf>)
FOOTHILL_KERNEL(IsNegInf, NumberKernel<IsNegInf>)
FOOTHILL_KERNEL(Signbit, NumberKernel<HasSignBit>)
FOOTHILL_KERNEL(IsClose, RealKernel<IsClose>)
FOOTHILL_KERNEL(NanToNum, RealKernel<NanToNum>)
