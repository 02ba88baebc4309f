// The stream's checksums: scalar for headers, and vector for a block's body.
#pragma once

#include "hans_vector.h"

namespace hans_op {

struct Checksum {
  uint32_t plain = 0;
  uint32_t weighted = 0;

  __aicore__ bool IsAt(const uint32_t* slots) const {
    return slots[0] == plain && slots[1] == weighted;
  }

  __aicore__ void WriteTo(uint32_t* slots) const {
    slots[0] = plain;
    slots[1] = weighted;
  }
};

__aicore__ inline Checksum ChecksumOfSlots(const uint32_t* slots, uint32_t count) {
  Checksum sum;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t high = slots[i] >> 16;
    const uint32_t both = (slots[i] & 0xFFFF) + high;
    sum.plain += both;
    sum.weighted += (2 * i + 1) * both + high;
  }
  return sum;
}

// Each lane sums two neighbouring 16-bit words of every chunk, modulo 2^32.
class BlockSummer {
 public:
  static constexpr int64_t kChunkBytes = 4096;

  __aicore__ explicit BlockSummer(Allocator ub)
      : chunk_(ub.Alloc<int32_t>(kWords)),
        high_(ub.Alloc<int32_t>(kWords)),
        weights_(ub.Alloc<int32_t>(kWords)),
        plain_(ub.Alloc<int32_t>(kWords)),
        weighted_(ub.Alloc<int32_t>(kWords)) {}

  // load(to, offset in the block, bytes) brings in a part of the body.
  template <class Loader>
  __aicore__ Checksum Sum(const uint32_t* header, int64_t number, const Loader& load) const {
    constexpr uint32_t kSummedSlots = kBlockSlots - kSizeSlot;
    AscendC::Duplicate(plain_, 0, kWords);
    AscendC::Duplicate(weighted_, 0, kWords);
    AscendC::ArithProgression(weights_, 2 * kSummedSlots + 1, 2, kWords);
    const int64_t size = header[kSizeSlot];
    for (int64_t at = kBlockHeaderBytes; at < size; at += kChunkBytes) {
      const int64_t bytes = min(kChunkBytes, size - at);
      load(As<uint8_t>(chunk_), at, bytes);
      Accumulate(bytes / 4);
    }
    Checksum sum = ChecksumOfSlots(header + kSizeSlot, kSummedSlots);
    sum.plain += Total(plain_) + static_cast<uint32_t>(number);
    sum.weighted += Total(weighted_);
    return sum;
  }

 private:
  static constexpr int64_t kWords = kChunkBytes / 4;

  __aicore__ void Accumulate(int64_t count) const {
    ShiftDown(high_, chunk_, 16, count);
    Field(chunk_, chunk_, 0, 16, count);
    AscendC::Add(chunk_, chunk_, high_, count);
    AscendC::Add(plain_, plain_, chunk_, count);
    AscendC::Mul(chunk_, chunk_, weights_, count);
    AscendC::Add(weighted_, weighted_, chunk_, count);
    AscendC::Add(weighted_, weighted_, high_, count);
    AscendC::Adds(weights_, weights_, 2 * kWords, count);
  }

  // The reductions take only floats, which would round.
  __aicore__ static uint32_t Total(const Words& lanes) {
    constexpr int64_t kFewest = kAlignment / 4;
    for (int64_t count = kWords / 2; count >= kFewest; count /= 2)
      AscendC::Add(lanes, lanes, lanes[count], count);
    uint32_t total = 0;
    for (int64_t i = 0; i < kFewest; ++i) total += static_cast<uint32_t>(lanes.GetValue(i));
    return total;
  }

  Words chunk_, high_, weights_, plain_, weighted_;
};

}  // namespace hans_op
