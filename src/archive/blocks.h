// The payload of a chunk of quantised blocks. Each field of a block, such as a byte of its scale or
// its run of integers, is gathered from all the blocks into a plane.
#pragma once

#include <string_view>

#include "archive/floats.h"

namespace foothill::archive {

inline constexpr size_t kMostFields = 8;

// A payload is at most this much longer than its original.
inline constexpr size_t kMostBlocksOverhead = 2 + 2 * kMostFields;

struct BlockLayout {
  std::array<uint8_t, kMostFields> fields{};  // their sizes, and then zeros

  constexpr size_t bytes() const {
    size_t sum = 0;
    for (const uint8_t field : fields) sum += field;
    return sum;
  }
  bool operator==(const BlockLayout&) const = default;
};

// `original` has at least one whole block after `lead`. Returns the payload's size.
size_t EncodeBlocks(FloatCoder& coder, const BlockLayout& layout, size_t lead, Bytes original,
                    uint8_t* out);
void DecodeBlocks(FloatCoder& coder, Bytes payload, std::span<uint8_t> original);

}  // namespace foothill::archive
