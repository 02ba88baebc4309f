// Vector math on floats. A lane's result never depends on the other lanes.
#if defined(FOOTHILL_SIMD_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_MATH_INL_H_
#undef FOOTHILL_SIMD_MATH_INL_H_
#else
#define FOOTHILL_SIMD_MATH_INL_H_
#endif

#ifndef FOOTHILL_ONE_LANE  // engines/cuda/device/one_lane.h stands in for Highway
#include "simd/convert-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// Below this magnitude, exp(x) is a normal float.
inline constexpr float kOrdinaryLimit = 87;

// Functions come in two forms. The quick one has no branch and is right for ordinary arguments; it
// notes any others in its path, and the caller then repeats the work with the careful one. For
// ordinary arguments the two give the same bits.
struct CarefulPath {};

class QuickPath {
 public:
  HWY_INLINE QuickPath() : greatest_(hn::Zero(di)) {}

  // Notes that the form just used needs an ordinary x. As integers, NaNs are the greatest of all.
  HWY_INLINE void Needs(Floats x) { greatest_ = hn::Max(greatest_, hn::BitCast(di, hn::Abs(x))); }
  HWY_INLINE bool WasEnough() const {
    return hn::AllTrue(di, greatest_ < hn::BitCast(di, Splat(kOrdinaryLimit)));
  }

 private:
  hn::Vec<decltype(di)> greatest_;
};

template <class Path>
inline constexpr bool kIsCareful = std::is_same_v<Path, CarefulPath>;

#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
inline constexpr bool kBoundsKeepX = true;  // in one instruction
#else
inline constexpr bool kBoundsKeepX = false;
#endif

// These two keep x if it is a NaN, or equal to the bound.
HWY_INLINE Floats AtLeast(Floats x, Floats least) {
  return kBoundsKeepX ? hn::Max(least, x) : hn::IfThenElse(x < least, least, x);
}

HWY_INLINE Floats AtMost(Floats x, Floats most) {
  return kBoundsKeepX ? hn::Min(most, x) : hn::IfThenElse(x > most, most, x);
}

// a * b + c, with the product unrounded even on a CPU that has no instruction for that.
#if HWY_NATIVE_FMA
HWY_INLINE Floats Fused(Floats a, Floats b, Floats c) { return hn::MulAdd(a, b, c); }
#else
HWY_NOINLINE inline Floats Fused(Floats a, Floats b, Floats c) {
  HWY_ALIGN float lanes[3][hn::MaxLanes(df)];
  hn::Store(a, df, lanes[0]);
  hn::Store(b, df, lanes[1]);
  hn::Store(c, df, lanes[2]);
  for (size_t i = 0; i < hn::MaxLanes(df); ++i)
    lanes[0][i] = static_cast<float>(double{lanes[0][i]} * lanes[1][i] + lanes[2][i]);
  return hn::Load(df, lanes[0]);
}
#endif

// c0 + c1 x + c2 x^2 + ...
template <class... Higher>
HWY_INLINE Floats Horner(Floats x, float c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return Splat(c0);
  } else {
    return hn::MulAdd(x, Horner(x, higher...), Splat(c0));
  }
}

// exp(-x) = fraction * 2^n, with the fraction within 1 ulp, for |x| < 200.
struct ExpParts {
  Floats fraction;
  Floats excess;   // the fraction less 1, to all its own digits
  Uints biased_n;  // n + 127, in its low 9 bits
};

HWY_INLINE Floats PowerOfTwo(Uints biased_n) { return FromBits(hn::ShiftLeft<23>(biased_n)); }

// The argument is x, plus a small `low` if there is one.
template <class... Low>
HWY_INLINE ExpParts ExpOfNegated(Floats x, Low... low) {
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the low bits.
  const Floats rounder = Splat(0x1.8p23F + 127);
  const Floats shifted = hn::MulAdd(x, Splat(-0x1.715476p0F), rounder);
  const Floats n = shifted - rounder;
  // ln 2 in two parts, the first so short that its product is exact even without a fused add.
  const Floats reduced = hn::MulAdd(n, Splat(0x1.62e4p-1F), x);
  const Floats r = sizeof...(low) == 0
                       ? hn::MulAdd(n, Splat(0x1.7f7d1cp-20F), reduced)
                       : reduced + hn::MulAdd(n, Splat(0x1.7f7d1cp-20F), Floats{low...});
  // A minimax fit of exp(-r) for |r| <= ln 2 / 2.
  Floats p = hn::MulAdd(r, Splat(0x1.6a23a8p-10F), Splat(-0x1.123a36p-7F));
  p = hn::MulAdd(r, p, Splat(0x1.5558f4p-5F));
  p = hn::MulAdd(r, p, Splat(-0x1.555490p-3F));
  p = hn::MulAdd(r, p, Splat(0x1.fffffcp-2F));
  p = hn::MulAdd(r, p, Splat(-1));
  return {hn::MulAdd(r, p, Splat(1)), r * p, BitsOf(shifted)};
}

// scale / (1 + exp(-z)) where |z| is too large for exp(-z), or its reciprocal, to be a normal
// float.
HWY_INLINE Floats ScaledSigmoidTail(Floats scale, Floats z) {
  // The result is scale * exp(z). Below -194, no finite scale can lift that from zero.
  const ExpParts e = ExpOfNegated(hn::Min(hn::Abs(z), Splat(194)));
  // 2^n itself would underflow, so it is applied in three factors.
  const auto n = hn::BitCast(di, e.biased_n - BitsOf(Splat(0x1.8p23F + 127))) + hn::Set(di, 64);
  const auto half_n = hn::ShiftRight<1>(n);
  const Floats small = scale * (e.fraction * Splat(0x1p-64F)) *
                       PowerOfTwo(hn::BitCast(du, half_n + hn::Set(di, 127))) *
                       PowerOfTwo(hn::BitCast(du, n - half_n + hn::Set(di, 127)));
  const Floats negative = hn::IfThenElse(z < Splat(-194), scale & hn::SignBit(df), small);
  return hn::IfThenElse(hn::IsNaN(z), z, hn::IfThenElse(z < hn::Zero(df), negative, scale));
}

// scale / (1 + exp(-z)), within 4 ulp for every input, subnormal results included.
HWY_INLINE Floats ScaledSigmoid(Floats scale, Floats z, QuickPath& path) {
  path.Needs(z);
  const ExpParts e = ExpOfNegated(z);
  return scale / hn::MulAdd(e.fraction, PowerOfTwo(e.biased_n), Splat(1));
}

HWY_INLINE Floats ScaledSigmoid(Floats scale, Floats z, CarefulPath& /*path*/) {
  QuickPath quick;
  return hn::IfThenElse(hn::Abs(z) < Splat(kOrdinaryLimit), ScaledSigmoid(scale, z, quick),
                        ScaledSigmoidTail(scale, z));
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
