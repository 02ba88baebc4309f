// Cast's arithmetic. Every value is taken apart exactly and rounded once.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "aicore/vector/float_lanes.h"
#include "aicore/vector/lanes.h"

namespace foothill::aicore {
namespace {

using isa::Rounding;
using isa::Type;

// The value is digits * 2^exponent.
struct Exact {
  enum class Class : uint8_t { kFinite, kInfinite, kNan };

  bool negative = false;
  uint64_t digits = 0;
  int exponent = 0;
  Class kind = Class::kFinite;
};

struct FloatFormat {
  explicit FloatFormat(isa::Element element)
      : bits(8 * element.bytes),
        fraction_bits(element.type == Type::kFloat  ? 23
                      : element.type == Type::kHalf ? 10
                                                    : 7) {}

  uint64_t Sign() const { return uint64_t{1} << (bits - 1); }
  uint64_t One() const { return uint64_t{1} << fraction_bits; }
  uint64_t Infinity() const { return Sign() - One(); }
  int LeastExponent() const {
    return 2 - (1 << (bits - fraction_bits - 2)) - fraction_bits;
  }  // of a subnormal's digits

  int bits;
  int fraction_bits;
};

Exact Decode(uint64_t bits, isa::Element element) {
  if (IsInteger(element)) {
    const int spare = 64 - 8 * element.bytes;
    const int64_t value = static_cast<int64_t>(bits << spare) >> spare;
    if (IsSigned(element) && value < 0) return {/*negative=*/true, -static_cast<uint64_t>(value)};
    return {/*negative=*/false, bits};
  }
  const FloatFormat format(element);
  const bool negative = (bits & format.Sign()) != 0;
  const uint64_t magnitude = bits & (format.Sign() - 1);
  if (magnitude >= format.Infinity()) {
    return {negative, 0, 0,
            magnitude == format.Infinity() ? Exact::Class::kInfinite : Exact::Class::kNan};
  }
  const int steps = std::max(static_cast<int>(magnitude >> format.fraction_bits) - 1, 0);
  return {negative, magnitude - static_cast<uint64_t>(steps) * format.One(),
          format.LeastExponent() + steps};
}

// Returns the magnitude as a whole multiple of 2^exponent. That exponent must be more than the
// value's own.
uint64_t RoundedDigits(const Exact& value, int exponent, Rounding rounding) {
  // Only floats get as far as 63, and all their digits are then below the half.
  const int shift = std::min(exponent - value.exponent, 63);
  const uint64_t kept = value.digits >> shift;
  const uint64_t rest = value.digits - (kept << shift);
  const uint64_t half = uint64_t{1} << (shift - 1);
  bool up = false;
  switch (rounding) {
    case Rounding::kFloor:
      up = rest != 0 && value.negative;
      break;
    case Rounding::kCeil:
      up = rest != 0 && !value.negative;
      break;
    case Rounding::kRound:
      up = rest >= half;
      break;
    case Rounding::kTrunc:
      break;
    case Rounding::kOdd:
      up = rest != 0 && kept % 2 == 0;
      break;
    default:
      up = rest > half || (rest == half && kept % 2 != 0);
  }
  return kept + (up ? 1 : 0);
}

Exact RoundedToWhole(const Exact& value, Rounding rounding) {
  return value.exponent >= 0 ? value : Exact{value.negative, RoundedDigits(value, 0, rounding)};
}

uint64_t EncodeFloat(const Exact& value, const FloatFormat& format, Rounding rounding) {
  const uint64_t sign = value.negative ? format.Sign() : 0;
  if (value.kind == Exact::Class::kNan) return sign | format.Infinity() | format.One() / 2;
  if (value.kind == Exact::Class::kInfinite) return sign | format.Infinity();
  if (value.digits == 0) return sign;
  const int top = value.exponent + static_cast<int>(std::bit_width(value.digits)) - 1;
  const int exponent = std::max(top - format.fraction_bits, format.LeastExponent());
  const uint64_t digits = exponent > value.exponent ? RoundedDigits(value, exponent, rounding)
                                                    : value.digits << (value.exponent - exponent);
  const uint64_t magnitude =
      static_cast<uint64_t>(exponent - format.LeastExponent()) * format.One() + digits;
  const bool towards_zero = rounding == Rounding::kTrunc || rounding == Rounding::kOdd ||
                            rounding == (value.negative ? Rounding::kCeil : Rounding::kFloor);
  return sign | std::min(magnitude, format.Infinity() - (towards_zero ? 1 : 0));
}

uint64_t EncodeInteger(const Exact& whole, isa::Element element) {
  const uint64_t greatest = ~uint64_t{0} >> (64 - 8 * element.bytes + (IsSigned(element) ? 1 : 0));
  const uint64_t limit = !whole.negative ? greatest : IsSigned(element) ? greatest + 1 : 0;
  const bool is_huge = whole.kind == Exact::Class::kInfinite ||
                       static_cast<int>(std::bit_width(whole.digits)) + whole.exponent > 64;
  const uint64_t magnitude = is_huge ? limit : std::min(whole.digits << whole.exponent, limit);
  return whole.negative ? -magnitude : magnitude;
}

uint64_t ConvertOne(Rounding rounding, isa::Element to, isa::Element from, uint64_t bits) {
  const Exact value = Decode(bits, from);
  if (IsInteger(to)) return EncodeInteger(RoundedToWhole(value, rounding), to);
  return EncodeFloat(to.type == from.type ? RoundedToWhole(value, rounding) : value,
                     FloatFormat(to), rounding);
}

// Converts the common pairs of types, and returns false for any other pair.
bool ConvertWithSimd(Rounding rounding, isa::Element to, uint8_t* out, Input in, int64_t count) {
  const Type from = in.element.type;
  const bool nearest = rounding == Rounding::kNone || rounding == Rounding::kRint;
  if (to.type == Type::kFloat && IsFloat(in.element) && from != Type::kFloat)
    return WidenToFloats(from, in.data, out, count), true;
  if (to.type == Type::kFloat && from == Type::kInt32 && nearest)
    return Int32ToFloats(in.data, out, count), true;
  if (from != Type::kFloat) return false;
  if (IsFloat(to) && to.bytes == 2 && nearest)
    return NarrowFloats(to.type, in.data, out, count), true;
  if ((to.type != Type::kFloat && to.type != Type::kInt32) || rounding == Rounding::kRound ||
      rounding == Rounding::kOdd)
    return false;
  const isa::Op op = nearest                        ? isa::Op::kRint
                     : rounding == Rounding::kFloor ? isa::Op::kFloor
                     : rounding == Rounding::kCeil  ? isa::Op::kCeil
                                                    : isa::Op::kTrunc;
  MapFloats(op, out, in.data, in.data, count);
  if (to.type == Type::kInt32) FloatsToInt32(out, out, count);
  return true;
}

}  // namespace

void Convert(Rounding rounding, isa::Element result, uint8_t* out, Input in, int64_t count) {
  if (result.type == in.element.type && rounding == Rounding::kNone)
    return Compute(isa::Op::kCopy, result, out, in, {}, count);
  if (ConvertWithSimd(rounding, result, out, in, count)) return;
  for (int64_t i = 0; i < count; ++i) {
    uint64_t bits = 0;
    std::memcpy(&bits, in.data + i * in.element.bytes, static_cast<size_t>(in.element.bytes));
    bits = ConvertOne(rounding, result, in.element, bits);
    std::memcpy(out + i * result.bytes, &bits, static_cast<size_t>(result.bytes));
  }
}

}  // namespace foothill::aicore
