// Takes a tile of elements apart, into symbols and mantissa.
#pragma once

#include "hans_vector.h"

namespace hans_op {

class Splitter {
 public:
  __aicore__ Splitter(Allocator& ub, const Global& input, int64_t element_bytes)
      : input_(input),
        element_bytes_(element_bytes),
        elements_(ub.Alloc<int32_t>(kTile)),
        symbols_(ub.Alloc<int16_t>(kTile)),
        spread_(ub.Alloc<half>(4 * kTile)),
        packed_(ub.Alloc<half>(3 * kTile)),
        pattern_(ub.Alloc<uint16_t>(kAlignment / 2)) {}

  // Loads the tile, and gives its symbols.
  __aicore__ LocalTensor<int16_t> Take(int64_t first, int64_t count) const {
    Load(elements_, input_[first * element_bytes_], count * element_bytes_);
    if (element_bytes_ == 2) {
      ShiftDown(symbols_, As<int16_t>(elements_), 8, count);
    } else {
      ShiftDown(As<int32_t>(spread_), elements_, 24, count);
      AscendC::Cast(symbols_, As<int32_t>(spread_), RoundMode::CAST_NONE, count);
    }
    return symbols_;
  }

  // Of the tile that was last taken.
  __aicore__ void StoreMantissa(const Global& mantissa, int64_t first, int64_t count) const {
    const auto bytes = As<uint8_t>(elements_);
    if (element_bytes_ == 2) {
      Field(As<int16_t>(spread_), As<int16_t>(elements_), 0, 8, count);
      AscendC::Cast(packed_, As<int16_t>(spread_), RoundMode::CAST_NONE, count);
    } else {
      constexpr uint16_t kThreeOfFour = 0x7777;
      constexpr int64_t kHalvesPerRepeat = 128;
      AscendC::Cast(spread_, bytes, RoundMode::CAST_NONE, 4 * count);
      AscendC::Duplicate(pattern_, kThreeOfFour, kAlignment / 2);
      uint64_t kept = 0;
      AscendC::GatherMask(packed_, spread_, pattern_, false, 0,
                          {1, 4 * count / kHalvesPerRepeat, 8, 0}, kept);
    }
    const int64_t each = element_bytes_ - 1;
    AscendC::Cast(bytes, packed_, RoundMode::CAST_NONE, count * each);
    Store(mantissa[first * each], bytes, count * each);
  }

 private:
  Global input_;
  int64_t element_bytes_;
  Words elements_;
  LocalTensor<int16_t> symbols_;
  LocalTensor<half> spread_, packed_;
  LocalTensor<uint16_t> pattern_;
};

}  // namespace hans_op
