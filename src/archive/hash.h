#pragma once

#include <cstdint>
#include <span>

namespace foothill::archive {

using Bytes = std::span<const uint8_t>;

// XXH3, of 64 bits.
uint64_t Hash(Bytes bytes, uint64_t seed);

}  // namespace foothill::archive
