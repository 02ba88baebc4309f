// Vector loads and stores at any byte address.
#if defined(FOOTHILL_SIMD_MEMORY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_MEMORY_INL_H_
#undef FOOTHILL_SIMD_MEMORY_INL_H_
#else
#define FOOTHILL_SIMD_MEMORY_INL_H_
#endif

#include <hwy/highway.h>

#include <array>

#include "base/bytes.h"
#include "simd/prefetch.h"
#include "simd/stores.h"

// For the big steps of an unrolled loop. On the portable target every operation is itself a loop,
// and inlining them all costs minutes of build time.
#undef FOOTHILL_STEP
#if HWY_TARGET == HWY_EMU128
#define FOOTHILL_STEP HWY_NOINLINE
#else
#define FOOTHILL_STEP HWY_INLINE
#endif

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(HWY_TARGET != HWY_SCALAR && !HWY_HAVE_SCALABLE,
              "the kernels need fixed vectors of 16 bytes or more; see cmake/Dependencies.cmake");

template <class D>
HWY_INLINE hn::Vec<D> LoadBytes(D d, const uint8_t* from) {
  return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), from));
}

template <class V>
HWY_INLINE void StoreBytes(V v, uint8_t* to) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d8;
  hn::StoreU(hn::BitCast(d8, v), d8, to);
}

// Consecutive vectors. Streaming needs an address aligned to one, and FinishStores after the last.
template <class V, size_t kCount>
HWY_INLINE void StoreVectors(const std::array<V, kCount>& vectors, uint8_t* to, Stores stores) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d8;
  if (stores == Stores::kStreaming) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; ++i)
      hn::Stream(hn::BitCast(d8, vectors[i]), d8, to + i * sizeof(V));
  } else {
#pragma GCC unroll 4
    for (size_t i = 0; i < kCount; ++i) StoreBytes(vectors[i], to + i * sizeof(V));
  }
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
