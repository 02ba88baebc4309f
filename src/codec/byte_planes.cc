#include "codec/byte_planes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/byte_planes.cc"
#include <hwy/foreach_target.h>

#include "codec/planes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {

// Each does whole vectors of 2- or 4-byte elements, and returns how many elements that was.

size_t SplitVectors(ElementLayout layout, const uint8_t* elements, size_t count, uint8_t* copy,
                    std::array<uint8_t*, kMostPlanes> planes) {
  const Bytes exchanged = hn::Set(d8, layout.by_exponent ? 0x80 : 0);
  const size_t top = layout.bytes - 1;
  size_t i = 0;
  for (std::array<Bytes, 4> v; i + kVector <= count; i += kVector) {
    PrefetchLines<4 * kVector>(elements + i * layout.bytes, 2048);
    if (layout.bytes == 2) {
      ReadOnce<2 * kVector>(elements + 2 * i, copy + 2 * i);
      hn::LoadInterleaved2(d8, copy + 2 * i, v[2], v[3]);
    } else {
      ReadOnce<4 * kVector>(elements + 4 * i, copy + 4 * i);
      hn::LoadInterleaved4(d8, copy + 4 * i, v[0], v[1], v[2], v[3]);
      hn::StoreU(v[0], d8, planes[0] + i);
      hn::StoreU(v[1], d8, planes[1] + i);
    }
    Exchange(exchanged, v[2], v[3]);
    hn::StoreU(v[2], d8, planes[top - 1] + i);
    hn::StoreU(v[3], d8, planes[top] + i);
  }
  return i;
}

size_t MergeVectors(ElementLayout layout, std::array<const uint8_t*, kMostPlanes> planes,
                    size_t count, uint8_t* elements) {
  const Bytes exchanged = hn::Set(d8, layout.by_exponent ? 0x80 : 0);
  const size_t top = layout.bytes - 1;
  size_t i = 0;
  for (; i + kVector <= count; i += kVector) {
    PrefetchLines<4 * kVector>(elements + i * layout.bytes, 2048);
    Bytes second = hn::LoadU(d8, planes[top - 1] + i);
    Bytes highest = hn::LoadU(d8, planes[top] + i);
    Exchange(exchanged, second, highest);
    if (layout.bytes == 2) {
      hn::StoreInterleaved2(second, highest, d8, elements + 2 * i);
    } else {
      hn::StoreInterleaved4(hn::LoadU(d8, planes[0] + i), hn::LoadU(d8, planes[1] + i), second,
                            highest, d8, elements + 4 * i);
    }
  }
  return i;
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::codec {
namespace {

HWY_EXPORT(SplitVectors);
HWY_EXPORT(MergeVectors);

bool HasVectors(ElementLayout layout) { return layout.bytes == 2 || layout.bytes == 4; }

void ExchangeHighestBits(uint8_t& a, uint8_t& b) {
  const uint8_t difference = (a ^ b) & 0x80;
  a ^= difference;
  b ^= difference;
}

}  // namespace

void SplitElements(ElementLayout layout, const uint8_t* elements, size_t count, uint8_t* copy,
                   const std::array<uint8_t*, kMostPlanes>& planes) {
  const size_t done =
      HasVectors(layout) ? HWY_DYNAMIC_DISPATCH(SplitVectors)(layout, elements, count, copy, planes)
                         : 0;
  std::memmove(copy + done * layout.bytes, elements + done * layout.bytes,
               (count - done) * layout.bytes);
  if (layout.bytes == 1) return void(std::memmove(planes[0], copy, count));
  for (size_t byte = 0; byte < layout.bytes; ++byte) {
    uint8_t* plane = planes[byte];
    for (size_t i = done; i < count; ++i) plane[i] = copy[i * layout.bytes + byte];
  }
  for (size_t i = done; layout.by_exponent && i < count; ++i)
    ExchangeHighestBits(planes[layout.bytes - 2][i], planes[layout.bytes - 1][i]);
}

void MergeElements(ElementLayout layout, const std::array<const uint8_t*, kMostPlanes>& planes,
                   size_t count, uint8_t* elements) {
  if (layout.bytes == 1) return void(std::memcpy(elements, planes[0], count));
  const size_t done =
      HasVectors(layout) ? HWY_DYNAMIC_DISPATCH(MergeVectors)(layout, planes, count, elements) : 0;
  for (size_t byte = 0; byte < layout.bytes; ++byte) {
    const uint8_t* plane = planes[byte];
    for (size_t i = done; i < count; ++i) elements[i * layout.bytes + byte] = plane[i];
  }
  for (size_t i = done + 1; layout.by_exponent && i <= count; ++i)
    ExchangeHighestBits(elements[i * layout.bytes - 2], elements[i * layout.bytes - 1]);
}

}  // namespace foothill::codec
#endif
