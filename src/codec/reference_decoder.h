// A slow, plain HANS decoder that follows docs/hans-format.md and shares nothing with the fast one.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace foothill::reference {

struct HansStream {
  uint64_t count = 0;          // N
  uint64_t element_bytes = 0;  // E
  bool reshuff = false;
  std::array<int32_t, 256> pdf{};
  std::span<const uint8_t> mantissa;
  std::span<const uint8_t> fixed;
  std::span<const uint8_t> var;
};

struct HansContents {
  std::vector<uint8_t> elements;
  std::vector<int> block_modes;  // by block number
};

// Throws std::runtime_error wherever the format says to refuse.
HansContents DecodeHans(const HansStream& stream);

}  // namespace foothill::reference
