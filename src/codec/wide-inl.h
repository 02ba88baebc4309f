// The wide coder: rANS with 31-bit states and 12-bit probabilities, a gather for each symbol.
#if defined(FOOTHILL_CODEC_WIDE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_CODEC_WIDE_INL_H_
#undef FOOTHILL_CODEC_WIDE_INL_H_
#else
#define FOOTHILL_CODEC_WIDE_INL_H_
#endif

#include "codec/escapes-inl.h"
#include "codec/lookups.h"
#include "codec/shuffles.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {

inline constexpr hn::Repartition<int32_t, decltype(d8)> d32;
inline constexpr size_t kIntLanes = hn::MaxLanes(d32);
using Ints = hn::Vec<decltype(d32)>;

// The same lanes as 16-bit words, which is how they are stored, and those as bytes.
inline constexpr hn::Rebind<uint16_t, decltype(d32)> stored16;
inline constexpr hn::Repartition<uint8_t, decltype(stored16)> stored8;

inline constexpr int32_t kWideSlots = 1 << kWideProbabilityBits;
inline constexpr int32_t kWideLowest = 1 << 15;

template <int kBits>
HWY_INLINE Ints ShiftRightUnsigned(Ints v) {
  return hn::BitCast(d32, hn::ShiftRight<kBits>(hn::BitCast(hn::RebindToUnsigned<decltype(d32)>(), v)));
}

HWY_INLINE Ints Gather(const uint32_t* table, Ints index) {
  return hn::GatherIndex(d32, reinterpret_cast<const int32_t*>(table), index);
}

// One stream's states, each in [2^15, 2^31).
struct WideStates {
  static constexpr size_t kStoredBytes = 4 * kGroup;
  static constexpr size_t kVectors = kGroup / kIntLanes;

  static HWY_INLINE WideStates Initial() {
    WideStates states;
    for (Ints& v : states.x) v = hn::Set(d32, kWideLowest);
    return states;
  }

  static HWY_INLINE WideStates Load(const uint8_t* from) {
    WideStates states;
    for (size_t v = 0; v < kVectors; ++v) states.x[v] = LoadBytes(d32, from + v * kVector);
    return states;
  }

  HWY_INLINE void Store(uint8_t* to) const {
    for (size_t v = 0; v < kVectors; ++v) StoreBytes(x[v], to + v * kVector);
  }

  HWY_INLINE bool InRange() const {
    Ints least = x[0];
    for (const Ints& v : x) least = hn::Min(least, v);
    return hn::AllFalse(d32, least < hn::Set(d32, kWideLowest));
  }

  std::array<Ints, kVectors> x;
};

class WideEncoder {
 public:
  using States = WideStates;

  explicit WideEncoder(const WideEncodeLookup& lookup) : by_symbol_(lookup.by_symbol.data()) {}

  HWY_INLINE void Put(const Group& symbols, States& states, uint8_t*& out) const {
    HWY_ALIGN uint8_t bytes[kGroup];
    for (size_t v = 0; v < kVectorsPerGroup; ++v) hn::Store(symbols[v], d8, bytes + v * kVector);
    std::array<Ints, States::kVectors> entries;
    Ints any = hn::Zero(d32);
#pragma GCC unroll 8
    for (size_t v = 0; v < States::kVectors; ++v) {
      const auto some = hn::Load(hn::Rebind<uint8_t, decltype(d32)>(), bytes + v * kIntLanes);
      entries[v] = Gather(by_symbol_, hn::PromoteTo(d32, some));
      any = any | entries[v];
    }
    if (HWY_UNLIKELY(!hn::AllFalse(d32, any < hn::Zero(d32)))) {
      uint32_t escapes = 0;
#pragma GCC unroll 8
      for (size_t v = 0; v < States::kVectors; ++v) {
        escapes |= MaskBits(d32, entries[v] < hn::Zero(d32)) << v * kIntLanes;
        entries[v] = entries[v] & hn::Set(d32, INT32_MAX);
      }
      PutEscapes(symbols, escapes, out);
    }
#pragma GCC unroll 8
    for (size_t v = States::kVectors; v-- > 0;) Advance(entries[v], states.x[v], out);
  }

 private:
  // May write up to 16 bytes of no meaning below the new `out`.
  static HWY_INLINE void Spill(Ints x, uint32_t lanes, uint8_t*& out) {
    const auto words = hn::BitCast(stored8, hn::DemoteTo(stored16, x & hn::Set(d32, 0xFFFF)));
    const auto order = hn::LoadU(stored8, kShuffles<Direction::kPack, kIntLanes, 2>[lanes].data());
    hn::StoreU(hn::TableLookupBytes(words, order), stored8, out - 2 * kIntLanes);
    out -= ptrdiff_t{2} * std::popcount(lanes);
  }

  static HWY_INLINE void Advance(Ints entry, Ints& x, uint8_t*& out) {
    const Ints frequency = hn::ShiftRight<16>(entry);
    const auto has_room = hn::ShiftRight<31 - kWideProbabilityBits>(x) < frequency;
    Spill(x, MaskBits(d32, has_room) ^ ((1U << kIntLanes) - 1), out);
    x = hn::IfThenElse(has_room, x, hn::ShiftRight<16>(x));

    // The quotient is below 2^19, so float division misses it by well under a half. Aiming half
    // too low gives it exactly or one short, on any machine.
    const hn::RebindToFloat<decltype(d32)> df;
    const auto ratio = hn::ConvertTo(df, x) / hn::ConvertTo(df, frequency);
    const Ints quotient = hn::ConvertTo(d32, ratio - hn::Set(df, 0.5F));
    const Ints rest = x - quotient * frequency;
    const Ints carry = hn::IfThenZeroElse(rest < frequency, hn::Set(d32, kWideSlots) - frequency);
    x = hn::ShiftLeft<kWideProbabilityBits>(quotient) + rest + carry + (entry & hn::Set(d32, 0xFFFF));
  }

  const uint32_t* by_symbol_;
};

class WideDecoder {
 public:
  using States = WideStates;

  explicit WideDecoder(const WideDecodeLookup& lookup)
      : by_slot_(lookup.by_slot.data()), escape_(hn::Set(d8, lookup.escape_symbol)) {}

  // Looks at no more than kMaxGroupBytes bytes.
  HWY_INLINE Group Get(States& states, const uint8_t*& in) const {
    Group symbols;
#pragma GCC unroll 2
    for (size_t v = 0; v < kVectorsPerGroup; ++v) {
      std::array<Bytes, 4> entries;
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; ++i) entries[i] = hn::BitCast(d8, Advance(states.x[4 * v + i], in));
      symbols[v] = hn::ConcatEven(d8, hn::ConcatEven(d8, entries[3], entries[2]),
                                  hn::ConcatEven(d8, entries[1], entries[0]));
    }
    const uint32_t escapes = LanesEqual(symbols, escape_);
    if (HWY_UNLIKELY(escapes != 0)) GetEscapes(symbols, escapes, in);
    return symbols;
  }

 private:
  // Returns the entries, whose low bytes are the symbols.
  HWY_INLINE Ints Advance(Ints& x, const uint8_t*& in) const {
    const Ints slot_mask = hn::Set(d32, kWideSlots - 1);
    const Ints entry = Gather(by_slot_, x & slot_mask);
    x = ShiftRightUnsigned<20>(entry) * hn::ShiftRight<kWideProbabilityBits>(x) +
        (hn::ShiftRight<8>(entry) & slot_mask);

    const auto empty = x < hn::Set(d32, kWideLowest);
    const uint32_t lanes = MaskBits(d32, empty);
    const auto order = hn::LoadU(stored8, kShuffles<Direction::kUnpack, kIntLanes, 2>[lanes].data());
    const auto words = hn::BitCast(stored16, hn::TableLookupBytes(hn::LoadU(stored8, in), order));
    in += ptrdiff_t{2} * std::popcount(lanes);
    x = hn::IfThenElse(empty, hn::ShiftLeft<16>(x) | hn::PromoteTo(d32, words), x);
    return entry;
  }

  const uint32_t* by_slot_;
  Bytes escape_;
};

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
