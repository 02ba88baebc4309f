// What the HANS kernels are given, and what they leave for each other in the workspace.
#pragma once

#include "codec/hans_layout.h"

namespace foothill::gpu {

inline constexpr uint32_t kNoDamagedBlock = UINT32_MAX;

// How the encoder's lanes divide by a symbol's frequency and place the remainder.
struct alignas(8) EncodeEntry {
  uint32_t reciprocal;  // of the frequency, times 2^(31 + shift), rounded up
  uint32_t fields;      // frequency << 20 | start << 8 | is_escape << 7 | shift
};

struct HansTable {
  codec::Mode mode;
  uint8_t padding;  // the symbol that fills the last row
  uint32_t escape_start;
  codec::Checksum pdf_checksum;
};

struct alignas(16) HansBlock {
  codec::BlockHeader header;
  codec::Extent extent;
  std::array<uint32_t, codec::kStreams> stream_offsets;  // in the encoder's room for this block
};

// Why the decoder could not find the blocks.
struct HansFault {
  enum Kind : uint32_t { kNone, kHeader, kFixedIsShort, kVarIsShort, kBlockSize, kTotals };

  Kind kind;
  uint32_t block;
  int64_t bytes;  // that the block needs the buffer to have, or that it claims
};

// In the order in which the CPU's decoder notices them.
enum class BlockDamage : uint32_t { kHeader, kChecksum, kStream };

// All that the host needs to put a failure into words.
struct HansReport {
  codec::HansHeader header;
  codec::Checksum pdf_checksum;
  HansFault fault;
  uint32_t damage;  // the least of 4 * block + BlockDamage, or kNoDamagedBlock
};

struct alignas(16) HansState {
  EncodeEntry by_symbol[256];
  uint32_t
      by_slot[1 << codec::kWideProbabilityBits];  // frequency << 20 | (slot - start) << 8 | symbol
  uint64_t counts[256];
  HansTable table;
  HansReport report;
};

// Every buffer is dense, and aligned to 16 bytes.
struct HansJob {
  uint8_t* elements = nullptr;
  uint8_t* mantissa = nullptr;
  uint8_t* fixed = nullptr;
  uint8_t* var = nullptr;
  int32_t* pdf = nullptr;
  int64_t count = 0;
  int64_t fixed_bytes = 0;
  int64_t var_bytes = 0;
  int element_bytes = 0;
  int cores = 0;  // the decoder has them from the header
  bool statistic = false;
  bool reshuff = false;

  HansState* state = nullptr;
  HansBlock* blocks = nullptr;
  uint8_t* room = nullptr;  // the encoder's: a byte for each element
};

}  // namespace foothill::gpu
