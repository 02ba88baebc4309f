// How a block's symbols are dealt to lanes. Fixed by the format.
#pragma once

#include <cstddef>

namespace foothill::codec {

inline constexpr size_t kGroup = 32;   // symbols, one for each lane of a stream: a GPU's warp
inline constexpr size_t kStreams = 4;  // independent, to hide a CPU's latency
inline constexpr size_t kRow = kGroup * kStreams;  // one group for each stream
inline constexpr size_t kBlockElements = size_t{128} * 1024;

// Two bytes of renormalisation and an escape in every lane.
inline constexpr size_t kMaxGroupBytes = 3 * kGroup;
inline constexpr size_t kMaxStateBytes = 4 * kGroup;

}  // namespace foothill::codec
