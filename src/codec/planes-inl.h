// Splits elements into their top bytes, which are the symbols, and the rest; and merges them.
#if defined(FOOTHILL_CODEC_PLANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_CODEC_PLANES_INL_H_
#undef FOOTHILL_CODEC_PLANES_INL_H_
#else
#define FOOTHILL_CODEC_PLANES_INL_H_
#endif

#include "codec/geometry.h"
#include "simd/memory-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {

using namespace foothill::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace): our own helpers

// A group of 32 symbols is one vector, or two where vectors have 16 bytes.
inline constexpr hn::CappedTag<uint8_t, kGroup> d8;
inline constexpr size_t kVector = hn::MaxLanes(d8);
inline constexpr size_t kVectorsPerGroup = kGroup / kVector;
inline constexpr size_t kVectorsPerRow = kRow / kVector;
using Bytes = hn::Vec<decltype(d8)>;
using Row = std::array<Bytes, kVectorsPerRow>;

// Another thread may be changing a caller's elements, so the coders read them once, by this, and
// then work on the copy. `to` may be `from`.
template <size_t kBytes>
HWY_INLINE void ReadOnce(const uint8_t* from, uint8_t* to) {
#pragma GCC unroll 32
  for (size_t i = 0; i < kBytes; i += kVector) hn::StoreU(hn::LoadU(d8, from + i), d8, to + i);
  // Without this, the compiler could go back to `from` for what it knows `to` to hold.
  asm volatile("" : : "r"(to) : "memory");
}

// Each function handles one vector of symbols. Split and Merge honour `stores` where they can.
template <size_t kElementBytes>
struct Planes;

template <>
struct Planes<1> {
  static constexpr size_t kElementBytes = 1;
  static constexpr size_t kRestBytes = 0;

  static HWY_INLINE Bytes Split(const uint8_t* elements, uint8_t* /*rest*/, Stores /*stores*/) {
    return hn::LoadU(d8, elements);
  }

  static HWY_INLINE void Merge(Bytes symbols, const uint8_t* /*rest*/, uint8_t* elements,
                               Stores /*stores*/) {
    hn::StoreU(symbols, d8, elements);
  }
};

template <>
struct Planes<2> {
  static constexpr size_t kElementBytes = 2;
  static constexpr size_t kRestBytes = 1;

  static FOOTHILL_STEP Bytes Symbols(const uint8_t* elements) {
    return hn::ConcatOdd(d8, hn::LoadU(d8, elements + kVector), hn::LoadU(d8, elements));
  }

  static FOOTHILL_STEP Bytes Split(const uint8_t* elements, uint8_t* rest, Stores stores) {
    const Bytes first = hn::LoadU(d8, elements);
    const Bytes second = hn::LoadU(d8, elements + kVector);
    StoreVectors(std::array{hn::ConcatEven(d8, second, first)}, rest, stores);
    return hn::ConcatOdd(d8, second, first);
  }

  static FOOTHILL_STEP void Merge(Bytes symbols, const uint8_t* rest, uint8_t* elements,
                                  Stores stores) {
    Interleave(hn::LoadU(d8, rest), symbols, elements, stores);
  }

  static FOOTHILL_STEP void Interleave(Bytes low, Bytes symbols, uint8_t* elements, Stores stores) {
    const Bytes lower = hn::InterleaveLower(d8, low, symbols);
    const Bytes upper = hn::InterleaveUpper(d8, low, symbols);
    if constexpr (kVector == 16) {
      StoreVectors(std::array{lower, upper}, elements, stores);
    } else {  // interleaving works within each half of the vector
      StoreVectors(std::array{hn::ConcatLowerLower(d8, upper, lower),
                              hn::ConcatUpperUpper(d8, upper, lower)},
                   elements, stores);
    }
  }
};

HWY_INLINE void Exchange(Bytes bits, Bytes& a, Bytes& b) {
  const Bytes difference = (a ^ b) & bits;
  a = a ^ difference;
  b = b ^ difference;
}

// bf16, with the sign and the exponent's lowest bit exchanged.
struct ExponentPlanes {
  static constexpr size_t kElementBytes = 2;
  static constexpr size_t kRestBytes = 1;

  static FOOTHILL_STEP Bytes Split(const uint8_t* elements, uint8_t* rest, Stores /*stores*/) {
    Bytes low = hn::ConcatEven(d8, hn::LoadU(d8, elements + kVector), hn::LoadU(d8, elements));
    Bytes symbols = Planes<2>::Symbols(elements);
    Exchange(hn::Set(d8, 0x80), low, symbols);
    hn::StoreU(low, d8, rest);
    return symbols;
  }

  static FOOTHILL_STEP void Merge(Bytes symbols, const uint8_t* rest, uint8_t* elements,
                                  Stores /*stores*/) {
    Bytes low = hn::LoadU(d8, rest);
    Exchange(hn::Set(d8, 0x80), low, symbols);
    Planes<2>::Interleave(low, symbols, elements, Stores::kCached);
  }
};

template <>
struct Planes<4> {
  static constexpr size_t kElementBytes = 4;
  static constexpr size_t kRestBytes = 3;

  static FOOTHILL_STEP Bytes Symbols(const uint8_t* elements) {
    return hn::ConcatOdd(d8, Planes<2>::Symbols(elements + 2 * kVector),
                         Planes<2>::Symbols(elements));
  }

  static FOOTHILL_STEP Bytes Split(const uint8_t* elements, uint8_t* rest, Stores /*stores*/) {
    std::array<Bytes, 4> plane;
    hn::LoadInterleaved4(d8, elements, plane[0], plane[1], plane[2], plane[3]);
    hn::StoreInterleaved3(plane[0], plane[1], plane[2], d8, rest);
    return plane[3];
  }

  static FOOTHILL_STEP void Merge(Bytes symbols, const uint8_t* rest, uint8_t* elements,
                                  Stores /*stores*/) {
    std::array<Bytes, 3> plane;
    hn::LoadInterleaved3(d8, rest, plane[0], plane[1], plane[2]);
    hn::StoreInterleaved4(plane[0], plane[1], plane[2], symbols, d8, elements);
  }
};

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
