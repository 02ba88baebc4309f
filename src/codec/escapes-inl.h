// Symbols without a table entry are stored as they are, after their group's coded bytes.
#if defined(FOOTHILL_CODEC_ESCAPES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_CODEC_ESCAPES_INL_H_
#undef FOOTHILL_CODEC_ESCAPES_INL_H_
#else
#define FOOTHILL_CODEC_ESCAPES_INL_H_
#endif

#include <bit>

#include "codec/planes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {

// `lanes` has a bit for each escape. Like all of the encoder, this writes backwards.
HWY_INLINE void PutEscapes(const Group& symbols, uint32_t lanes, uint8_t*& out) {
  HWY_ALIGN uint8_t bytes[kGroup];
  for (size_t v = 0; v < kVectorsPerGroup; ++v) hn::Store(symbols[v], d8, bytes + v * kVector);
  out -= std::popcount(lanes);
  for (uint8_t* to = out; lanes != 0; lanes &= lanes - 1) *to++ = bytes[std::countr_zero(lanes)];
}

HWY_INLINE void GetEscapes(Group& symbols, uint32_t lanes, const uint8_t*& in) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const Bytes lane = hn::Set(d8, static_cast<uint8_t>(std::countr_zero(lanes)));
    const Bytes symbol = hn::Set(d8, *in++);
    for (size_t v = 0; v < kVectorsPerGroup; ++v) {
      const Bytes numbers = hn::Iota(d8, static_cast<uint8_t>(v * kVector));
      symbols[v] = hn::IfThenElse(numbers == lane, symbol, symbols[v]);
    }
  }
}

// A bit for each lane of the group that equals `value`.
HWY_INLINE uint32_t LanesEqual(const Group& group, Bytes value) {
  uint32_t lanes = 0;
  for (size_t v = 0; v < kVectorsPerGroup; ++v) lanes |= MaskBits(d8, group[v] == value) << v * kVector;
  return lanes;
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
