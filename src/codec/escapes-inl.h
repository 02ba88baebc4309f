// Symbols without a table entry are stored as they are, after their group's coded bytes.
#if defined(FOOTHILL_CODEC_ESCAPES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_CODEC_ESCAPES_INL_H_
#undef FOOTHILL_CODEC_ESCAPES_INL_H_
#else
#define FOOTHILL_CODEC_ESCAPES_INL_H_
#endif

#include <bit>

#include "codec/planes-inl.h"
#include "codec/streams.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {

// For each stream, a bit for each lane that holds an escape.
using EscapeLanes = std::array<uint32_t, kStreams>;

HWY_INLINE EscapeLanes LanesEqual(const Row& row, Bytes value) {
  EscapeLanes lanes{};
#pragma GCC unroll 8
  for (size_t v = 0; v < kVectorsPerRow; ++v) {
    lanes[v / kVectorsPerGroup] |= MaskBits(d8, row[v] == value) << v % kVectorsPerGroup * kVector;
  }
  return lanes;
}

// `tops` are the row's symbols. Like all of the encoder, this writes backwards.
HWY_INLINE void PutEscapes(const uint8_t* tops, const EscapeLanes& escapes, Cursors& out) {
#pragma GCC unroll 4
  for (size_t stream = 0; stream < kStreams; ++stream) {
    out[stream] -= std::popcount(escapes[stream]);
    uint8_t* to = out[stream];
    for (uint32_t lanes = escapes[stream]; lanes != 0; lanes &= lanes - 1) {
      *to++ = tops[stream * kGroup + static_cast<size_t>(std::countr_zero(lanes))];
    }
  }
}

HWY_INLINE void GetEscapes(Row& symbols, const EscapeLanes& escapes, ReadCursors& in) {
#pragma GCC unroll 4
  for (size_t stream = 0; stream < kStreams; ++stream) {
    for (uint32_t lanes = escapes[stream]; lanes != 0; lanes &= lanes - 1) {
      const Bytes lane = hn::Set(d8, static_cast<uint8_t>(std::countr_zero(lanes)));
      const Bytes symbol = hn::Set(d8, *in[stream]++);
#pragma GCC unroll 2
      for (size_t v = 0; v < kVectorsPerGroup; ++v) {
        Bytes& target = symbols[stream * kVectorsPerGroup + v];
        target =
            hn::IfThenElse(hn::Iota(d8, static_cast<uint8_t>(v * kVector)) == lane, symbol, target);
      }
    }
  }
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
