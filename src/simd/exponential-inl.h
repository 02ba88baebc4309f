// The logarithm; and exp(-x), kept in parts, so that its products are accurate even where it alone
// would underflow.
#if defined(FOOTHILL_SIMD_EXPONENTIAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_EXPONENTIAL_INL_H_
#undef FOOTHILL_SIMD_EXPONENTIAL_INL_H_
#else
#define FOOTHILL_SIMD_EXPONENTIAL_INL_H_
#endif

#include <cmath>

#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class Path>
class Decay {
 public:
  HWY_INLINE Decay(Floats x, Path& path) : x_(Bounded(x, path)), parts_(ExpOfNegated(x_)) {}

  // Of x + low, for an argument that needs more than a float's digits.
  HWY_INLINE Decay(Floats x, Floats low, Path& path)
      : x_(Bounded(x, path)), parts_(ExpOfNegated(x_, low)) {}

  HWY_INLINE Floats Value() const { return Scaled(parts_.fraction); }

  // For a finite factor. A zero can lose its sign.
  HWY_INLINE Floats Times(Floats factor) const {
    return Scaled(hn::MulAdd(factor, parts_.excess, factor));
  }

  HWY_INLINE Floats MinusOne() const {
    const Floats power = PowerOfTwo(parts_.biased_n);
    const Floats ordinary = hn::MulAdd(power, parts_.excess, power - Splat(1));
    if constexpr (kIsCareful<Path>)
      return hn::IfThenElse(hn::Abs(x_) < Splat(kOrdinaryLimit), ordinary, Value() - Splat(1));
    return ordinary;
  }

 private:
  static HWY_INLINE Floats Bounded(Floats x, Path& path) {
    if constexpr (kIsCareful<Path>) {
      return AtMost(AtLeast(x, Splat(-170)), Splat(170));
    } else {
      path.Needs(x);
      return x;
    }
  }

  HWY_INLINE Floats Scaled(Floats v) const {
    if constexpr (kIsCareful<Path>) {
      // In two factors, of which the first is 1 where one would do.
      const auto biased = hn::BitCast(di, parts_.biased_n - BitsOf(Splat(0x1.8p23F)));
      const auto last = hn::Min(hn::Max(biased, hn::Set(di, 1)), hn::Set(di, 254));
      return v * PowerOfTwo(hn::BitCast(du, biased - last + hn::Set(di, 127))) *
             PowerOfTwo(hn::BitCast(du, last));
    }
    return v * PowerOfTwo(parts_.biased_n);
  }

  Floats x_;
  ExpParts parts_;
};

class Log {
 public:
  HWY_INLINE Floats operator()(Floats x, QuickPath& path) const {
    return OfScaled(x, hn::Zero(di), path);
  }

  HWY_INLINE Floats operator()(Floats x, CarefulPath& /*path*/) const {
    const auto is_subnormal = x < Splat(0x1p-126F);
    QuickPath ignored;
    const Floats y =
        OfScaled(hn::IfThenElse(is_subnormal, x * Splat(0x1p32F), x),
                 hn::IfThenElseZero(hn::RebindMask(di, is_subnormal), hn::Set(di, 32)), ignored);
    const Floats special = hn::IfThenElse(x == hn::Zero(df), Splat(-INFINITY),
                                          hn::IfThenElse(x < hn::Zero(df), Splat(NAN), x));
    return hn::IfThenElse(hn::And(x > hn::Zero(df), x < Splat(INFINITY)), y, special);
  }

 private:
  // log(x / 2^doublings), for a positive, normal x. Any other gets an n that is far from ordinary.
  static HWY_INLINE Floats OfScaled(Floats x, hn::Vec<decltype(di)> doublings, QuickPath& path) {
    // x = (1 + f) 2^n, with 1 + f from the root of 1/2 to the root of 2.
    const Uints moved = BitsOf(x) - BitsOf(Splat(0x1.6a09e6p-1F));
    const Floats n = hn::ConvertTo(df, hn::ShiftRight<23>(hn::BitCast(di, moved)) - doublings);
    const Floats f = FromBits(BitsOf(x) - (moved & hn::Set(du, 0xFF800000))) - Splat(1);
    path.Needs(n);
    // A minimax fit of (log(1 + f) - f) / f^2.
    const Floats rest = Horner(f, -0x1.fffffap-2F, 0x1.5556f2p-2F, -0x1.0004acp-2F, 0x1.98d32ap-3F,
                               -0x1.535b18p-3F, 0x1.317fa6p-3F, -0x1.250e42p-3F, 0x1.65f792p-4F);
    return hn::MulAdd(n, Splat(0x1.62e43p-1F), hn::MulAdd(f * f, rest, f));
  }
};

// The derivative of x * sigmoid(z), from exp(-|z|) and w = x * dz/dx.
template <class Path>
HWY_INLINE Floats GatedSlope(Floats z, Floats w, const Decay<Path>& decay) {
  const Floats e = decay.Value();
  const Floats sum = Splat(1) + e;
  const auto is_negative = z < hn::Zero(df);
  const Floats product = decay.Times(hn::IfThenElse(is_negative, Splat(1) + w + e, w));
  return (product + hn::IfThenZeroElse(is_negative, sum)) / hn::MulAdd(e, Splat(2) + e, Splat(1));
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
