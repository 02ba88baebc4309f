#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bytes.h"

namespace foothill {

inline constexpr size_t kCacheLine = 64;

// For the kBytes at `distance` from `base`. A hint that never faults, so they may be anywhere.
template <size_t kBytes>
[[gnu::always_inline]] inline void PrefetchLines(const uint8_t* base, ptrdiff_t distance) {
#pragma GCC unroll 8
  for (size_t line = 0; line < kBytes; line += kCacheLine) {
    const uintptr_t address = AddressOf(base) + static_cast<uintptr_t>(distance) + line;
    __builtin_prefetch(
        reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
  }
}

}  // namespace foothill
