// Counts symbols with no scatter. A comparison for each value of either nibble gives 32 bitmaps of
// the tile, and a symbol's count is the number of bits that two of them share.
#pragma once

#include "hans_vector.h"

namespace hans_op {

class Statistic {
 public:
  __aicore__ Statistic(Allocator& ub, const Words& counts)
      : counts_(counts),
        counter_(ub, kMapsWords),
        nibbles_(ub.Alloc<int16_t>(kTile)),
        halves_(ub.Alloc<half>(kTile)),
        high_maps_(ub.Alloc<int32_t>(kMapsWords)),
        low_maps_(ub.Alloc<int32_t>(kMapsWords)),
        shared_(ub.Alloc<int32_t>(kMapsWords)),
        floats_(ub.Alloc<float>(kMapsWords)),
        half_sums_(ub.Alloc<float>(2 * kValues)),
        high_sums_(ub.Alloc<int32_t>(kValues)),
        sums_(ub.Alloc<int32_t>(kValues)) {
    AscendC::Duplicate(counts_, 0, kSymbols);
  }

  // Overwrites the rest of a short tile.
  __aicore__ void Add(const LocalTensor<int16_t>& symbols, int64_t count) const {
    if (count < kTile) AscendC::Duplicate(symbols[count], kSymbols, kTile - count);  // in no map
    ShiftDown(nibbles_, symbols, 4, kTile);
    MapNibbles(high_maps_);
    Field(nibbles_, symbols, 0, 4, kTile);
    MapNibbles(low_maps_);
    AscendC::DataCopy(shared_, high_maps_, kMapsWords);
    CountShared(high_sums_);
    for (int64_t high = 0; high < kValues; ++high) {
      if (high_sums_.GetValue(high) == 0) continue;
      for (int64_t low = 0; low < kValues; ++low) {
        And(shared_[low * kMapWords], low_maps_[low * kMapWords], high_maps_[high * kMapWords],
            kMapWords);
      }
      CountShared(sums_);
      AscendC::Add(counts_[high * kValues], counts_[high * kValues], sums_, kValues);
    }
  }

 private:
  static constexpr int64_t kValues = 16;
  static constexpr int64_t kMapWords = kTile / 32;
  static constexpr int64_t kMapsWords = kValues * kMapWords;

  __aicore__ void MapNibbles(const Words& maps) const {
    AscendC::Cast(halves_, nibbles_, RoundMode::CAST_NONE, kTile);
    for (int32_t value = 0; value < kValues; ++value) {
      AscendC::CompareScalar(As<uint8_t>(maps[value * kMapWords]), halves_,
                             static_cast<half>(value), CMPMODE::EQ, kTile);
    }
  }

  // A map is two repeats long.
  __aicore__ void CountShared(const Words& sums) const {
    counter_.Count(shared_);
    AscendC::Cast(floats_, shared_, RoundMode::CAST_NONE, kMapsWords);
    AscendC::WholeReduceSum(half_sums_, floats_, kMapWords / 2, 2 * kValues, 1, 1, 8);
    AscendC::PairReduceSum(floats_, half_sums_, 1, 2 * kValues, 1, 1, 8);
    AscendC::Cast(sums, floats_, RoundMode::CAST_RINT, kValues);
  }

  Words counts_;
  BitCounter counter_;
  LocalTensor<int16_t> nibbles_;
  LocalTensor<half> halves_;
  Words high_maps_, low_maps_, shared_;
  LocalTensor<float> floats_, half_sums_;
  Words high_sums_, sums_;
};

}  // namespace hans_op
