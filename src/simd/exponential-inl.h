// exp(-x), kept in parts, so that its products are accurate even where it alone would underflow.
#if defined(FOOTHILL_SIMD_EXPONENTIAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_EXPONENTIAL_INL_H_
#undef FOOTHILL_SIMD_EXPONENTIAL_INL_H_
#else
#define FOOTHILL_SIMD_EXPONENTIAL_INL_H_
#endif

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
