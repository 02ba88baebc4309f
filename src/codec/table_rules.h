// The numbers behind a table, for the CPU's code and the GPU's.
#pragma once

#include <cstddef>

#include "codec/table.h"

namespace foothill::codec {

struct ModeRules {
  int probability_bits;
  size_t most_entries;
  int64_t rarest;  // a symbol rarer than one in this many is cheaper as an escape
};

constexpr ModeRules RulesOf(Mode mode) {
  return mode == Mode::kNarrow ? ModeRules{kNarrowProbabilityBits, 15, 2048}
                               : ModeRules{kWideProbabilityBits, 255, 16384};
}

inline constexpr int kFractionBits = 16;
inline constexpr int64_t kOneBit = int64_t{1} << kFractionBits;

// Each squaring of the mantissa yields one more bit of the logarithm.
constexpr int64_t FixedLog2(uint32_t value) {
  int whole = 0;
  while (value >> whole > 1) ++whole;
  uint64_t mantissa = uint64_t{value} << (31 - whole);
  int64_t result = whole;
  for (int i = 0; i < kFractionBits; ++i) {
    mantissa = mantissa * mantissa >> 31;
    const uint64_t bit = mantissa >> 32;
    result = 2 * result + static_cast<int64_t>(bit);
    mantissa >>= bit;
  }
  return result;
}

// The fastest mode whose estimated bits are close to the best.
constexpr Mode ChooseMode(int64_t narrow_bits, int64_t wide_bits, int element_bytes) {
  const int64_t limit = wide_bits + element_bytes * kOneBit / 64;  // 0.2% of the original size
  return 8 * kOneBit <= limit ? Mode::kRaw : narrow_bits <= limit ? Mode::kNarrow : Mode::kWide;
}

}  // namespace foothill::codec
