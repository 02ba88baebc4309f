// Decodes a block's four streams, with all 128 lanes in step. It is safe on any bytes.
#pragma once

#include "hans_table.h"

namespace hans_op {

// Where a block lies. The part in `fixed` is whole blocks of the UB.
struct StoredBlock {
  // The offset is a multiple of kAlignment.
  __aicore__ void operator()(const LocalTensor<uint8_t>& to, int64_t offset, int64_t bytes) const {
    const int64_t front = max(0, min(bytes, fixed_bytes - offset));
    if (front > 0) Load(to, in_fixed[offset], front);
    if (front < bytes) Load(to[front], in_var[offset + front - fixed_bytes], bytes - front);
  }

  Global in_fixed, in_var;
  int64_t fixed_bytes = 0;
};

class StreamDecoder {
 public:
  __aicore__ StreamDecoder(Allocator& ub, const Table& table)
      : coding_(table.coding()),
        escape_start_(static_cast<int32_t>(table.EscapeStart())),
        counter_(ub, kRow),
        lookup_(ub.Alloc<int32_t>(int64_t{1} << coding_.probability_bits)),
        windows_(ub.Alloc<int32_t>(kStreams * kWindow)),
        lower_lanes_(ub.Alloc<int32_t>(kRow)),
        states_(ub.Alloc<int32_t>(kRow)),
        offsets_(ub.Alloc<int32_t>(kRow)),
        taken_(ub.Alloc<int32_t>(kRow)),
        spare_(ub.Alloc<int32_t>(kRow)),
        floats_(ub.Alloc<float>(kRow)),
        halves_(ub.Alloc<half>(kWindow)),
        bytes_(ub.Alloc<uint8_t>(kWindow)),
        escaped_(ub.Alloc<uint32_t>(kAlignment / 4)),
        starved_(ub.Alloc<uint32_t>(kAlignment / 4)) {
    if (table.mode() == kRaw) return;
    FillLookup(table);
    for (int64_t lane = 0; lane < kRow; ++lane)
      lower_lanes_.SetValue(lane, (1U << lane % kLanes) - 1);
    AscendC::Duplicate(windows_, 0, kStreams * kWindow);
  }

  // Reads the first states. False if one is out of range.
  __aicore__ bool Begin(const StoredBlock& block, const uint32_t* header) {
    block_ = block;
    block_bytes_ = header[kSizeSlot];
    int64_t at = kBlockHeaderBytes;
    for (int64_t stream = 0; stream < kStreams; ++stream) {
      cursors_[stream] = {at, at + header[kStreamSizeSlots + stream], -kWindow};
      at = cursors_[stream].end;
    }
    AscendC::Duplicate(As<int32_t>(starved_), -1, kStreams);
    Take(starved_, coding_.state_bytes);
    AscendC::DataCopy(states_, taken_, kRow);
    return !AnyIs(starved_, states_, CMPMODE::LT, LowestState());
  }

  // Writes whole rows.
  __aicore__ void Decode(const Words& symbols, int64_t count) {
    for (int64_t row = 0; row < count; row += kRow) Step(symbols[row]);
    ShiftDown(symbols, symbols, kSymbolBit, count);
  }

  __aicore__ bool HasEndedWell() const {
    for (const Cursor& cursor : cursors_) {
      if (cursor.at != cursor.end) return false;
    }
    return !AnyIs(starved_, states_, CMPMODE::NE, LowestState());
  }

 private:
  // A word for each slot: how far it is past its entry's start, the frequency, and the symbol.
  static constexpr int32_t kFieldBits = 12;
  static constexpr int32_t kSymbolBit = 2 * kFieldBits;

  // So many bytes of each stream are in the UB, a word for each, as Gather takes no less than two.
  static constexpr int64_t kWindow = 1024;

  // Offsets in the block.
  struct Cursor {
    int64_t at, end, window;
  };

  __aicore__ int32_t LowestState() const { return 1 << coding_.lowest_state_bits; }

  __aicore__ void FillLookup(const Table& table) const {
    int64_t slot = 0;
    for (int32_t entry = 0; entry <= table.escape(); ++entry) {
      const uint32_t frequency = table.frequency(entry);
      for (uint32_t past = 0; past < frequency; ++past)
        lookup_.SetValue(slot++,
                         past | frequency << kFieldBits | table.symbol(entry) << kSymbolBit);
    }
  }

  // Leaves a bit for each lane, so a word for each stream. The bound is exact as a float.
  __aicore__ bool AnyIs(const LocalTensor<uint32_t>& bits, const Words& values, CMPMODE mode,
                        int32_t bound) const {
    AscendC::Cast(floats_, values, RoundMode::CAST_RINT, kRow);
    AscendC::CompareScalar(As<uint8_t>(bits), floats_, static_cast<float>(bound), mode, kRow);
    return (As<uint64_t>(bits).GetValue(0) | As<uint64_t>(bits).GetValue(1)) != 0;
  }

  // Leaves each symbol in its word's top byte.
  __aicore__ void Step(const Words& entries) {
    const int32_t bits = coding_.probability_bits;
    ShiftUp(offsets_, states_, 32 - bits, kRow);
    ShiftDown(offsets_, offsets_, 30 - bits, kRow);
    AscendC::Gather(entries, lookup_, As<uint32_t>(offsets_), 0, kRow);
    const bool any_escape = AnyIs(escaped_, offsets_, CMPMODE::GE, 4 * escape_start_);
    ShiftDown(states_, states_, bits, kRow);
    Field(spare_, entries, kFieldBits, kFieldBits, kRow);
    AscendC::Mul(states_, states_, spare_, kRow);
    Field(spare_, entries, 0, kFieldBits, kRow);
    AscendC::Add(states_, states_, spare_, kRow);
    if (AnyIs(starved_, states_, CMPMODE::LT, LowestState())) {
      Take(starved_, coding_.refill_bytes);
      ShiftUp(spare_, states_, 8 * coding_.refill_bytes, kRow);
      Or(spare_, spare_, taken_, kRow);
      Choose(states_, starved_, spare_, states_, kRow);
    }
    if (any_escape) {
      Take(escaped_, 1);
      ShiftUp(taken_, taken_, kSymbolBit, kRow);
      Choose(entries, escaped_, taken_, entries, kRow);
    }
  }

  // Each lane whose bit is set reads a number of `width` bytes into taken_. Its place in the stream
  // follows from how many lower lanes read too.
  __aicore__ void Take(const LocalTensor<uint32_t>& readers, int32_t width) {
    uint32_t masks[kStreams];
    for (int64_t stream = 0; stream < kStreams; ++stream) {
      masks[stream] = readers.GetValue(stream);
      AscendC::Duplicate(offsets_[stream * kLanes], static_cast<int32_t>(masks[stream]), kLanes);
    }
    And(offsets_, offsets_, lower_lanes_, kRow);
    counter_.Count(offsets_);
    AscendC::Muls(offsets_, offsets_, 4 * width, kRow);
    for (int64_t stream = 0; stream < kStreams; ++stream) {
      Cursor& cursor = cursors_[stream];
      if (cursor.at + kLanes * width > cursor.window + kWindow) Slide(stream);
      const Words own = offsets_[stream * kLanes];
      AscendC::Adds(own, own, 4 * (stream * kWindow + cursor.at - cursor.window), kLanes);
      cursor.at += width * __builtin_popcount(masks[stream]);
    }
    AscendC::Gather(taken_, windows_, As<uint32_t>(offsets_), 0, kRow);
    for (int32_t byte = 1; byte < width; ++byte) {
      AscendC::Gather(spare_, windows_, As<uint32_t>(offsets_), 4 * byte, kRow);
      ShiftUp(spare_, spare_, 8 * byte, kRow);
      Or(taken_, taken_, spare_, kRow);
    }
  }

  // Past the block's end the window keeps old bytes. A stream that reads them does not end well.
  __aicore__ void Slide(int64_t stream) {
    Cursor& cursor = cursors_[stream];
    cursor.window = cursor.at / kAlignment * kAlignment;
    const int64_t count = min(kWindow, block_bytes_ - cursor.window);
    if (count <= 0) return;
    block_(bytes_, cursor.window, count);
    WidenBytes(windows_[stream * kWindow], bytes_, halves_, count);
  }

  Coding coding_;
  int32_t escape_start_;
  StoredBlock block_;
  int64_t block_bytes_ = 0;
  Cursor cursors_[kStreams] = {};
  BitCounter counter_;
  Words lookup_, windows_, lower_lanes_, states_, offsets_, taken_, spare_;
  LocalTensor<float> floats_;
  LocalTensor<half> halves_;
  LocalTensor<uint8_t> bytes_;
  LocalTensor<uint32_t> escaped_, starved_;
};

}  // namespace hans_op
