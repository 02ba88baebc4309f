// exp and log of floats, worked out in doubles to about 2^-46. Rounded to float, that is the
// correctly rounded result but for about one input in a million.
#if defined(FOOTHILL_SIMD_PRECISE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_PRECISE_INL_H_
#undef FOOTHILL_SIMD_PRECISE_INL_H_
#else
#define FOOTHILL_SIMD_PRECISE_INL_H_
#endif

#include <limits>

#include "simd/memory-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

inline constexpr hn::ScalableTag<double> dd;
using Doubles = hn::Vec<decltype(dd)>;

inline constexpr double kLn2 = 0x1.62e42fefa39efp-1;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

HWY_INLINE Doubles Every(double value) { return hn::Set(dd, value); }

// c0 + c1 x + c2 x^2 + ...
template <class... Higher>
HWY_INLINE Doubles Polynomial(Doubles x, double c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return Every(c0);
  } else {
    return hn::MulAdd(x, Polynomial(x, higher...), Every(c0));
  }
}

// Returns r, and sets `power` to 2^n, where x = n ln 2 + r.
HWY_INLINE Doubles ReduceForExp(Doubles x, Doubles& power) {
  const hn::RebindToUnsigned<decltype(dd)> bits;
  // Adding 1.5 * 2^52 rounds to a whole number, and leaves that number in the low bits.
  const Doubles rounder = Every(0x1.8p52 + 1023);
  const Doubles shifted = hn::MulAdd(x, Every(1 / kLn2), rounder);
  power = hn::BitCast(dd, hn::ShiftLeft<52>(hn::BitCast(bits, shifted)));
  return hn::NegMulAdd(shifted - rounder, Every(kLn2), x);
}

// This is Taylor's series, with its even and odd terms apart to shorten the chain.
HWY_INLINE Doubles ExpOfReduced(Doubles r) {
  const Doubles even =
      Polynomial(r * r, 1.0, 1.0 / 2, 1.0 / 24, 1.0 / 720, 1.0 / 40320, 1.0 / 3628800);
  const Doubles odd =
      Polynomial(r * r, 1.0, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880, 1.0 / 39916800);
  return hn::MulAdd(r, odd, even);
}

HWY_INLINE Doubles PreciseExp(Doubles x) {
  Doubles power;
  const Doubles r = ReduceForExp(x, power);
  const Doubles result = hn::IfThenZeroElse(x < Every(-110), ExpOfReduced(r) * power);
  return hn::IfThenElse(x > Every(0x1.62e42ep6), Every(kInfinity), result);  // past the last float
}

HWY_INLINE Doubles PreciseLog(Doubles x) {
  const hn::RebindToUnsigned<decltype(dd)> bits;
  // x = m * 2^n, with m from the root of 1/2 to the root of 2.
  const auto root_half = hn::BitCast(bits, Every(0x1.6a09e667f3bcdp-1));
  const auto moved = hn::BitCast(bits, x) + (hn::BitCast(bits, Every(1)) - root_half);
  const Doubles n =
      (hn::BitCast(dd, hn::ShiftRight<52>(moved)) | Every(0x1p52)) - Every(0x1p52 + 1023);
  const Doubles m = hn::BitCast(dd, hn::ShiftRight<12>(hn::ShiftLeft<12>(moved)) + root_half);
  // log m = 2 atanh s.
  const Doubles s = (m - Every(1)) / (m + Every(1));
  const Doubles series = Polynomial(s * s, 2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11,
                                    2.0 / 13, 2.0 / 15, 2.0 / 17);
  const Doubles zero = hn::Zero(dd);
  const Doubles not_a_number = Every(std::numeric_limits<double>::quiet_NaN());
  const Doubles special =
      hn::IfThenElse(x == zero, Every(-kInfinity), hn::IfThenElse(x < zero, not_a_number, x));
  return hn::IfThenElse(hn::And(x > zero, x < Every(kInfinity)),
                        hn::MulAdd(n, Every(kLn2), s * series), special);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
