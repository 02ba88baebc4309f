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

// One stream's states, each in [256, 65536), as two byte planes.
struct NarrowStates {
  static constexpr size_t kStoredBytes = 2 * kGroup;

  static HWY_INLINE NarrowStates Initial() {
    NarrowStates states;
    for (Bytes& v : states.low) v = hn::Zero(d8);
    for (Bytes& v : states.high) v = hn::Set(d8, 1);
    return states;
  }

  static HWY_INLINE NarrowStates Load(const uint8_t* from) {
    NarrowStates states;
    for (size_t v = 0; v < kVectorsPerGroup; ++v) {
      hn::LoadInterleaved2(d8, from + 2 * v * kVector, states.low[v], states.high[v]);
    }
    return states;
  }

  HWY_INLINE void Store(uint8_t* to) const {
    for (size_t v = 0; v < kVectorsPerGroup; ++v) {
      hn::StoreInterleaved2(low[v], high[v], d8, to + 2 * v * kVector);
    }
  }

  HWY_INLINE bool InRange() const { return LanesEqual(high, hn::Zero(d8)) == 0; }

  Group low;
  Group high;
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

  HWY_INLINE void Put(const Group& symbols, States& states, uint8_t*& out) const {
    Group indices;
    for (size_t v = 0; v < kVectorsPerGroup; ++v) indices[v] = index_of_(symbols[v]);
    const uint32_t escapes = LanesEqual(indices, escape_);
    if (HWY_UNLIKELY(escapes != 0)) PutEscapes(symbols, escapes, out);
#pragma GCC unroll 2
    for (size_t v = kVectorsPerGroup; v-- > 0;) Advance(indices[v], states.low[v], states.high[v], out);
  }

 private:
  // May write up to 8 bytes of no meaning below the new `out`.
  static HWY_INLINE void Spill(Bytes values, uint32_t lanes, uint8_t*& out) {
    const hn::FixedTag<uint8_t, 8> eight;
    HWY_ALIGN uint8_t bytes[kVector];
    hn::Store(values, d8, bytes);
#pragma GCC unroll 4
    for (size_t part = kVector / 8; part-- > 0;) {
      const uint32_t mask = lanes >> 8 * part & 0xFF;
      const auto order = hn::LoadU(eight, kShuffles<Direction::kPack, 8, 1>[mask].data());
      hn::StoreU(hn::TableLookupBytes(hn::Load(eight, bytes + 8 * part), order), eight, out - 8);
      out -= std::popcount(mask);
    }
  }

  HWY_INLINE void Advance(Bytes index, Bytes& low, Bytes& high, uint8_t*& out) const {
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
    low = AsBytes(LowBytes(rest_even, rest_odd)) + (over & frequency) + hn::TableLookupBytes(start_, index);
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

  // Looks at no more than kMaxGroupBytes bytes.
  HWY_INLINE Group Get(States& states, const uint8_t*& in) const {
    Group indices;
    Group symbols;
#pragma GCC unroll 2
    for (size_t v = 0; v < kVectorsPerGroup; ++v) {
      indices[v] = IndexOfSlot(states.low[v]);
      symbols[v] = hn::TableLookupBytes(symbol_, indices[v]);
      Advance(indices[v], states.low[v], states.high[v], in);
    }
    const uint32_t escapes = LanesEqual(indices, escape_);
    if (HWY_UNLIKELY(escapes != 0)) GetEscapes(symbols, escapes, in);
    return symbols;
  }

 private:
  HWY_INLINE Bytes IndexOfSlot(Bytes slot) const {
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

  HWY_INLINE void Advance(Bytes index, Bytes& low, Bytes& high, const uint8_t*& in) const {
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
