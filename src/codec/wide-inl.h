// The wide coder: rANS with 31-bit states and 12-bit probabilities, a lookup for each symbol.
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
  return hn::BitCast(d32,
                     hn::ShiftRight<kBits>(hn::BitCast(hn::RebindToUnsigned<decltype(d32)>(), v)));
}

inline constexpr size_t kIntsPerGroup = kGroup / kIntLanes;

// Every lane's state, in [2^15, 2^31).
struct WideStates {
  static constexpr size_t kStreamBytes = 4 * kGroup;

  HWY_INLINE void Reset() {
    for (Ints& v : x) v = hn::Set(d32, kWideLowest);
  }

  // False if a state is out of range.
  FOOTHILL_STEP bool Load(size_t stream, const uint8_t* from) {
    for (size_t v = stream * kIntsPerGroup; v < (stream + 1) * kIntsPerGroup;
         ++v, from += kVector) {
      x[v] = LoadBytes(d32, from);
      if (!hn::AllFalse(d32, x[v] < hn::Set(d32, kWideLowest))) return false;
    }
    return true;
  }

  FOOTHILL_STEP void Store(size_t stream, uint8_t* to) const {
    std::memcpy(to, &x[stream * kIntsPerGroup], kStreamBytes);
  }

  std::array<Ints, kRow / kIntLanes> x;
};

class WideEncoder {
 public:
  using States = WideStates;

  explicit WideEncoder(const WideEncodeLookup& lookup) : by_symbol_(lookup.by_symbol.data()) {}

  // `tops` are the same symbols in memory.
  HWY_INLINE void Put(const Row& /*symbols*/, const uint8_t* tops, States& states,
                      Cursors& out) const {
    // Plain loads and stores, which leave the vector units free, beat gathers on many CPUs.
    HWY_ALIGN int32_t entries[kRow];
    int32_t any = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < kRow; ++i) {
      int32_t entry = static_cast<int32_t>(by_symbol_[tops[i]]);
      asm("" : "+r"(entry));
      entries[i] = entry;
      any |= entry;
    }
    if (HWY_UNLIKELY(any < 0)) {
      EscapeLanes escapes{};
      for (size_t i = 0; i < kRow; i += kIntLanes) {
        const Ints some = hn::Load(d32, entries + i);
        escapes[i / kGroup] |= MaskBits(d32, some < hn::Zero(d32)) << i % kGroup;
        hn::Store(some & hn::Set(d32, INT32_MAX), d32, entries + i);
      }
      PutEscapes(tops, escapes, out);
    }
#pragma GCC unroll 1
    for (size_t stream = 0; stream < kStreams; ++stream) {
      uint8_t* cursor = out[stream];
#pragma GCC unroll 8
      for (size_t i = 1; i <= kIntsPerGroup; ++i) {
        const size_t v = (stream + 1) * kIntsPerGroup - i;
        Advance(hn::Load(d32, entries + v * kIntLanes), states.x[v], cursor);
      }
      out[stream] = cursor;
    }
  }

 private:
  // May write up to 16 bytes of no meaning below the new `out`.
  static HWY_INLINE void Spill(Ints x, uint32_t lanes, uint8_t*& out) {
    const auto words = hn::BitCast(stored8, hn::DemoteTo(stored16, x & hn::Set(d32, 0xFFFF)));
    const auto order = hn::LoadU(stored8, kShuffles<Direction::kPack, kIntLanes, 2>[lanes].data());
    hn::StoreU(hn::TableLookupBytes(words, order), stored8, out - 2 * kIntLanes);
    out -= ptrdiff_t{2} * std::popcount(lanes);
  }

  static FOOTHILL_STEP void Advance(Ints entry, Ints& x, uint8_t*& out) {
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
    x = hn::ShiftLeft<kWideProbabilityBits>(quotient) + rest + carry +
        (entry & hn::Set(d32, 0xFFFF));
  }

  const uint32_t* by_symbol_;
};

class WideDecoder {
 public:
  using States = WideStates;

  explicit WideDecoder(const WideDecodeLookup& lookup)
      : by_slot_(lookup.by_slot.data()), escape_(hn::Set(d8, lookup.escape_symbol)) {}

  // Looks at no more than kMaxGroupBytes bytes of each stream.
  HWY_INLINE Row Get(States& states, ReadCursors& in) const {
    // Some Intel CPUs decode at a quarter of the speed if these entries are gathered.
    // The empty asm statements keep the compiler from turning the loop into gathers.
    HWY_ALIGN int32_t entries[kRow];
#pragma GCC unroll 16
    for (size_t v = 0; v < states.x.size(); ++v)
      hn::Store(states.x[v] & hn::Set(d32, kWideSlots - 1), d32, entries + v * kIntLanes);
    asm("" : "+m"(entries));
#pragma GCC unroll 32
    for (int32_t& place : entries) {
      auto entry = static_cast<int32_t>(by_slot_[static_cast<uint32_t>(place)]);
      asm("" : "+r"(entry));
      place = entry;
    }
    Row symbols;
    Bytes escaped = hn::Zero(d8);
#pragma GCC unroll 1
    for (size_t v = 0; v < kVectorsPerRow; ++v) {
      const uint8_t* cursor = in[v / kVectorsPerGroup];
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; ++i)
        Advance(hn::Load(d32, entries + (4 * v + i) * kIntLanes), states.x[4 * v + i], cursor);
      in[v / kVectorsPerGroup] = cursor;
      const auto bytes = [&](size_t i) HWY_ATTR {
        return hn::BitCast(d8, hn::Load(d32, entries + (4 * v + i) * kIntLanes));
      };
      symbols[v] = hn::ConcatEven(d8, hn::ConcatEven(d8, bytes(3), bytes(2)),
                                  hn::ConcatEven(d8, bytes(1), bytes(0)));
      escaped = escaped | hn::VecFromMask(d8, symbols[v] == escape_);
    }
    if (HWY_UNLIKELY(!hn::AllFalse(d8, hn::MaskFromVec(escaped))))
      GetEscapes(symbols, LanesEqual(symbols, escape_), in);
    return symbols;
  }

 private:
  static FOOTHILL_STEP void Advance(Ints entry, Ints& x, const uint8_t*& in) {
    x = ShiftRightUnsigned<20>(entry) * hn::ShiftRight<kWideProbabilityBits>(x) +
        (hn::ShiftRight<8>(entry) & hn::Set(d32, kWideSlots - 1));

    const auto empty = x < hn::Set(d32, kWideLowest);
    const uint32_t lanes = MaskBits(d32, empty);
    const auto order =
        hn::LoadU(stored8, kShuffles<Direction::kUnpack, kIntLanes, 2>[lanes].data());
    const auto words = hn::BitCast(stored16, hn::TableLookupBytes(hn::LoadU(stored8, in), order));
    in += ptrdiff_t{2} * std::popcount(lanes);
    x = hn::IfThenElse(empty, hn::ShiftLeft<16>(x) | hn::PromoteTo(d32, words), x);
  }

  const uint32_t* by_slot_;
  Bytes escape_;
};

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
