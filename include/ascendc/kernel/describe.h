// These helpers describe C++ types and arguments to the library.
#pragma once

#include <type_traits>

#include "ascendc/kernel/half.h"
#include "ascendc/kernel/int4.h"
#include "ascendc/kernel/isa.h"

namespace foothill::isa {

template <class T>
struct Identity {
  using type = T;
};

// This is T, in a place that T is not deduced from. So a scalar converts to its tensor's type.
template <class T>
using Same = typename Identity<T>::type;

template <class... T>
inline constexpr bool kNever = false;

template <class T>
constexpr Type TypeOf() {
  if (std::is_same_v<T, float>) return Type::kFloat;
  if (std::is_same_v<T, double>) return Type::kDouble;
  if (std::is_same_v<T, half>) return Type::kHalf;
  if (std::is_same_v<T, bfloat16_t>) return Type::kBfloat16;
  if (std::is_same_v<T, int4b_t>) return Type::kInt4;
  if (!std::is_integral_v<T>) return Type::kOther;
  constexpr bool kSigned = std::is_signed_v<T>;
  if (sizeof(T) == 1) return kSigned ? Type::kInt8 : Type::kUint8;
  if (sizeof(T) == 2) return kSigned ? Type::kInt16 : Type::kUint16;
  if (sizeof(T) == 4) return kSigned ? Type::kInt32 : Type::kUint32;
  return kSigned ? Type::kInt64 : Type::kUint64;
}

template <class T>
inline constexpr Element kElement = {TypeOf<std::remove_cv_t<T>>(), sizeof(T)};

// The number of elements in sizeof(T) bytes.
template <class T>
inline constexpr int kPacked = kElement<T>.type == Type::kInt4 ? 2 : 1;

template <class T>
uint64_t BitsOf(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a scalar operand has at most 64 bits");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
T FromBits(uint64_t bits) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

template <class T>
Operand ScalarOperand(const T& value) {
  return {Operand::Kind::kScalar,
          {/*address=*/0, /*buffer=*/0, kElement<T>},
          /*block_stride=*/0,
          /*repeat_stride=*/0,
          BitsOf(value)};
}

inline Lanes Count(int64_t count) { return {Lanes::Form::kCount, static_cast<uint64_t>(count)}; }

// NOLINTBEGIN(google-explicit-constructor): these two take whatever kernels pass

// A field of a parameter struct. It keeps the bits that the hardware's field has, with no complaint
// about narrowing in a brace list.
template <class Stored>
struct Field {
  template <class Number, std::enable_if_t<std::is_convertible_v<Number, Stored>, int> = 0>
  constexpr Field(Number number) : value(static_cast<Stored>(number)) {}

  Stored value;
};

// An instruction's mask argument: a number of leading lanes, or two words of bits.
class Mask {
 public:
  template <class Number, std::enable_if_t<std::is_convertible_v<Number, uint64_t>, int> = 0>
  Mask(Number leading) : lanes_{Lanes::Form::kLeading, static_cast<uint64_t>(leading)} {}
  Mask(const uint64_t* words) : lanes_{Lanes::Form::kBits, words[0], words[1]} {}

  Lanes Repeated(int64_t repeats, bool sets_mask = true) const {
    return {sets_mask ? lanes_.form : Lanes::Form::kRegister, lanes_.low, lanes_.high, repeats};
  }

 private:
  Lanes lanes_;
};

// NOLINTEND(google-explicit-constructor)

}  // namespace foothill::isa

namespace AscendC {
namespace isa = ::foothill::isa;  // NOLINT(misc-unused-alias-decls)
}
