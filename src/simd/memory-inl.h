// Vector loads and stores at any byte address.
#if defined(FOOTHILL_SIMD_MEMORY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_MEMORY_INL_H_
#undef FOOTHILL_SIMD_MEMORY_INL_H_
#else
#define FOOTHILL_SIMD_MEMORY_INL_H_
#endif

#include <hwy/highway.h>

#include "base/bytes.h"
#include "simd/stores.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(HWY_TARGET != HWY_SCALAR && !HWY_HAVE_SCALABLE,
              "the kernels need fixed vectors of 16 bytes or more; see cmake/Dependencies.cmake");

inline constexpr size_t kCacheLine = 64;

template <class D>
HWY_INLINE hn::Vec<D> LoadBytes(D d, const uint8_t* from) {
  return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), from));
}

// A streaming store needs an address aligned to the vector, and FinishStores after the last.
template <Stores kStores = Stores::kCached, class V>
HWY_INLINE void StoreBytes(V v, uint8_t* to) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d8;
  if constexpr (kStores == Stores::kStreaming) {
    hn::Stream(hn::BitCast(d8, v), d8, to);
  } else {
    hn::StoreU(hn::BitCast(d8, v), d8, to);
  }
}

// A hint that never faults, so it may point outside the buffer.
HWY_INLINE void Prefetch(const uint8_t* base, ptrdiff_t distance) {
  __builtin_prefetch(reinterpret_cast<const void*>(AddressOf(base) + static_cast<uintptr_t>(distance)));
}

// Bit i is set if lane i is. For up to 32 lanes.
template <class D>
HWY_INLINE uint32_t MaskBits(D d, hn::Mask<D> mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(d, mask, bytes);
  if constexpr (hn::MaxLanes(D()) <= 8) return bytes[0];
  if constexpr (hn::MaxLanes(D()) == 16) return LoadAs<uint16_t>(bytes);
  return LoadAs<uint32_t>(bytes);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
