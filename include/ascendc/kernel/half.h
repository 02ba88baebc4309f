// half and bfloat16_t. Conversion to them rounds to nearest, ties to even.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace foothill::isa {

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
  constexpr ShortFloat& operator+=(float other) { return *this = Wide() + other; }
  constexpr ShortFloat& operator-=(float other) { return *this = Wide() - other; }
  constexpr ShortFloat& operator*=(float other) { return *this = Wide() * other; }
  constexpr ShortFloat& operator/=(float other) { return *this = Wide() / other; }
  constexpr ShortFloat& operator++() { return *this += 1; }
  constexpr ShortFloat& operator--() { return *this -= 1; }
  constexpr ShortFloat operator++(int) { return Exchange(Wide() + 1); }
  constexpr ShortFloat operator--(int) { return Exchange(Wide() - 1); }

 private:
  static constexpr int kFractionBits = 15 - kExponentBits;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  static constexpr uint32_t kInfinity = (2U * kBias + 1) << kFractionBits;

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

// Two of a kind give that kind. Any other mix goes through float.
template <int kBits>
constexpr ShortFloat<kBits> operator+(ShortFloat<kBits> a, ShortFloat<kBits> b) {
  return a += b;
}
template <int kBits>
constexpr ShortFloat<kBits> operator-(ShortFloat<kBits> a, ShortFloat<kBits> b) {
  return a -= b;
}
template <int kBits>
constexpr ShortFloat<kBits> operator*(ShortFloat<kBits> a, ShortFloat<kBits> b) {
  return a *= b;
}
template <int kBits>
constexpr ShortFloat<kBits> operator/(ShortFloat<kBits> a, ShortFloat<kBits> b) {
  return a /= b;
}

template <class T>
inline constexpr bool kIsShortFloat =
    std::is_same_v<T, ShortFloat<5>> || std::is_same_v<T, ShortFloat<8>>;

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
