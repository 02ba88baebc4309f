// Helpers on single values.
#pragma once

#include "ascendc/kernel/describe.h"

namespace foothill::isa {

// A short float mixes with any other type as a float does.
template <class T, class Other>
using Widened = std::conditional_t<kIsShortFloat<T> && !std::is_same_v<T, Other>, float, T>;

template <class A, class B>
using Mixed = std::common_type_t<Widened<A, B>, Widened<B, A>>;

template <class T>
inline constexpr bool kIsReal =
    std::is_same_v<T, float> || std::is_same_v<T, double> || kIsShortFloat<T>;

}  // namespace foothill::isa

namespace AscendC {

// A divisor of 0 gives 0.
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) {
  return b == 0 ? 0 : a / b + (a % b == 0 ? 0 : 1);
}
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) {
  return b == 0 ? 0 : static_cast<int32_t>((int64_t{a} + b - 1) / b);
}

constexpr float ToFloat(bfloat16_t value) { return value; }
constexpr bfloat16_t ToBfloat16(float value) { return value; }

// The position of the lowest bit that equals kBit, or -1.
template <int kBit>
constexpr int64_t ScalarGetSFFValue(uint64_t word) {
  return __builtin_ffsll(static_cast<int64_t>(kBit == 0 ? ~word : word)) - 1;
}

template <int kBit>
constexpr int64_t ScalarGetCountOfValue(uint64_t word) {
  return __builtin_popcountll(kBit == 0 ? ~word : word);
}

constexpr int64_t ScalarCountLeadingZero(uint64_t word) {
  return word == 0 ? 64 : __builtin_clzll(word);
}

// Counts the bits that follow the sign bit and equal it. Returns -1 if all of them do.
constexpr int64_t CountBitsCntSameAsSignBit(int64_t word) {
  return word == 0 || word == -1 ? -1 : __builtin_clrsbll(word);
}

template <class A, class B>
struct IsSameType : std::is_same<A, B> {};

template <bool kCondition, class A, class B>
struct Conditional : std::conditional<kCondition, A, B> {};

template <class T, class... Listed>
constexpr bool SupportType() {
  return (std::is_same_v<T, Listed> || ...);
}

namespace Std {

// NOLINTBEGIN(misc-unused-using-decls)
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::is_same, std::is_same_v;
// NOLINTEND(misc-unused-using-decls)

template <class A, class B>
constexpr foothill::isa::Mixed<A, B>(min)(A a, B b) {
  using Common = foothill::isa::Mixed<A, B>;
  return static_cast<Common>(b) < static_cast<Common>(a) ? static_cast<Common>(b)
                                                         : static_cast<Common>(a);
}

template <class A, class B>
constexpr foothill::isa::Mixed<A, B>(max)(A a, B b) {
  using Common = foothill::isa::Mixed<A, B>;
  return static_cast<Common>(a) < static_cast<Common>(b) ? static_cast<Common>(b)
                                                         : static_cast<Common>(a);
}

}  // namespace Std
}  // namespace AscendC

// Ascend's compiler has these functions built in. The empty packs make them lose to any other
// function of the name, such as the standard library's or the kernel's own.

template <class A, class B, class... None>
constexpr auto(min)(const A& a, const B& b, const None&... /*none*/)
    -> std::enable_if_t<sizeof...(None) == 0, foothill::isa::Mixed<A, B>> {
  return (AscendC::Std::min)(a, b);
}

template <class A, class B, class... None>
constexpr auto(max)(const A& a, const B& b, const None&... /*none*/)
    -> std::enable_if_t<sizeof...(None) == 0, foothill::isa::Mixed<A, B>> {
  return (AscendC::Std::max)(a, b);
}

// Without these overloads, the C library's abs would take a float and cut it to an int.
template <class T, class... None>
constexpr auto abs(T value, const None&... /*none*/)
    -> std::enable_if_t<sizeof...(None) == 0 && (foothill::isa::kIsReal<T> || std::is_signed_v<T>),
                        T> {
  return value > 0 ? value : static_cast<T>(0 - value);
}

template <class T, class... None>
auto sqrt(T value, const None&... /*none*/)
    -> std::enable_if_t<sizeof...(None) == 0 && foothill::isa::kIsReal<T>, T> {
  return static_cast<T>(__builtin_sqrt(value));
}

constexpr uint64_t sbitset0(uint64_t word, int64_t bit) {
  return word & ~(uint64_t{1} << (bit & 63));
}
constexpr uint64_t sbitset1(uint64_t word, int64_t bit) { return word | uint64_t{1} << (bit & 63); }
