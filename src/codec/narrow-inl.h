// The narrow coder: rANS with 16-bit states and 8-bit probabilities, a byte in each lane.
#if defined(FOOTHILL_CODEC_NARROW_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_CODEC_NARROW_INL_H_
#undef FOOTHILL_CODEC_NARROW_INL_H_
#else
#define FOOTHILL_CODEC_NARROW_INL_H_
#endif

#include "codec/alphabet-inl.h"
#include "codec/escapes-inl.h"
#include "codec/shuffles.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {

// There is no byte multiply, so the even and the odd lanes are each widened to words for it.
inline constexpr hn::Repartition<uint16_t, decltype(d8)> d16;
using Words = hn::Vec<decltype(d16)>;

HWY_INLINE Words AsWords(Bytes v) { return hn::BitCast(d16, v); }
HWY_INLINE Bytes AsBytes(Words v) { return hn::BitCast(d8, v); }
HWY_INLINE Words Even(Bytes v) { return AsWords(v) & hn::Set(d16, 0x00FF); }
HWY_INLINE Words Odd(Bytes v) { return hn::ShiftRight<8>(AsWords(v)); }
HWY_INLINE Words OddTimes256(Bytes v) { return hn::AndNot(hn::Set(d16, 0x00FF), AsWords(v)); }
HWY_INLINE Words LowBytes(Words even, Words odd) {
  return AsWords(hn::OddEven(AsBytes(hn::ShiftLeft<8>(odd)), AsBytes(even)));
}
HWY_INLINE Words HighBytes(Words even, Words odd) {
  return AsWords(hn::OddEven(AsBytes(odd), AsBytes(hn::ShiftRight<8>(even))));
}

// Every lane's state, in [256, 65536), as two byte planes.
struct NarrowStates {
  static constexpr size_t kStreamBytes = 2 * kGroup;

  HWY_INLINE void Reset() {
    for (Bytes& v : low) v = hn::Zero(d8);
    for (Bytes& v : high) v = hn::Set(d8, 1);
  }

  // False if a state is out of range.
  FOOTHILL_STEP bool Load(size_t stream, const uint8_t* from) {
    for (size_t v = stream * kVectorsPerGroup; v < (stream + 1) * kVectorsPerGroup;
         ++v, from += 2 * kVector) {
      hn::LoadInterleaved2(d8, from, low[v], high[v]);
      if (!hn::AllFalse(d8, high[v] == hn::Zero(d8))) return false;
    }
    return true;
  }

  FOOTHILL_STEP void Store(size_t stream, uint8_t* to) const {
    for (size_t v = stream * kVectorsPerGroup; v < (stream + 1) * kVectorsPerGroup;
         ++v, to += 2 * kVector) {
      hn::StoreInterleaved2(low[v], high[v], d8, to);
    }
  }

  Row low;
  Row high;
};

class NarrowEncoder {
 public:
  using States = NarrowStates;

  explicit NarrowEncoder(const NarrowLookups& lookups)
      : index_of_(lookups.alphabet),
        escape_(hn::Set(d8, lookups.alphabet.escape)),
        frequency_(Broadcast(lookups.frequency)),
        start_(Broadcast(lookups.start)),
        reciprocal_low_(Broadcast(lookups.reciprocal_low)),
        reciprocal_high_(Broadcast(lookups.reciprocal_high)) {}

  // `tops` are the same symbols in memory.
  HWY_INLINE void Put(const Row& symbols, const uint8_t* tops, States& states, Cursors& out) const {
    Row indices;
    Bytes highest = hn::Zero(d8);
#pragma GCC unroll 8
    for (size_t v = 0; v < kVectorsPerRow; ++v) {
      indices[v] = index_of_(symbols[v]);
      highest = hn::Max(highest, indices[v]);
    }
    if (HWY_UNLIKELY(!hn::AllFalse(d8, highest == escape_)))
      PutEscapes(tops, LanesEqual(indices, escape_), out);
#pragma GCC unroll 8
    for (size_t i = 1; i <= kVectorsPerRow; ++i) {
      const size_t v = kVectorsPerRow - i;
      Advance(indices[v], states.low[v], states.high[v], out[v / kVectorsPerGroup]);
    }
  }

 private:
  // May write up to 8 bytes of no meaning below the new `out`.
  static HWY_INLINE void Spill(Bytes values, uint32_t lanes, uint8_t*& out) {
    const hn::FixedTag<uint8_t, 8> eight;
    HWY_ALIGN uint8_t bytes[kVector];
    hn::Store(values, d8, bytes);
#pragma GCC unroll 4
    for (size_t i = 1; i <= kVector / 8; ++i) {
      const size_t part = kVector / 8 - i;
      const uint32_t mask = lanes >> 8 * part & 0xFF;
      const auto order = hn::LoadU(eight, kShuffles<Direction::kPack, 8, 1>[mask].data());
      hn::StoreU(hn::TableLookupBytes(hn::Load(eight, bytes + 8 * part), order), eight, out - 8);
      out -= std::popcount(mask);
    }
  }

  FOOTHILL_STEP void Advance(Bytes index, Bytes& low, Bytes& high, uint8_t*& out) const {
    const Bytes frequency = hn::TableLookupBytes(frequency_, index);
    const auto full = hn::Min(high, frequency) == frequency;
    Spill(low, MaskBits(d8, full), out);
    const Words x_low = AsWords(hn::IfThenElse(full, high, low));
    const Words x_high = AsWords(hn::IfThenZeroElse(full, high));
    const Words r_low = AsWords(hn::TableLookupBytes(reciprocal_low_, index));
    const Words r_high = AsWords(hn::TableLookupBytes(reciprocal_high_, index));

    // (x + 1) times the reciprocal gives the quotient or one more; in that case the remainder is
    // negative, and its high byte is a ready mask for the correction.
    const Words one = hn::Set(d16, 1);
    const Words x_even = LowBytes(x_low, x_high);
    const Words x_odd = HighBytes(x_low, x_high);
    const Words q_even = hn::MulHigh(x_even + one, LowBytes(r_low, r_high));
    const Words q_odd = hn::MulHigh(x_odd + one, HighBytes(r_low, r_high));
    const Words rest_even = x_even - q_even * Even(frequency);
    const Words rest_odd = x_odd - q_odd * Odd(frequency);
    const Bytes over = AsBytes(HighBytes(rest_even, rest_odd));
    high = AsBytes(LowBytes(q_even, q_odd)) + over;
    low = AsBytes(LowBytes(rest_even, rest_odd)) + (over & frequency) +
          hn::TableLookupBytes(start_, index);
  }

  IndexMap index_of_;
  Bytes escape_;
  Bytes frequency_;
  Bytes start_;
  Bytes reciprocal_low_;
  Bytes reciprocal_high_;
};

class NarrowDecoder {
 public:
  using States = NarrowStates;

  explicit NarrowDecoder(const NarrowLookups& lookups)
      : boundary_{hn::Set(d8, lookups.boundary[0][0]), Broadcast(lookups.boundary[1]),
                  Broadcast(lookups.boundary[2]), Broadcast(lookups.boundary[3])},
        symbol_(Broadcast(lookups.alphabet.symbol)),
        escape_(hn::Set(d8, lookups.alphabet.escape)),
        frequency_(Broadcast(lookups.frequency)),
        start_(Broadcast(lookups.start)) {}

  // Looks at no more than kMaxGroupBytes bytes of each stream.
  HWY_INLINE Row Get(States& states, ReadCursors& in) const {
    Row indices;
    Bytes highest = hn::Zero(d8);
#pragma GCC unroll 8
    for (size_t v = 0; v < kVectorsPerRow; ++v) {
      indices[v] = IndexOfSlot(states.low[v]);
      highest = hn::Max(highest, indices[v]);
      Advance(indices[v], states.low[v], states.high[v], in[v / kVectorsPerGroup]);
    }
    Row symbols;
#pragma GCC unroll 8
    for (size_t v = 0; v < kVectorsPerRow; ++v)
      symbols[v] = hn::TableLookupBytes(symbol_, indices[v]);
    if (HWY_UNLIKELY(!hn::AllFalse(d8, highest == escape_)))
      GetEscapes(symbols, LanesEqual(indices, escape_), in);
    return symbols;
  }

 private:
  FOOTHILL_STEP Bytes IndexOfSlot(Bytes slot) const {
    const hn::RebindToSigned<decltype(d8)> signed8;
    const auto biased = hn::BitCast(signed8, slot ^ hn::Set(d8, 0x80));
    const Bytes zero = hn::Zero(d8);
    Bytes index = zero;
#pragma GCC unroll 4
    for (size_t level = 0; level < 4; ++level) {
      const Bytes last = level == 0 ? boundary_[0] : hn::TableLookupBytes(boundary_[level], index);
      const auto beyond = hn::VecFromMask(signed8, biased > hn::BitCast(signed8, last));
      index = index + index - hn::BitCast(d8, beyond);
    }
    return index;
  }

  // The next bytes of the stream, each in the lane that is to read it.
  static HWY_INLINE Bytes Refill(hn::Mask<decltype(d8)> empty, const uint8_t*& in) {
    const uint32_t lanes = MaskBits(d8, empty);
    // Within each 16 lanes, a prefix sum tells a lane which of the next bytes is its own.
    const Bytes minus_one = hn::VecFromMask(d8, empty);
    Bytes sum = minus_one + hn::ShiftLeftBytes<1>(d8, minus_one);
    sum = sum + hn::ShiftLeftBytes<2>(d8, sum);
    sum = sum + hn::ShiftLeftBytes<4>(d8, sum);
    sum = sum + hn::ShiftLeftBytes<8>(d8, sum);
#if HWY_MAX_BYTES >= 32
    const hn::Half<decltype(d8)> half;
    const Bytes next =
        hn::Combine(d8, hn::LoadU(half, in + std::popcount(lanes & 0xFFFF)), hn::LoadU(half, in));
#else
    const Bytes next = hn::LoadU(d8, in);
#endif
    in += std::popcount(lanes);
    return hn::TableLookupBytes(next, minus_one - sum);
  }

  FOOTHILL_STEP void Advance(Bytes index, Bytes& low, Bytes& high, const uint8_t*& in) const {
    const Bytes frequency = hn::TableLookupBytes(frequency_, index);
    const Bytes offset = low - hn::TableLookupBytes(start_, index);
    const Words even = Even(frequency) * Even(high) + Even(offset);
    const Words odd = hn::MulHigh(OddTimes256(frequency), OddTimes256(high)) + Odd(offset);
    const Bytes x_low = AsBytes(LowBytes(even, odd));
    const Bytes x_high = AsBytes(HighBytes(even, odd));
    const auto empty = x_high == hn::Zero(d8);
    low = hn::IfThenElse(empty, Refill(empty, in), x_low);
    high = hn::IfThenElse(empty, x_low, x_high);
  }

  std::array<Bytes, 4> boundary_;
  Bytes symbol_;
  Bytes escape_;
  Bytes frequency_;
  Bytes start_;
};

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
