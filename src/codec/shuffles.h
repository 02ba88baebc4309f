// Byte shuffles that move the lanes chosen by an 8-bit mask to or from a packed run.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace foothill::codec {

enum class Direction { kPack, kUnpack };

// Packing moves the chosen lanes, in order, to the end of kLanes lanes. Unpacking deals the first
// lanes out to the chosen ones.
template <Direction kDirection, size_t kLanes, size_t kLaneBytes>
constexpr auto MakeShuffles() {
  std::array<std::array<uint8_t, kLanes * kLaneBytes>, size_t{1} << kLanes> shuffles{};
  constexpr bool kPack = kDirection == Direction::kPack;
  for (size_t mask = 0; mask < shuffles.size(); ++mask) {
    size_t packed = kPack ? kLanes - static_cast<size_t>(std::popcount(mask)) : 0;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if ((mask >> lane & 1) == 0) continue;
      for (size_t byte = 0; byte < kLaneBytes; ++byte) {
        shuffles[mask][(kPack ? packed : lane) * kLaneBytes + byte] =
            static_cast<uint8_t>((kPack ? lane : packed) * kLaneBytes + byte);
      }
      ++packed;
    }
  }
  return shuffles;
}

template <Direction kDirection, size_t kLanes, size_t kLaneBytes>
alignas(16) inline constexpr auto kShuffles = MakeShuffles<kDirection, kLanes, kLaneBytes>();

}  // namespace foothill::codec
