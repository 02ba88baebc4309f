// A block's header and its rules, for the CPU's code and the GPU's.
#pragma once

#include "base/bytes.h"
#include "codec/checksum.h"
#include "codec/geometry.h"
#include "codec/table.h"

namespace foothill::codec {

inline constexpr size_t kBlockAlignment = 32;

struct BlockHeader {
  Checksum checksum;  // of the rest of the block, with the block's number added to `plain`
  uint32_t size = 0;  // this header and the padding included
  Mode mode = Mode::kRaw;
  uint8_t symbol = 0;  // of a constant block
  uint16_t reserved = 0;
  std::array<uint32_t, kStreams> stream_sizes{};
};
static_assert(sizeof(BlockHeader) == kBlockAlignment);

// The size of a raw block, which no other exceeds.
constexpr size_t MaxBlockBytes(size_t count) {
  return sizeof(BlockHeader) + RoundUp(count, kBlockAlignment);
}

constexpr bool IsPossibleBlockSize(size_t size, size_t count) {
  return size >= sizeof(BlockHeader) && size <= MaxBlockBytes(count) && size % kBlockAlignment == 0;
}

// Whether the header's fields agree with each other, and with the table's mode.
constexpr bool IsConsistent(const BlockHeader& header, Mode table_mode, size_t count) {
  if (header.reserved != 0 || (header.mode != Mode::kConstant && header.symbol != 0)) return false;
  size_t body = 0;
  for (const uint32_t size : header.stream_sizes) body += size;
  if (header.mode == Mode::kRaw || header.mode == Mode::kConstant) {
    if (body != 0) return false;
    body = header.mode == Mode::kRaw ? count : 0;
  } else if (header.mode != table_mode) {
    return false;
  }
  return header.size == sizeof header + RoundUp(body, kBlockAlignment);
}

}  // namespace foothill::codec
