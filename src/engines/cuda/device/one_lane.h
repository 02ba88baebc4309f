// As much of Highway as the functors use, for vectors of one lane. With it a GPU thread runs the
// CPU's own formulas, and gets the bits of a CPU that has fused multiply-add.
#pragma once

#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "engines/cuda/device/device.h"
#include "simd/constants.h"

#define FOOTHILL_ONE_LANE
#define HWY_NAMESPACE cuda
#define HWY_INLINE FOOTHILL_HOST_DEVICE
#define HWY_NATIVE_FMA 1
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)

namespace foothill::cuda {

template <class To, class From>
HWY_INLINE To SameBits(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

namespace hwy {

template <class T>
using MakeSigned = std::make_signed_t<T>;

template <class T>
HWY_INLINE T LimitsMax() {
  return std::numeric_limits<T>::max();
}

}  // namespace hwy

// A tag is any value of the lane's type, and a mask is a bool.
namespace hn {

template <class T>
struct One {
  T lane;
};

template <class Tag>
using Vec = One<std::remove_const_t<Tag>>;
template <class T, class Tag>
using Repartition = T;

template <class T>
using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;

// A 16-bit lane is the low half of a 32-bit one.
template <class To, class From>
HWY_INLINE One<To> BitCast(To /*tag*/, One<From> v) {
  return {SameBits<To>(static_cast<Bits<To>>(SameBits<Bits<From>>(v.lane)))};
}

template <class T>
HWY_INLINE uint32_t Word(One<T> v) {
  return BitCast(uint32_t{}, v).lane;
}

template <class T>
HWY_INLINE One<T> FromWord(uint32_t word) {
  return BitCast(T{}, One<uint32_t>{word});
}

template <class T>
HWY_INLINE One<T> Set(T /*tag*/, std::type_identity_t<T> value) {
  return {value};
}

template <class T>
HWY_INLINE One<T> Zero(T /*tag*/) {
  return {0};
}

// Integers wrap.
#define FOOTHILL_ARITHMETIC(OP)                                                                \
  HWY_INLINE One<float> operator OP(One<float> a, One<float> b) { return {a.lane OP b.lane}; } \
  template <class T>                                                                           \
  HWY_INLINE One<T> operator OP(One<T> a, One<T> b) {                                          \
    return FromWord<T>(Word(a) OP Word(b));                                                    \
  }
#define FOOTHILL_COMPARISON(OP)                     \
  template <class T>                                \
  HWY_INLINE bool operator OP(One<T> a, One<T> b) { \
    return a.lane OP b.lane;                        \
  }
FOOTHILL_ARITHMETIC(+)
FOOTHILL_ARITHMETIC(-)
FOOTHILL_ARITHMETIC(*)
FOOTHILL_COMPARISON(<)
FOOTHILL_COMPARISON(<=)
FOOTHILL_COMPARISON(==)
FOOTHILL_COMPARISON(>=)
FOOTHILL_COMPARISON(>)
#undef FOOTHILL_ARITHMETIC
#undef FOOTHILL_COMPARISON

template <class T>
HWY_INLINE One<T> operator&(One<T> a, One<T> b) {
  return FromWord<T>(Word(a) & Word(b));
}
HWY_INLINE One<uint32_t> operator^(One<uint32_t> a, One<uint32_t> b) { return {a.lane ^ b.lane}; }
HWY_INLINE One<uint32_t> AndNot(One<uint32_t> a, One<uint32_t> b) { return {~a.lane & b.lane}; }

template <int kBits>
HWY_INLINE One<uint32_t> ShiftLeft(One<uint32_t> v) {
  return {v.lane << kBits};
}
template <int kBits, class T>
HWY_INLINE One<T> ShiftRight(One<T> v) {
  return {v.lane >> kBits};
}

template <class T>
HWY_INLINE One<T> IfThenElse(bool mask, One<T> yes, One<T> no) {
  return {mask ? yes.lane : no.lane};
}
template <class T>
HWY_INLINE One<T> IfThenElseZero(bool mask, One<T> yes) {
  return IfThenElse(mask, yes, Zero(T{}));
}
template <class T>
HWY_INLINE One<T> IfThenZeroElse(bool mask, One<T> no) {
  return IfThenElse(mask, Zero(T{}), no);
}
template <class T>
HWY_INLINE One<T> Min(One<T> a, One<T> b) {
  return IfThenElse(a < b, a, b);
}
template <class T>
HWY_INLINE One<T> Max(One<T> a, One<T> b) {
  return IfThenElse(a > b, a, b);
}

HWY_INLINE bool And(bool a, bool b) { return a && b; }
HWY_INLINE bool Or(bool a, bool b) { return a || b; }
HWY_INLINE bool RebindMask(int32_t /*tag*/, bool mask) { return mask; }
HWY_INLINE bool AllTrue(int32_t /*tag*/, bool mask) { return mask; }

using Float = One<float>;

// On the bits, since a GPU's own abs leaves the sign of a NaN open, and QuickPath relies on it.
HWY_INLINE Float Abs(Float v) { return FromWord<float>(Word(v) & 0x7FFFFFFF); }
HWY_INLINE bool IsNaN(Float v) { return Word(Abs(v)) > 0x7F800000; }
HWY_INLINE Float SignBit(float /*tag*/) { return {-0.0F}; }
HWY_INLINE Float CopySignToAbs(Float abs, Float sign) {
  return FromWord<float>(Word(abs) | (Word(sign) & 0x80000000));
}
HWY_INLINE Float CopySign(Float v, Float sign) { return CopySignToAbs(Abs(v), sign); }
HWY_INLINE Float Neg(Float v) { return {-v.lane}; }
HWY_INLINE Float operator/(Float a, Float b) { return {a.lane / b.lane}; }
HWY_INLINE Float Sqrt(Float v) { return {sqrtf(v.lane)}; }
HWY_INLINE Float MulAdd(Float a, Float b, Float c) { return {fmaf(a.lane, b.lane, c.lane)}; }
HWY_INLINE Float NegMulAdd(Float a, Float b, Float c) { return MulAdd(Neg(a), b, c); }
HWY_INLINE Float ConvertTo(float /*tag*/, One<int32_t> v) { return {static_cast<float>(v.lane)}; }

}  // namespace hn

// The names of simd/convert-inl.h.
inline constexpr float df = 0;
inline constexpr int32_t di = 0;
inline constexpr uint32_t du = 0;
using Floats = hn::One<float>;
using Uints = hn::One<uint32_t>;

HWY_INLINE Floats Splat(float value) { return {value}; }
HWY_INLINE Uints BitsOf(Floats v) { return hn::BitCast(du, v); }
HWY_INLINE Floats FromBits(Uints v) { return hn::BitCast(df, v); }

struct Selection {};

struct Fp32 {
  using Lane = uint32_t;
};
struct Bf16 {
  using Lane = uint16_t;
};
struct Fp16 {
  using Lane = uint16_t;
};

}  // namespace foothill::cuda
