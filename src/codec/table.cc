#include "codec/table.h"

#include <algorithm>
#include <numeric>

#include "base/bytes.h"
#include "codec/table_rules.h"

namespace foothill::codec {
namespace {

int64_t Total(const Histogram& histogram) {
  return std::accumulate(histogram.begin(), histogram.end(), int64_t{0});
}

// The first key of the window that covers most of the histogram.
int BestWindow(const Histogram& histogram) {
  int best = kZeroKeys;
  int64_t best_sum = 0;
  int64_t sum = 0;
  for (int key = kZeroKeys; key < 256; ++key) {
    sum += histogram[SymbolOf(key)];
    const int first = key - kWindowKeys + 1;
    if (first < kZeroKeys) continue;
    if (sum > best_sum) {
      best = first;
      best_sum = sum;
    }
    sum -= histogram[SymbolOf(first)];
  }
  return best;
}

// Shares out `slots`, at least one each. Rounding's surplus or deficit is settled one slot at a
// time by Sainte-Lague's quotients, which track the change in coded size closely.
std::vector<int64_t> Apportion(const std::vector<int64_t>& weights, int64_t total, int64_t slots) {
  std::vector<int64_t> shares(weights.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    shares[i] = std::max<int64_t>(1, (weights[i] * slots + total / 2) / total);
  }
  int64_t sum = std::accumulate(shares.begin(), shares.end(), int64_t{0});
  while (sum != slots) {
    const int64_t step = sum < slots ? 1 : -1;
    size_t pick = shares.size();
    for (size_t i = 0; i < shares.size(); ++i) {
      if (shares[i] + step == 0) continue;
      if (pick == shares.size() || step * weights[i] * (2 * shares[pick] + step) >
                                       step * weights[pick] * (2 * shares[i] + step)) {
        pick = i;
      }
    }
    shares[pick] += step;
    sum += step;
  }
  return shares;
}

// Per symbol, in units of 1 / kOneBit.
int64_t EstimatedBits(const Table& table, const Histogram& histogram) {
  if (table.mode == Mode::kRaw) return 8 * kOneBit;
  const auto cost = [&](const Entry& entry) {
    return RulesOf(table.mode).probability_bits * kOneBit - FixedLog2(entry.frequency);
  };
  const int64_t total = Total(histogram);
  int64_t escaped = total;
  int64_t bits = 0;
  for (const Entry& entry : table.entries) {
    bits += histogram[entry.symbol] * cost(entry);
    escaped -= histogram[entry.symbol];
  }
  return (bits + escaped * (cost(table.escape) + 8 * kOneBit)) / total;
}

}  // namespace

std::vector<uint8_t> CommonestSymbols(const Histogram& histogram, Mode mode, int64_t least_count) {
  const int window = BestWindow(histogram);
  std::vector<uint8_t> symbols;
  for (size_t symbol = 0; symbol < histogram.size(); ++symbol) {
    const int key = KeyOf(static_cast<uint8_t>(symbol));
    const bool reachable =
        mode == Mode::kWide || key < kZeroKeys || (key >= window && key < window + kWindowKeys);
    if (reachable && histogram[symbol] >= least_count) {
      symbols.push_back(static_cast<uint8_t>(symbol));
    }
  }
  while (symbols.size() > RulesOf(mode).most_entries) {
    symbols.erase(std::ranges::min_element(symbols, {}, [&](uint8_t s) { return histogram[s]; }));
  }
  return symbols;
}

Table DeriveTable(const Histogram& histogram, Mode mode) {
  if (mode != Mode::kNarrow && mode != Mode::kWide) return {};
  const int64_t total = Total(histogram);
  const int64_t least_count = std::max<int64_t>(1, DivideUp(total, RulesOf(mode).rarest));
  const std::vector<uint8_t> symbols = CommonestSymbols(histogram, mode, least_count);
  if (symbols.empty()) return {};

  std::vector<int64_t> weights(symbols.size() + 1, total);
  for (size_t i = 0; i < symbols.size(); ++i) {
    weights[i] = histogram[symbols[i]];
    weights.back() -= weights[i];
  }
  const std::vector<int64_t> shares =
      Apportion(weights, total, 1 << RulesOf(mode).probability_bits);

  Table table;
  table.mode = mode;
  uint16_t start = 0;
  for (size_t i = 0; i < symbols.size(); ++i) {
    table.entries.push_back({symbols[i], start, static_cast<uint16_t>(shares[i])});
    start += table.entries.back().frequency;
  }
  table.escape = {0, start, static_cast<uint16_t>(shares.back())};
  return table;
}

Table ChooseTable(const Histogram& histogram, int element_bytes) {
  Table narrow = DeriveTable(histogram, Mode::kNarrow);
  Table wide = DeriveTable(histogram, Mode::kWide);
  const Mode mode =
      ChooseMode(EstimatedBits(narrow, histogram), EstimatedBits(wide, histogram), element_bytes);
  if (mode == Mode::kRaw) return {};
  return mode == Mode::kNarrow ? narrow : wide;
}

}  // namespace foothill::codec
