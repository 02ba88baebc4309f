#include "aicore/vector/integer_lanes.h"

#include <algorithm>
#include <type_traits>

#include "aicore/vector/lanes.h"
#include "base/bytes.h"

namespace foothill::aicore {
namespace {

using isa::Op;

template <class Body>
void WithType(isa::Element element, const Body& body) {
  const bool is_signed = IsSigned(element);
  if (element.bytes == 1) is_signed ? body(int8_t{}) : body(uint8_t{});
  if (element.bytes == 2) is_signed ? body(int16_t{}) : body(uint16_t{});
  if (element.bytes == 4) is_signed ? body(int32_t{}) : body(uint32_t{});
  if (element.bytes == 8) is_signed ? body(int64_t{}) : body(uint64_t{});
}

template <class T, class F>
void Map(uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count, const F& f) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep  // an output is an input exactly, or not at all
#endif
  for (size_t at = 0; at < static_cast<size_t>(count) * sizeof(T); at += sizeof(T)) {
    StoreAs(static_cast<T>(f(LoadAs<T>(a + at), LoadAs<T>(b + at), LoadAs<T>(out + at))), out + at);
  }
}

// This type is unsigned, and no narrower than int, so that nothing overflows.
template <class T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// Runs the operations whose bits do not depend on the sign, and returns false for any other.
template <class T>
bool MapUnsigned(Op op, uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count) {
  using W = Wrapping<T>;
  const auto map = [&](const auto& f) { return Map<T>(out, a, b, count, f), true; };
  switch (op) {
    case Op::kAdd:
    case Op::kAddRelu:
      return map([](W x, W y, W) { return x + y; });
    case Op::kSub:
    case Op::kSubRelu:
      return map([](W x, W y, W) { return x - y; });
    case Op::kMul:
      return map([](W x, W y, W) { return x * y; });
    case Op::kMulAddDst:
      return map([](W x, W y, W old) { return x * y + old; });
    case Op::kFusedMulAdd:
    case Op::kFusedMulAddRelu:
      return map([](W x, W y, W old) { return x * old + y; });
    case Op::kShiftLeft:
      return map([](W x, W y, W) { return y < 8 * sizeof(T) ? x << y : 0; });
    default:
      return false;
  }
}

// The power is taken by squaring. With a negative exponent, only the bases 1 and -1 give a whole
// number.
template <class T>
T IntegerPower(T base, T exponent) {
  if constexpr (std::is_signed_v<T>) {
    if (exponent < 0) return base != 1 && base != -1 ? 0 : exponent % 2 == 0 ? 1 : base;
  }
  Wrapping<T> power = 1;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): a negative base is meant to wrap
  for (auto square = static_cast<Wrapping<T>>(base); exponent > 0; exponent /= 2, square *= square)
    power *= exponent % 2 == 0 ? 1 : square;
  return static_cast<T>(power);
}

template <class T>
void MapOrdered(Op op, uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count) {
  using W = Wrapping<T>;
  const auto map = [&](const auto& f) { Map<T>(out, a, b, count, f); };
  const auto negated = [](T x) { return static_cast<T>(-static_cast<W>(x)); };
  switch (op) {
    case Op::kMax:
      return map([](T x, T y, T) { return std::max(x, y); });
    case Op::kMin:
      return map([](T x, T y, T) { return std::min(x, y); });
    case Op::kAbs:
      return map([&](T x, T, T) { return x > 0 ? x : negated(x); });
    case Op::kRelu:
      return map([](T x, T, T) { return std::max(x, T{0}); });
    case Op::kDiv:  // neither of the divisions that would trap
      return map([&](T x, T y, T) {
        return y == 0                                           ? T{0}
               : std::is_signed_v<T> && y == static_cast<T>(-1) ? negated(x)
                                                                : static_cast<T>(x / y);
      });
    case Op::kPower:
      return map([](T x, T y, T) { return IntegerPower(x, y); });
    case Op::kShiftRightRounding:
      return map([](T x, T y, T) {
        const W shift = std::min<W>(static_cast<W>(y), 8 * sizeof(T));
        return shift == 0 ? x : static_cast<T>((x >> (shift - 1) >> 1) + (x >> (shift - 1) & 1));
      });
    default:
      return map([](T x, T y, T) {
        const W shift = std::min<W>(static_cast<W>(y), 8 * sizeof(T));
        return x >> shift / 2 >> (shift - shift / 2);  // in two, as it may be the whole width
      });
  }
}

void MapBytes(Op op, uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count) {
  if (op == Op::kAnd) Map<uint8_t>(out, a, b, count, [](int x, int y, int) { return x & y; });
  if (op == Op::kOr) Map<uint8_t>(out, a, b, count, [](int x, int y, int) { return x | y; });
  if (op == Op::kXor) Map<uint8_t>(out, a, b, count, [](int x, int y, int) { return x ^ y; });
  if (op == Op::kNot) Map<uint8_t>(out, a, b, count, [](int x, int, int) { return ~x; });
}

}  // namespace

void MapIntegers(Op op, isa::Element element, uint8_t* out, const uint8_t* a, const uint8_t* b,
                 int64_t count) {
  if (IsBitwise(op)) return MapBytes(op, out, a, b, count * element.bytes);
  WithType(element, [&]<class T>(T /*type*/) {
    if (!MapUnsigned<std::make_unsigned_t<T>>(op, out, a, b, count))
      MapOrdered<T>(op, out, a, b, count);
    if (op == Op::kAddRelu || op == Op::kSubRelu || op == Op::kFusedMulAddRelu)
      MapOrdered<T>(Op::kRelu, out, out, out, count);
  });
}

void CompareIntegers(isa::Comparison comparison, isa::Element element, uint8_t* bits,
                     const uint8_t* a, const uint8_t* b, int64_t count) {
  constexpr int kLess = 1;
  constexpr int kEqual = 2;
  constexpr int kGreater = 4;
  // For each isa::Comparison, this has the outcomes for which it holds.
  constexpr int kHolds[] = {kLess,          kGreater,          kEqual,
                            kLess | kEqual, kGreater | kEqual, kLess | kGreater};
  const int holds = kHolds[static_cast<size_t>(comparison)];
  std::fill_n(bits, DivideUp<int64_t>(count, 8), 0);
  WithType(element, [&]<class T>(T /*type*/) {
    for (int64_t i = 0; i < count; ++i) {
      const T x = LoadAs<T>(a + i * element.bytes);
      const T y = LoadAs<T>(b + i * element.bytes);
      bits[i / 8] |= (holds >> ((x >= y ? 1 : 0) + (x > y ? 1 : 0)) & 1) << i % 8;
    }
  });
}

}  // namespace foothill::aicore
