// Puts a tile of elements together, from symbols and mantissa.
#pragma once

#include "hans_vector.h"

namespace hans_op {

class Merger {
 public:
  __aicore__ Merger(Allocator& ub, const Global& mantissa, const Global& out, int64_t element_bytes)
      : mantissa_(mantissa),
        out_(out),
        element_bytes_(element_bytes),
        copies_(ub.Alloc<uint8_t>(4 * kCopyBytes)),
        offsets_(ub.Alloc<int32_t>(kTile)),
        elements_(ub.Alloc<int32_t>(kTile)) {
    if (element_bytes == 2) return;
    AscendC::CreateVecIndex(offsets_, 0, kTile);
    Field(elements_, offsets_, 0, 2, kTile);
    AscendC::Muls(elements_, elements_, kCopyBytes, kTile);
    ShiftDown(offsets_, offsets_, 2, kTile);
    AscendC::Muls(offsets_, offsets_, 12, kTile);
    AscendC::Add(offsets_, offsets_, elements_, kTile);
  }

  // Overwrites the symbols.
  __aicore__ void Put(const Words& symbols, int64_t first, int64_t count) const {
    element_bytes_ == 2 ? MergeShorts(symbols, first, count) : MergeWords(symbols, first, count);
    Store(out_[first * element_bytes_], elements_, count * element_bytes_);
  }

 private:
  static constexpr int64_t kCopyBytes = 3 * kTile;

  __aicore__ void MergeShorts(const Words& symbols, int64_t first, int64_t count) const {
    const auto elements = As<int16_t>(elements_);
    const auto high = elements[kTile];
    Load(copies_, mantissa_[first], count);
    WidenBytes(elements, copies_, As<half>(copies_[kCopyBytes]), count);
    AscendC::Cast(high, symbols, RoundMode::CAST_NONE, count);
    ShiftUp(high, high, 8, count);
    AscendC::Or(elements, elements, high, count);
  }

  // Gather reads aligned words. In a copy that starts at element j, element 4k + j has one at 12k.
  __aicore__ void MergeWords(const Words& symbols, int64_t first, int64_t count) const {
    for (int64_t j = 0; j < 4; ++j)
      Load(copies_[j * kCopyBytes], mantissa_[3 * (first + j)], 3 * (count - j));
    AscendC::Gather(elements_, As<int32_t>(copies_), As<uint32_t>(offsets_), 0, count);
    Field(elements_, elements_, 0, 24, count);
    ShiftUp(symbols, symbols, 24, count);
    Or(elements_, elements_, symbols, count);
  }

  Global mantissa_, out_;
  int64_t element_bytes_;
  LocalTensor<uint8_t> copies_;
  Words offsets_, elements_;
};

}  // namespace hans_op
