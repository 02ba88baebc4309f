// half and bfloat16_t. Conversion to them rounds to nearest, ties to even.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "ascendc/kernel/refused.h"

namespace foothill::isa {

// An operator cannot have a default argument, so its operand brings the caller's line.
struct FloatAtLine {
  template <class Number, std::enable_if_t<std::is_convertible_v<Number, float>, int> = 0>
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr FloatAtLine(Number number, Site where = Here()) : value(number), site(where) {}

  float value;
  Site site;
};

template <int kExponentBits>
class ShortFloat {
 public:
  ShortFloat() = default;

  // NOLINTBEGIN(google-explicit-constructor): these stand in for built-in types
  template <class Number,
            std::enable_if_t<std::is_enum_v<Number> ||
                                 (!std::is_class_v<Number> && !std::is_union_v<Number> &&
                                  std::is_convertible_v<Number, double>),
                             int> = 0>
  constexpr ShortFloat(Number value) : bits_(Round(static_cast<double>(value))) {}

  template <int kOther, std::enable_if_t<kOther != kExponentBits, int> = 0>
  constexpr ShortFloat(ShortFloat<kOther> other) : bits_(Round(static_cast<float>(other))) {}

  // As a template this is no copy constructor, so the type stays trivial.
  template <int kSame, std::enable_if_t<kSame == kExponentBits, int> = 0>
  ShortFloat(const volatile ShortFloat<kSame>& other) : bits_(other.bits_) {}

  constexpr operator float() const {
    if constexpr (kExponentBits == 8) return __builtin_bit_cast(float, uint32_t{bits_} << 16);
    const uint32_t magnitude = bits_ & 0x7FFFU;
    uint32_t wide = (magnitude << 13) + ((127U - kBias) << 23);
    if (magnitude >= kInfinity) wide |= 0x7F800000;
    if (magnitude < 0x400) {
      wide = __builtin_bit_cast(uint32_t, static_cast<float>(magnitude) * 0x1p-24F);
    }
    return __builtin_bit_cast(float, wide | (bits_ & 0x8000U) << 16);
  }
  // NOLINTEND(google-explicit-constructor)

  constexpr ShortFloat operator-() const { return -static_cast<float>(*this); }
  constexpr ShortFloat& operator+=(FloatAtLine other) { return *this = Wide() + Noted(other); }
  constexpr ShortFloat& operator-=(FloatAtLine other) { return *this = Wide() - Noted(other); }
  constexpr ShortFloat& operator*=(FloatAtLine other) { return *this = Wide() * Noted(other); }
  constexpr ShortFloat& operator/=(FloatAtLine other) { return *this = Wide() / Noted(other); }
  constexpr ShortFloat& operator++() { return *this = Wide() + 1; }
  constexpr ShortFloat& operator--() { return *this = Wide() - 1; }
  constexpr ShortFloat operator++(int) { return Exchange(Wide() + 1); }
  constexpr ShortFloat operator--(int) { return Exchange(Wide() - 1); }

 private:
  static constexpr int kFractionBits = 15 - kExponentBits;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  static constexpr uint32_t kInfinity = (2U * kBias + 1) << kFractionBits;

  static constexpr float Noted(FloatAtLine operand) {
    NoteRefused(kExponentBits == 5 ? Refused::kHalfArithmetic : Refused::kBfloat16Arithmetic,
                operand.site);
    return operand.value;
  }

  constexpr double Wide() const { return static_cast<float>(*this); }

  constexpr ShortFloat Exchange(ShortFloat next) {
    const ShortFloat old = *this;
    *this = next;
    return old;
  }

  static constexpr uint16_t Round(double value) {
    const auto bits = __builtin_bit_cast(uint64_t, value);
    return static_cast<uint16_t>((bits >> 48 & 0x8000) | RoundMagnitude(bits << 1 >> 1));
  }

  static constexpr uint64_t RoundMagnitude(uint64_t bits) {
    constexpr uint64_t kOne = 1;
    if (bits > uint64_t{0x7FF} << 52) return kInfinity | kOne << (kFractionBits - 1);
    const int exponent = static_cast<int>(bits >> 52) - 1023 + kBias;
    if (exponent > 2 * kBias) return kInfinity;
    const int shift = 52 - kFractionBits + (exponent < 1 ? 1 - exponent : 0);
    if (shift > 53) return 0;
    const uint64_t digits = (bits & ((kOne << 52) - 1)) | kOne << 52;
    const uint64_t rounded = (digits + (kOne << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
    return rounded + (static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << kFractionBits);
  }

  uint16_t bits_;
};

// This takes only a ShortFloat of that kind, and is not used to deduce the kind.
template <int kBits>
struct SameKind {
  struct AtLine : FloatAtLine {
    // NOLINTBEGIN(google-explicit-constructor)
    constexpr AtLine(const ShortFloat<kBits>& number, Site where = Here())
        : FloatAtLine(number, where) {}
    template <int kSame, std::enable_if_t<kSame == kBits, int> = 0>
    AtLine(const volatile ShortFloat<kSame>& number, Site where = Here())
        : FloatAtLine(ShortFloat<kBits>(number), where) {}
    // NOLINTEND(google-explicit-constructor)
  };
};

// Two of a kind give that kind. Any other mix goes through float.
#define FOOTHILL_SHORT_OPERATOR(OP, ASSIGNING)                                  \
  template <int kBits>                                                          \
  constexpr ShortFloat<kBits> operator OP(ShortFloat<kBits> a,                  \
                                          typename SameKind<kBits>::AtLine b) { \
    return a ASSIGNING b;                                                       \
  }
FOOTHILL_SHORT_OPERATOR(+, +=)
FOOTHILL_SHORT_OPERATOR(-, -=)
FOOTHILL_SHORT_OPERATOR(*, *=)
FOOTHILL_SHORT_OPERATOR(/, /=)
#undef FOOTHILL_SHORT_OPERATOR

template <class T>
inline constexpr bool kIsShortFloat =
    std::is_same_v<T, ShortFloat<5>> || std::is_same_v<T, ShortFloat<8>>;

template <class To, class From>
inline constexpr bool kIsRefusedCast = (std::is_same_v<To, float> ||
                                        kIsShortFloat<To>)&&!std::is_same_v<To, From> &&
                                       (std::is_same_v<From, ShortFloat<8>> ||
                                        (std::is_unsigned_v<From> && !std::is_same_v<From, bool>));

// The operand of any other cast meets the built-in comma.
template <class To, class From, std::enable_if_t<kIsRefusedCast<To, From>, int> = 0>
constexpr From operator,(CastMark<To> mark, From operand) {
  if (!mark.is_constant)
    NoteRefused(kIsShortFloat<From> ? Refused::kBfloat16Cast : Refused::kUnsignedCast, mark.site);
  return operand;
}

}  // namespace foothill::isa

template <int kExponentBits>
struct std::numeric_limits<foothill::isa::ShortFloat<kExponentBits>> : std::numeric_limits<float> {
  using Short = foothill::isa::ShortFloat<kExponentBits>;
  static constexpr bool kIsHalf = kExponentBits == 5;

  static constexpr bool is_iec559 = kIsHalf;
  static constexpr int digits = 16 - kExponentBits;
  static constexpr int digits10 = kIsHalf ? 3 : 2;
  static constexpr int max_digits10 = digits10 + 2;
  static constexpr int min_exponent = kIsHalf ? -13 : -125;
  static constexpr int max_exponent = kIsHalf ? 16 : 128;
  static constexpr int min_exponent10 = kIsHalf ? -4 : -37;
  static constexpr int max_exponent10 = kIsHalf ? 4 : 38;

  static constexpr Short(min)() { return kIsHalf ? 0x1p-14 : 0x1p-126; }
  static constexpr Short(max)() { return kIsHalf ? 65504 : 0x1.fep127; }
  static constexpr Short lowest() { return -(max)(); }
  static constexpr Short epsilon() { return kIsHalf ? 0x1p-10 : 0x1p-7; }
  static constexpr Short denorm_min() { return kIsHalf ? 0x1p-24 : 0x1p-133; }
  static constexpr Short infinity() { return __builtin_inf(); }
  static constexpr Short quiet_NaN() { return __builtin_nan(""); }
};

using half = foothill::isa::ShortFloat<5>;
using bfloat16_t = foothill::isa::ShortFloat<8>;
using float32_t = float;

namespace AscendC {
using float16_t = half;
}
#ifndef __aarch64__  // where arm_neon.h has the name
using AscendC::float16_t;
#endif
