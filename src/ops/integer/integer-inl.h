// Rounding, division with a remainder, and operations on bits.
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct Ceil {
  HWY_INLINE auto operator()(auto x) const { return std::ceil(x); }
};

struct Floor {
  HWY_INLINE auto operator()(auto x) const { return std::floor(x); }
};

struct Round {
  HWY_INLINE auto operator()(auto x) const { return std::nearbyint(x); }
};

struct Trunc {
  HWY_INLINE auto operator()(auto x) const { return std::trunc(x); }
};

struct Frac {
  HWY_INLINE auto operator()(auto x) const { return x - std::trunc(x); }
};

// An integer is whole already.
template <class Functor>
MapKernel RoundingKernel(aclDataType dtype) {
  return IsFloating(dtype) ? RealKernel<Functor>(dtype) : MapKernel();
}

// The quotient is cut towards 0, so the remainder has the dividend's sign.
template <class T>
struct Division {
  HWY_INLINE Division(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
      remainder = std::fmod(a, b);
      quotient = b == 0 ? a / b : std::nearbyint((a - remainder) / b);
    } else {
      if (b == 0) FailInvalid("an integer is divided by 0");
      // The processor would trap on the least number divided by -1.
      const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
      quotient = negates ? static_cast<T>(-static_cast<uint64_t>(a)) : static_cast<T>(a / b);
      remainder = negates ? T{0} : static_cast<T>(a % b);
    }
    is_above_floor = remainder != 0 && b != 0 && std::signbit(remainder) != std::signbit(b);
  }

  T quotient;
  T remainder;
  bool is_above_floor;
};

struct FloorQuotient {
  HWY_INLINE auto operator()(auto a, auto b) const {
    const Division division(a, b);
    return division.quotient - (division.is_above_floor ? 1 : 0);
  }
};

struct CutQuotient {
  template <class T>
  HWY_INLINE T operator()(T a, T b) const {
    if constexpr (std::is_floating_point_v<T>) return std::trunc(a / b);
    return Division(a, b).quotient;
  }
};

struct CutRemainder {
  HWY_INLINE auto operator()(auto a, auto b) const { return Division(a, b).remainder; }
};

struct FloorRemainder {
  HWY_INLINE auto operator()(auto a, auto b) const {
    const Division division(a, b);
    return division.is_above_floor ? division.remainder + b : division.remainder + 0;
  }
};

struct BitAnd {
  HWY_INLINE auto operator()(auto a, auto b) const { return a & b; }
};

struct BitOr {
  HWY_INLINE auto operator()(auto a, auto b) const { return a | b; }
};

struct BitXor {
  HWY_INLINE auto operator()(auto a, auto b) const { return a ^ b; }
};

struct BitNot {
  template <class T>
  HWY_INLINE T operator()(T x) const {
    return x ^ static_cast<T>(-1);
  }
};

struct LeftShift {
  HWY_INLINE uint64_t operator()(auto x, auto count) const {
    return static_cast<uint64_t>(count) < 8 * sizeof x ? static_cast<uint64_t>(x) << count : 0;
  }
};

struct RightShift {
  HWY_INLINE int64_t operator()(int64_t x, int64_t count) const {
    return x >> std::min<uint64_t>(count, 63);
  }
};

struct CommonDivisor {
  HWY_INLINE uint64_t operator()(int64_t a, int64_t b) const {
    return std::gcd(SizeOfInteger(a), SizeOfInteger(b));
  }

  static HWY_INLINE uint64_t SizeOfInteger(int64_t x) {
    return x < 0 ? -static_cast<uint64_t>(x) : x;
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Ceil, RoundingKernel<Ceil>)
FOOTHILL_KERNEL(Floor, RoundingKernel<Floor>)
FOOTHILL_KERNEL(Round, RoundingKernel<Round>)
FOOTHILL_KERNEL(Trunc, RoundingKernel<Trunc>)
FOOTHILL_KERNEL(Frac, RealKernel<Frac>)
FOOTHILL_KERNEL(FloorDivide, NumberKernel<FloorQuotient>)
FOOTHILL_KERNEL(CutDivide, NumberKernel<CutQuotient>)
FOOTHILL_KERNEL(FmodTensor, NumberKernel<CutRemainder>)
FOOTHILL_KERNEL(RemainderTensorTensor, NumberKernel<FloorRemainder>)
FOOTHILL_KERNEL(BitwiseAndTensor, IntegerKernel<BitAnd>)
FOOTHILL_KERNEL(BitwiseOrTensor, IntegerKernel<BitOr>)
FOOTHILL_KERNEL(BitwiseXorTensor, IntegerKernel<BitXor>)
FOOTHILL_KERNEL(BitwiseNot, IntegerKernel<BitNot>)
FOOTHILL_KERNEL(LeftShift, IntegerKernel<LeftShift>)
FOOTHILL_KERNEL(RightShift, IntegerKernel<RightShift>)
FOOTHILL_KERNEL(Gcd, IntegerKernel<CommonDivisor>)
