// Vectors of 16-bit floats to float and back, rounding to nearest, ties to even. Highway's own
// conversions truncate, or mishandle infinities, in some of the versions and targets we support.
#if defined(FOOTHILL_SIMD_CONVERT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_CONVERT_INL_H_
#undef FOOTHILL_SIMD_CONVERT_INL_H_
#else
#define FOOTHILL_SIMD_CONVERT_INL_H_
#endif

#include "simd/memory-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

inline constexpr hn::ScalableTag<float> df;
inline constexpr hn::RebindToSigned<decltype(df)> di;
inline constexpr hn::RebindToUnsigned<decltype(df)> du;
using Floats = hn::Vec<decltype(df)>;
using Uints = hn::Vec<decltype(du)>;

HWY_INLINE Floats Splat(float value) { return hn::Set(df, value); }
HWY_INLINE Uints BitsOf(Floats v) { return hn::BitCast(du, v); }
HWY_INLINE Floats FromBits(Uints v) { return hn::BitCast(df, v); }

// As many 16-bit values as there are floats in a vector, each in the lower half of a lane.
HWY_INLINE Uints LoadShorts(const uint8_t* from) {
  return hn::PromoteTo(du, LoadBytes(hn::Rebind<uint16_t, decltype(df)>(), from));
}

HWY_INLINE void StoreShorts(Uints values, uint8_t* to) {
  StoreBytes(hn::DemoteTo(hn::Rebind<uint16_t, decltype(df)>(), hn::BitCast(di, values)), to);
}

HWY_INLINE Uints ConcatUpperHalves(Uints lower, Uints upper) {
  const hn::Repartition<uint16_t, decltype(df)> whole;
  return hn::BitCast(du,
                     hn::ConcatOdd(whole, hn::BitCast(whole, upper), hn::BitCast(whole, lower)));
}

// The base of a functor whose result is 0 or one of its arguments, and so needs no rounding.
struct Selection {};

// Each Map applies `f` to the elements of the whole vectors at those addresses, as floats. Load and
// Store move one vector of floats, and Pack makes a whole vector of two.

struct Fp32 {
  using Lane = uint32_t;

  template <class F, class... From>
  static HWY_INLINE Uints Map(const F& f, From... from) {
    return BitsOf(f(LoadBytes(df, from)...));
  }

  static HWY_INLINE Floats Load(const uint8_t* from) { return LoadBytes(df, from); }
  static HWY_INLINE void Store(Floats v, uint8_t* to) { StoreBytes(v, to); }
};

struct Bf16 {
  using Lane = uint16_t;

  // A NaN that arithmetic makes, or passes on from a bf16, has no low bits for rounding to carry.
  template <class F, class... From>
  static HWY_INLINE Uints Map(const F& f, From... from) {
    const Uints upper_half = hn::Set(du, 0xFFFF0000);
    const Uints even = BitsOf(f(FromBits(hn::ShiftLeft<16>(LoadBytes(du, from)))...));
    const Uints odd = BitsOf(f(FromBits(LoadBytes(du, from) & upper_half)...));
    if constexpr (std::is_base_of_v<Selection, F>) return hn::ShiftRight<16>(even) | odd;
    return hn::ShiftRight<16>(RoundNumber(even)) | (RoundNumber(odd) & upper_half);
  }

  static HWY_INLINE Uints Pack(Floats lower, Floats upper) {
    return ConcatUpperHalves(Round(lower), Round(upper));
  }

  static HWY_INLINE Floats Load(const uint8_t* from) {
    return FromBits(hn::ShiftLeft<16>(LoadShorts(from)));
  }
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    StoreShorts(hn::ShiftRight<16>(Round(v)), to);
  }

 private:
  // The results are in the upper half.
  static HWY_INLINE Uints RoundNumber(Uints bits) {
    return bits + hn::Set(du, 0x7FFF) + (hn::ShiftRight<16>(bits) & hn::Set(du, 1));
  }

  static HWY_INLINE Uints Round(Floats v) {
    const Uints bits = BitsOf(v);
    return hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(v)), bits | hn::Set(du, 0x400000),
                          RoundNumber(bits));
  }
};

struct Fp16 {
  using Lane = uint16_t;

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || \
    (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128)
  static constexpr bool kIsNative = true;

  template <class F, class... From>
  static HWY_INLINE Uints Map(const F& f, From... from) {
    return Pack(f(Load(from)...), f(Load(from + sizeof(Uints) / 2)...));
  }

  static HWY_INLINE Uints Pack(Floats lower, Floats upper) {
    const hn::Repartition<uint16_t, decltype(df)> whole;
    const hn::Half<decltype(whole)> half;
    const hn::Rebind<hwy::float16_t, decltype(df)> fp16;
    return hn::BitCast(du, hn::Combine(whole, hn::BitCast(half, hn::DemoteTo(fp16, upper)),
                                       hn::BitCast(half, hn::DemoteTo(fp16, lower))));
  }

  static HWY_INLINE Floats Load(const uint8_t* from) {
    const hn::Rebind<hwy::float16_t, decltype(df)> fp16;
    return hn::PromoteTo(df,
                         hn::BitCast(fp16, LoadBytes(hn::Rebind<uint16_t, decltype(df)>(), from)));
  }

  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    const hn::Rebind<hwy::float16_t, decltype(df)> fp16;
    StoreBytes(hn::BitCast(hn::Rebind<uint16_t, decltype(df)>(), hn::DemoteTo(fp16, v)), to);
  }
#else  // no instruction for it
  static constexpr bool kIsNative = false;

  static HWY_INLINE Uints Pack(Floats lower, Floats upper) {
    return ConcatUpperHalves(hn::ShiftLeft<16>(Narrow(lower)), hn::ShiftLeft<16>(Narrow(upper)));
  }

  static HWY_INLINE Floats Load(const uint8_t* from) {
    return Widen(hn::ShiftLeft<16>(LoadShorts(from)));
  }
  static HWY_INLINE void Store(Floats v, uint8_t* to) { StoreShorts(Narrow(v), to); }

 private:
  // From the upper half. The multiplication corrects the bias, and normalises subnormals.
  static HWY_INLINE Floats Widen(Uints bits) {
    const Uints sign = bits & hn::Set(du, 0x80000000);
    const Floats magnitude = FromBits(hn::ShiftRight<3>(bits ^ sign)) * Splat(0x1p112F);
    const Floats all_ones_exponent = FromBits(hn::Set(du, 0x7F800000));
    return FromBits(BitsOf(magnitude) | sign |
                    BitsOf(hn::IfThenElseZero(magnitude >= Splat(65536.0F), all_ones_exponent)));
  }

  // To the lower half. Adding a power of two that is 2^13 times larger does the rounding.
  static HWY_INLINE Uints Narrow(Floats v) {
    const Floats magnitude = hn::Min(hn::Abs(v), Splat(65536.0F));
    const Uints binade = BitsOf(hn::Max(magnitude, Splat(0x1p-14F))) & hn::Set(du, 0x7F800000);
    const Uints rounder = binade + hn::Set(du, 13 << 23);
    const Uints steps = BitsOf(magnitude + FromBits(rounder)) - rounder;
    const Uints number = hn::ShiftRight<13>(binade - BitsOf(Splat(0x1p-14F))) + steps;
    const Uints nan = hn::Set(du, 0x7E00) | (hn::ShiftRight<13>(BitsOf(v)) & hn::Set(du, 0x3FF));
    return hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(v)), nan, number) |
           (hn::ShiftRight<16>(BitsOf(v)) & hn::Set(du, 0x8000));
  }
#endif
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
