#include "codec/differences.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/differences.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class D, class V = hn::Vec<D>>
HWY_INLINE V Signs(D d, V v) {
  return hn::BitCast(d, hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<D>(), v)));
}

// Read as signed integers, the results are in the order of the floats. This is its own inverse.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V Ordered(D d, V v) {
  return hn::Xor(v, hn::ShiftRight<1>(Signs(d, v)));
}

// The narrow coder takes bytes that are neighbours once they are rotated left by one.
template <int kRight, class D, class V = hn::Vec<D>>
HWY_INLINE V RotatedBytes(D d, V v) {
  const auto bytes = hn::BitCast(hn::Repartition<uint8_t, D>(), v);
  return hn::BitCast(d, hn::Or(hn::ShiftRight<kRight>(bytes), hn::ShiftLeft<8 - kRight>(bytes)));
}

template <bool kSubtracts, class D>
HWY_INLINE void Step(D d, const uint8_t* first, const uint8_t* base, uint8_t* out) {
  const hn::Repartition<uint8_t, D> bytes;
  const auto given = hn::BitCast(d, hn::LoadU(bytes, first));
  const auto from = Ordered(d, hn::BitCast(d, hn::LoadU(bytes, base)));
  if constexpr (kSubtracts) {
    const auto gap = hn::Sub(Ordered(d, given), from);
    hn::StoreU(hn::BitCast(bytes, RotatedBytes<1>(d, hn::Xor(hn::Add(gap, gap), Signs(d, gap)))),
               bytes, out);
  } else {
    const auto folded = RotatedBytes<7>(d, given);
    const auto gap =
        hn::Xor(hn::ShiftRight<1>(folded), hn::Sub(hn::Zero(d), hn::And(folded, hn::Set(d, 1))));
    hn::StoreU(hn::BitCast(bytes, Ordered(d, hn::Add(from, gap))), bytes, out);
  }
}

template <bool kSubtracts, class T>
void Steps(const uint8_t* first, const uint8_t* base, size_t count, uint8_t* out) {
  const hn::CappedTag<T, 64 / sizeof(T)> d;
  const size_t step = hn::Lanes(d) * sizeof(T);
  const size_t size = count * sizeof(T);
  size_t at = 0;
  for (; at + step <= size; at += step) Step<kSubtracts>(d, first + at, base + at, out + at);
  uint8_t rest[2][64] = {};
  std::memcpy(rest[0], first + at, size - at);
  std::memcpy(rest[1], base + at, size - at);
  Step<kSubtracts>(d, rest[0], rest[1], rest[0]);
  std::memcpy(out + at, rest[0], size - at);
}

template <bool kSubtracts>
void StepsOfAnyWidth(size_t bytes, const uint8_t* first, const uint8_t* base, size_t count,
                     uint8_t* out) {
  (bytes == 1   ? Steps<kSubtracts, uint8_t>
   : bytes == 2 ? Steps<kSubtracts, uint16_t>
   : bytes == 4 ? Steps<kSubtracts, uint32_t>
                : Steps<kSubtracts, uint64_t>)(first, base, count, out);
}

}  // namespace

void CombineWithBase(bool subtracts, size_t bytes, const uint8_t* first, const uint8_t* base,
                     size_t count, uint8_t* out) {
  (subtracts ? StepsOfAnyWidth<true> : StepsOfAnyWidth<false>)(bytes, first, base, count, out);
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::codec {

HWY_EXPORT(CombineWithBase);

void SubtractElements(size_t bytes, const uint8_t* elements, const uint8_t* base, size_t count,
                      uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(CombineWithBase)(true, bytes, elements, base, count, out);
}

void AddDifferences(size_t bytes, const uint8_t* differences, const uint8_t* base, size_t count,
                    uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(CombineWithBase)(false, bytes, differences, base, count, out);
}

}  // namespace foothill::codec
#endif
