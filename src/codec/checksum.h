#pragma once

#include <cstdint>
#include <span>

namespace foothill::codec {

// Two sums over 16-bit words w[0], w[1], ..., modulo 2^32. Any lane or core can sum its own part.
// Within 128 KiB, no change to one or two words escapes both.
struct Checksum {
  uint32_t plain = 0;     // of w[i]
  uint32_t weighted = 0;  // of (i + 1) * w[i]

  bool operator==(const Checksum&) const = default;
};

// The size must be even.
Checksum ChecksumOf(std::span<const uint8_t> bytes);

}  // namespace foothill::codec
