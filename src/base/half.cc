#include "base/half.h"

#include <bit>

namespace foothill {
namespace {

constexpr uint32_t kFloatInfinity = 0x7F800000;
constexpr uint32_t kBiasDifference = uint32_t{127 - 15} << 23;

uint32_t ShiftRightToEven(uint32_t value, uint32_t shift) {
  return (value + (1U << (shift - 1)) - 1 + (value >> shift & 1)) >> shift;
}

uint32_t HalfMagnitude(uint32_t magnitude) {
  if (magnitude > kFloatInfinity) return 0x7E00 | (magnitude >> 13 & 0x3FF);
  const uint32_t exponent = magnitude >> 23;
  if (exponent >= 127 + 16) return 0x7C00;
  if (exponent >= 127 - 14) return ShiftRightToEven(magnitude - kBiasDifference, 13);
  if (exponent < 127 - 25) return 0;
  return ShiftRightToEven((magnitude & 0x7FFFFF) | 0x800000, 126 - exponent);
}

}  // namespace

float HalfToFloat(uint16_t bits) {
  const uint32_t magnitude = bits & 0x7FFFU;
  uint32_t wide = (magnitude << 13) + kBiasDifference;
  if (magnitude >= 0x7C00) wide |= kFloatInfinity;
  if (magnitude < 0x400) wide = std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  return std::bit_cast<float>((wide & 0x7FFFFFFF) | (bits & 0x8000U) << 16);
}

uint16_t FloatToHalf(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return static_cast<uint16_t>((bits >> 16 & 0x8000) | HalfMagnitude(bits & 0x7FFFFFFF));
}

float Bfloat16ToFloat(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

uint16_t FloatToBfloat16(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  if ((bits & 0x7FFFFFFF) > kFloatInfinity) return static_cast<uint16_t>(bits >> 16 | 0x40);
  return static_cast<uint16_t>(ShiftRightToEven(bits, 16));
}

}  // namespace foothill
