// From the pdf to the coding table, on the scalar unit. Every core derives its own.
#pragma once

#include "hans_checksum.h"

namespace hans_op {

struct Pdf {
  __aicore__ explicit Pdf(const Words& from) {
    ReadSlots(counts, from, kSymbols);
    checksum = ChecksumOfSlots(counts, kSymbols);
    for (uint32_t& count : counts) {
      if (count > INT32_MAX) count = 0;  // it is negative
      total += count;
    }
  }

  uint32_t counts[kSymbols] = {};
  int64_t total = 0;
  Checksum checksum;
};

class Table {
 public:
  // The mode becomes kRaw if no symbol is common enough.
  __aicore__ Table(const Pdf& pdf, uint32_t mode) : pdf_(&pdf), coding_(CodingOf(mode)) {
    if (mode == kRaw) return;
    FindCandidates(mode);
    while (escape_ > coding_.most_entries) DropRarest();
    if (escape_ == 0) return;
    mode_ = mode;
    escape_weight_ = pdf.total;
    for (int32_t entry = 0; entry < escape_; ++entry) escape_weight_ -= Weight(entry);
    Apportion();
  }

  // The encoder's choice.
  __aicore__ static Table Best(const Pdf& pdf, int64_t element_bytes) {
    const Table wide(pdf, kWide);
    const int64_t limit = wide.Cost() + element_bytes * kOneBit / 64;
    if (8 * kOneBit <= limit) return {pdf, kRaw};
    const Table narrow(pdf, kNarrow);
    return narrow.Cost() <= limit ? narrow : wide;
  }

  __aicore__ uint32_t mode() const { return mode_; }
  __aicore__ const Coding& coding() const { return coding_; }
  // The last entry, which has no symbol.
  __aicore__ int32_t escape() const { return escape_; }
  __aicore__ uint32_t symbol(int32_t entry) const { return symbols_[entry]; }
  __aicore__ uint32_t frequency(int32_t entry) const { return frequencies_[entry]; }

  __aicore__ uint32_t EscapeStart() const {
    return (1U << coding_.probability_bits) - frequency(escape_);
  }

  __aicore__ uint32_t PaddingSymbol() const {
    int32_t best = 0;
    for (int32_t entry = 1; entry < escape_; ++entry) {
      if (frequency(entry) > frequency(best)) best = entry;
    }
    return symbol(best);
  }

 private:
  static constexpr int64_t kOneBit = 1 << 16;
  static constexpr int32_t kZeroKeys = 2;
  static constexpr int32_t kWindowKeys = 15;

  __aicore__ int64_t Weight(int32_t entry) const {
    return entry == escape_ ? escape_weight_ : pdf_->counts[symbols_[entry]];
  }

  __aicore__ int32_t BestWindow() const {
    int32_t best = kZeroKeys;
    int64_t best_sum = 0;
    for (int32_t first = kZeroKeys; first + kWindowKeys <= kSymbols; ++first) {
      int64_t sum = 0;
      for (int32_t key = first; key < first + kWindowKeys; ++key)
        sum += pdf_->counts[(key >> 1 | key << 7) & 0xFF];
      if (sum <= best_sum) continue;
      best = first;
      best_sum = sum;
    }
    return best;
  }

  __aicore__ void FindCandidates(uint32_t mode) {
    const int32_t window = BestWindow();
    for (int32_t each = 0; each < kSymbols; ++each) {
      const int64_t count = pdf_->counts[each];
      const int32_t key = (each << 1 | each >> 7) & 0xFF;
      const bool in_reach =
          mode == kWide || key < kZeroKeys || (key >= window && key < window + kWindowKeys);
      if (in_reach && count > 0 && count * coding_.rarity >= pdf_->total)
        symbols_[escape_++] = static_cast<uint8_t>(each);
    }
  }

  __aicore__ void DropRarest() {
    int32_t rarest = 0;
    for (int32_t entry = 1; entry < escape_; ++entry) {
      if (Weight(entry) < Weight(rarest)) rarest = entry;
    }
    for (--escape_; rarest < escape_; ++rarest) symbols_[rarest] = symbols_[rarest + 1];
  }

  __aicore__ void Apportion() {
    const int64_t slots = int64_t{1} << coding_.probability_bits;
    int64_t sum = 0;
    for (int32_t entry = 0; entry <= escape_; ++entry) {
      frequencies_[entry] = max(1, (Weight(entry) * slots + pdf_->total / 2) / pdf_->total);
      sum += frequencies_[entry];
    }
    for (const int64_t step = sum < slots ? 1 : -1; sum != slots; sum += step)
      frequencies_[EntryToChange(step)] += step;
  }

  // The one that gains most from a slot more, or loses least from one fewer.
  __aicore__ int32_t EntryToChange(int64_t step) const {
    int32_t best = 0;
    while (frequencies_[best] + step == 0) ++best;
    for (int32_t entry = best + 1; entry <= escape_; ++entry) {
      if (frequencies_[entry] + step != 0 &&
          step * Weight(entry) * (2 * frequencies_[best] + step) >
              step * Weight(best) * (2 * frequencies_[entry] + step))
        best = entry;
    }
    return best;
  }

  // This and the cost count in units of 1 / kOneBit.
  __aicore__ static int64_t Log2(uint32_t value) {
    int64_t result = 0;
    while (value >> (result + 1) != 0) ++result;
    uint64_t mantissa = uint64_t{value} << (31 - result);
    for (int64_t unit = 1; unit < kOneBit; unit *= 2) {
      mantissa = mantissa * mantissa >> 31;
      const uint64_t carry = mantissa >> 32;
      mantissa >>= carry;
      result = 2 * result + static_cast<int64_t>(carry);
    }
    return result;
  }

  __aicore__ int64_t Cost() const {
    if (mode_ == kRaw) return 8 * kOneBit;
    int64_t bits = escape_weight_ * 8 * kOneBit;
    for (int32_t entry = 0; entry <= escape_; ++entry)
      bits += Weight(entry) * (coding_.probability_bits * kOneBit - Log2(frequency(entry)));
    return bits / pdf_->total;
  }

  const Pdf* pdf_;
  Coding coding_;
  uint32_t mode_ = kRaw;
  int32_t escape_ = 0;
  int64_t escape_weight_ = 0;
  uint8_t symbols_[kSymbols] = {};
  uint16_t frequencies_[kSymbols] = {};
};

}  // namespace hans_op
