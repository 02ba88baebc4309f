// The coding table that a histogram gives. Integer arithmetic only: the decoder must derive the
// very same table, on any machine. docs/hans-format.md has the rules.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace foothill::codec {

// How often each byte value occurs. Counts stay below 2^31.
using Histogram = std::array<int64_t, 256>;

enum class Mode : uint8_t { kRaw = 1, kConstant = 2, kNarrow = 3, kWide = 4 };

inline constexpr int kNarrowProbabilityBits = 8;
inline constexpr int kWideProbabilityBits = 12;

// A narrow table's symbols have keys within one window, or are +0 or -0, whose keys are 0 and 1.
inline constexpr int kWindowKeys = 15;
inline constexpr int kZeroKeys = 2;

// Moves the sign to the lowest bit, so that the common top bytes of floats become neighbours.
constexpr uint8_t KeyOf(uint8_t symbol) { return static_cast<uint8_t>(symbol << 1 | symbol >> 7); }
constexpr uint8_t SymbolOf(int key) { return static_cast<uint8_t>(key >> 1 | key << 7); }

struct Entry {
  uint8_t symbol = 0;
  uint16_t start = 0;
  uint16_t frequency = 0;
};

struct Table {
  Mode mode = Mode::kRaw;      // or narrow or wide; a raw table has no entries
  std::vector<Entry> entries;  // by rising symbol
  Entry escape;                // stands for every other symbol; its slots come last
};

// As many as a table of that mode can hold, of those that occur `least_count` times or more.
std::vector<uint8_t> CommonestSymbols(const Histogram& histogram, Mode mode, int64_t least_count);

// A table of the given mode, or a raw one if no symbol is common enough for an entry.
Table DeriveTable(const Histogram& histogram, Mode mode);

// The fastest table whose estimated size is close to the best.
Table ChooseTable(const Histogram& histogram, int element_bytes);

}  // namespace foothill::codec
