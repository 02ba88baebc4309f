// A Table, laid out for the vector coders.
#pragma once

#include <array>
#include <cstdint>

#include "codec/table.h"

namespace foothill::codec {

// Fits one register, where a byte shuffle does the work of a gather.
struct alignas(16) Lookup16 : std::array<uint8_t, 16> {};

// Maps up to 15 symbols to their indices, and every other one to `escape`, the highest index.
struct NarrowAlphabet {
  NarrowAlphabet() = default;
  // The symbols' keys must be zero keys or lie in one window.
  explicit NarrowAlphabet(const std::vector<uint8_t>& symbols);

  Lookup16 index_in_window{};  // by min(key - window, 15)
  Lookup16 index_of_zero{};    // by min(key, 2)
  Lookup16 symbol{};           // by index
  uint8_t window = 0;
  uint8_t escape = 0;
};

struct NarrowLookups {
  explicit NarrowLookups(const Table& table);

  NarrowAlphabet alphabet;
  Lookup16 frequency{};
  Lookup16 start{};
  Lookup16 reciprocal_low{};  // of min(ceil(65536 / frequency), 65535)
  Lookup16 reciprocal_high{};
  // A binary search for a slot's index. Level l is looked up by the l bits found so far, and gives
  // the last slot whose next bit is 0, less 128 for a signed compare.
  std::array<Lookup16, 4> boundary{};
};

struct WideEncodeLookup {
  explicit WideEncodeLookup(const Table& table);

  // The sign bit marks an escape; frequency << 16 | start.
  std::array<uint32_t, 256> by_symbol{};
};

struct WideDecodeLookup {
  explicit WideDecodeLookup(const Table& table);

  // frequency << 20 | (slot - start) << 8 | symbol.
  std::array<uint32_t, 1 << kWideProbabilityBits> by_slot{};
  uint8_t escape_symbol = 0;  // one that has no entry
};

}  // namespace foothill::codec
