// Codes a block's symbols into its four streams, last tile first, with all 128 lanes in step.
#pragma once

#include "hans_table.h"

namespace hans_op {

// A word for each symbol: its frequency, its start, and a sign that is set unless it is escaped.
constexpr int32_t kEntryFieldBits = 12;

__aicore__ inline void FillEncodeLookup(const Words& lookup, const Table& table) {
  const uint32_t escape = table.frequency(table.escape()) | table.EscapeStart() << kEntryFieldBits;
  AscendC::Duplicate(lookup, static_cast<int32_t>(escape), kSymbols);
  uint32_t start = 0;
  for (int32_t entry = 0; entry < table.escape(); start += table.frequency(entry++)) {
    lookup.SetValue(table.symbol(entry),
                    table.frequency(entry) | start << kEntryFieldBits | 1U << 31);
  }
}

class StreamEncoder {
 public:
  // Each stream grows down from the end of its `room` bytes of `streams`.
  __aicore__ StreamEncoder(Allocator ub, const Table& table, const Words& lookup,
                           const Global& streams, int64_t room)
      : coding_(table.coding()),
        padding_(static_cast<int32_t>(table.PaddingSymbol())),
        streams_(streams),
        room_(room),
        lookup_(lookup),
        states_(ub.Alloc<int32_t>(kTile + kRow)),
        escapes_(ub.Alloc<int32_t>(kTile)),
        frequencies_(ub.Alloc<int32_t>(kTile)),
        starts_(ub.Alloc<int32_t>(kTile)),
        spare_(ub.Alloc<int32_t>(kTile)),
        divisors_(ub.Alloc<float>(kTile)),
        offers_(ub.Alloc<int32_t>(kTile / 2)),
        halves_(ub.Alloc<half>(kTile)),
        bytes_(ub.Alloc<uint8_t>(kTile)),
        bits_(ub.Alloc<uint32_t>(kTile / 32)),
        reduced_(ub.Alloc<int32_t>(kRow)),
        quotients_(ub.Alloc<int32_t>(kRow)),
        floats_(ub.Alloc<float>(kRow)) {}

  // False, as soon as that is known, unless the streams are shorter than the symbols.
  __aicore__ bool Encode(const Global& symbols, int64_t count) {
    AscendC::Duplicate(states_, 1 << coding_.lowest_state_bits, kRow);
    for (int64_t at = (count - 1) / kTile * kTile; at >= 0; at -= kTile) {
      const int64_t lanes = LookUp(symbols[at], min(kTile, count - at));
      AscendC::DataCopy(states_[lanes], states_, kRow);
      for (int64_t row = lanes - kRow; row >= 0; row -= kRow) Step(row);
      OfferRefills(lanes);
      for (int64_t stream = 0; stream < kStreams; ++stream) Emit(stream, lanes / kRow);
      if (total_ + kRow * coding_.state_bytes >= count) return false;
    }
    EmitStates();
    return true;
  }

  __aicore__ int64_t size(int64_t stream) const { return sizes_[stream]; }
  __aicore__ Global Front(int64_t stream) const {
    return streams_[(stream + 1) * room_ - sizes_[stream]];
  }

 private:
  // A lane offers its stream up to two bytes, one in each half of a word. A negative half is none.
  static constexpr int32_t kNoSecondByte = -(1 << 16);

  // A state sheds a refill if its bits from here up reach the frequency.
  __aicore__ int32_t OverflowBit() const {
    return coding_.lowest_state_bits + 8 * coding_.refill_bytes - coding_.probability_bits;
  }

  // Returns the count with its padding.
  __aicore__ int64_t LookUp(const Global& symbols, int64_t count) const {
    const int64_t lanes = RoundUp(count, kRow);
    Load(bytes_, symbols, count);
    WidenBytes(escapes_, bytes_, halves_, count);
    if (count < lanes) AscendC::Duplicate(escapes_[count], padding_, lanes - count);
    ShiftUp(starts_, escapes_, 2, lanes);
    AscendC::Gather(spare_, lookup_, As<uint32_t>(starts_), 0, lanes);
    Field(frequencies_, spare_, 0, kEntryFieldBits, lanes);
    Field(starts_, spare_, kEntryFieldBits, kEntryFieldBits, lanes);
    AscendC::Cast(divisors_, frequencies_, RoundMode::CAST_NONE, lanes);
    SignMask(spare_, spare_, lanes);
    AscendC::Adds(escapes_, escapes_, kNoSecondByte, lanes);
    Or(escapes_, escapes_, spare_, lanes);
    return lanes;
  }

  // From the states after the row to those before it. All are kept, as they hold the refills.
  __aicore__ void Step(int64_t row) const {
    const Words after = states_[row + kRow];
    const Words before = states_[row];
    ShiftDown(spare_, after, OverflowBit(), kRow);
    AscendC::Cast(floats_, spare_, RoundMode::CAST_NONE, kRow);
    AscendC::Compare(As<uint8_t>(bits_), floats_, divisors_[row], CMPMODE::GE, kRow);
    ShiftDown(spare_, after, 8 * coding_.refill_bytes, kRow);
    Choose(reduced_, bits_, spare_, after, kRow);

    // There is no integer division. A quotient is below 2^19, so in floats it is within 1/16, and
    // rounding gives it or one more. Then the remainder is negative.
    AscendC::Cast(floats_, reduced_, RoundMode::CAST_RINT, kRow);
    AscendC::Div(floats_, floats_, divisors_[row], kRow);
    AscendC::Cast(quotients_, floats_, RoundMode::CAST_RINT, kRow);
    AscendC::Mul(spare_, quotients_, frequencies_[row], kRow);
    AscendC::Sub(spare_, reduced_, spare_, kRow);
    SignMask(spare_, spare_, kRow);
    AscendC::Add(quotients_, quotients_, spare_, kRow);

    AscendC::Mul(spare_, quotients_, frequencies_[row], kRow);
    AscendC::Sub(reduced_, reduced_, spare_, kRow);
    ShiftUp(before, quotients_, coding_.probability_bits, kRow);
    AscendC::Add(before, before, reduced_, kRow);
    AscendC::Add(before, before, starts_[row], kRow);
  }

  // In the place of the states that they come from.
  __aicore__ void OfferRefills(int64_t lanes) const {
    const Words refills = states_[kRow];
    const Words& sheds_none = starts_;
    ShiftDown(sheds_none, refills, OverflowBit(), lanes);
    AscendC::Sub(sheds_none, sheds_none, frequencies_, lanes);
    SignMask(sheds_none, sheds_none, lanes);
    if (coding_.refill_bytes == 2) {
      Field(spare_, refills, 8, 8, lanes);
      ShiftUp(spare_, spare_, 16, lanes);
    } else {
      AscendC::Duplicate(spare_, kNoSecondByte, lanes);
    }
    Field(refills, refills, 0, 8, lanes);
    Or(refills, refills, spare_, lanes);
    Or(refills, refills, sheds_none, lanes);
  }

  // Lines up the offers as the decoder reads them, each group's refills and then its escapes, and
  // packs those that are bytes.
  __aicore__ void Emit(int64_t stream, int64_t rows) {
    constexpr int64_t kGroupBlocks = 4 * kLanes / kAlignment;
    const AscendC::DataCopyParams groups(rows, kGroupBlocks, (kStreams - 1) * kGroupBlocks,
                                         kGroupBlocks);
    AscendC::DataCopy(offers_, states_[kRow + stream * kLanes], groups);
    AscendC::DataCopy(offers_[kLanes], escapes_[stream * kLanes], groups);
    const int64_t count = rows * 4 * kLanes;
    AscendC::Cast(halves_, As<int16_t>(offers_), RoundMode::CAST_NONE, count);
    AscendC::CompareScalar(As<uint8_t>(bits_), halves_, static_cast<half>(0), CMPMODE::GE, count);
    uint64_t kept = 0;
    AscendC::GatherMask(As<half>(offers_), halves_, As<uint16_t>(bits_), true, count, {1, 1, 8, 8},
                        kept);
    if (kept == 0) return;
    AscendC::Cast(bytes_, As<half>(offers_), RoundMode::CAST_NONE, static_cast<int64_t>(kept));
    Prepend(stream, bytes_, static_cast<int64_t>(kept));
  }

  __aicore__ void EmitStates() {
    LocalTensor<uint8_t> stored = As<uint8_t>(states_);
    if (coding_.state_bytes == 2) {
      constexpr uint8_t kLowHalves = 1;
      uint64_t kept = 0;
      AscendC::GatherMask(As<uint16_t>(bytes_), As<uint16_t>(states_), kLowHalves, true, 2 * kRow,
                          {1, 1, 8, 8}, kept);
      stored = bytes_;
    }
    const int64_t each = kLanes * coding_.state_bytes;
    for (int64_t stream = 0; stream < kStreams; ++stream)
      Prepend(stream, stored[stream * each], each);
  }

  __aicore__ void Prepend(int64_t stream, const LocalTensor<uint8_t>& bytes, int64_t count) {
    sizes_[stream] += count;
    total_ += count;
    Store(Front(stream), bytes, count);
  }

  Coding coding_;
  int32_t padding_;
  Global streams_;
  int64_t room_;
  int64_t sizes_[kStreams] = {};
  int64_t total_ = 0;
  Words lookup_, states_, escapes_, frequencies_, starts_, spare_;
  LocalTensor<float> divisors_;
  Words offers_;
  LocalTensor<half> halves_;
  LocalTensor<uint8_t> bytes_;
  LocalTensor<uint32_t> bits_;
  Words reduced_, quotients_;
  LocalTensor<float> floats_;
};

}  // namespace hans_op
