#include "codec/lookups.h"

#include <algorithm>

#include "base/bytes.h"

namespace foothill::codec {
namespace {

std::vector<uint8_t> SymbolsOf(const Table& table) {
  std::vector<uint8_t> symbols;
  symbols.reserve(table.entries.size());
  for (const Entry& entry : table.entries) symbols.push_back(entry.symbol);
  return symbols;
}

}  // namespace

NarrowAlphabet::NarrowAlphabet(const std::vector<uint8_t>& symbols)
    : window(256 - kWindowKeys), escape(static_cast<uint8_t>(symbols.size())) {
  for (const uint8_t s : symbols) {
    if (KeyOf(s) >= kZeroKeys) window = std::min(window, KeyOf(s));
  }
  index_in_window.fill(escape);
  index_of_zero.fill(escape);
  for (uint8_t index = 0; index < escape; ++index) {
    symbol[index] = symbols[index];
    const size_t key = KeyOf(symbols[index]);
    (key < kZeroKeys ? index_of_zero[key] : index_in_window[key - window]) = index;
  }
}

NarrowLookups::NarrowLookups(const Table& table) : alphabet(SymbolsOf(table)) {
  Lookup16 last_slot;
  last_slot.fill(255);
  for (size_t index = 0; index <= alphabet.escape; ++index) {
    const Entry& entry = index == alphabet.escape ? table.escape : table.entries[index];
    const int reciprocal = std::min(DivideUp<int>(65536, entry.frequency), 65535);
    frequency[index] = static_cast<uint8_t>(entry.frequency);
    start[index] = static_cast<uint8_t>(entry.start);
    reciprocal_low[index] = static_cast<uint8_t>(reciprocal);
    reciprocal_high[index] = static_cast<uint8_t>(reciprocal >> 8);
    last_slot[index] = static_cast<uint8_t>(entry.start + entry.frequency - 1);
  }
  for (size_t level = 0; level < boundary.size(); ++level) {
    const size_t half = size_t{8} >> level;
    for (size_t prefix = 0; prefix < size_t{1} << level; ++prefix) {
      boundary[level][prefix] = last_slot[(2 * prefix + 1) * half - 1] ^ 0x80;
    }
  }
}

WideEncodeLookup::WideEncodeLookup(const Table& table) {
  const auto pack = [](const Entry& entry) {
    return uint32_t{entry.frequency} << 16 | entry.start;
  };
  by_symbol.fill(pack(table.escape) | 1U << 31);
  for (const Entry& entry : table.entries) by_symbol[entry.symbol] = pack(entry);
}

WideDecodeLookup::WideDecodeLookup(const Table& table) {
  const auto fill = [&](const Entry& entry, uint8_t symbol) {
    for (uint32_t i = 0; i < entry.frequency; ++i) {
      by_slot[entry.start + i] = uint32_t{entry.frequency} << 20 | i << 8 | symbol;
    }
  };
  for (const Entry& entry : table.entries) {
    fill(entry, entry.symbol);
    if (entry.symbol == escape_symbol) ++escape_symbol;
  }
  fill(table.escape, escape_symbol);
}

}  // namespace foothill::codec
