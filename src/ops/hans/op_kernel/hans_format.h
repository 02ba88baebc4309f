// The stream's constants and layout, as docs/hans-format.md gives them.
#pragma once

#include <cstdint>

namespace hans_op {

constexpr int64_t kLoop = 64;  // this and the next four count elements
constexpr int64_t kTile = 4096;
constexpr int64_t kBlock = 131072;
constexpr int64_t kLeastPerCore = 32768;
constexpr int64_t kMostPerCore = int64_t{2047} << 20;
constexpr int64_t kMostCores = 56;
constexpr int64_t kSymbols = 256;
constexpr int64_t kPdfBytes = 4 * kSymbols;
constexpr int64_t kAlignment = 32;

// A row is one group from each stream, so one step of every lane.
constexpr int64_t kStreams = 4;
constexpr int64_t kLanes = 32;
constexpr int64_t kRow = kStreams * kLanes;

constexpr uint32_t kMagic = 12138;
constexpr uint32_t kVersion = 1;

enum Mode : uint32_t { kRaw = 1, kConstant, kNarrow, kWide };

// The header's slots of 32 bits.
enum HeaderSlot {
  kMagicSlot,
  kCoresSlot,
  kLoopsSlot,
  kFixedLoopsSlot,
  kVarLoopsSlot,
  kVersionSlot,
  kPdfChecksumSlots,
  kFixedBytesSlots = 8,
  kVarBytesSlots = 64,
  kRoomSlots = 120,
  kReshuffSlot = 122,
  kElementBytesSlot,
  kTableModeSlot,
  kReservedSlot,
  kHeaderChecksumSlots,
  kHeaderSlots = 128
};
constexpr int64_t kHeaderBytes = int64_t{4} * kHeaderSlots;

// Those of a block's header. A constant block's symbol is in the second byte of the mode's.
enum BlockSlot { kBlockChecksumSlots, kSizeSlot = 2, kModeSlot, kStreamSizeSlots, kBlockSlots = 8 };
constexpr int64_t kBlockHeaderBytes = int64_t{4} * kBlockSlots;

struct Coding {
  int32_t probability_bits;
  int32_t most_entries;
  int64_t rarity;
  int32_t state_bytes;
  int32_t lowest_state_bits;
  int32_t refill_bytes;
};

constexpr Coding CodingOf(uint32_t mode) {
  return mode == kNarrow ? Coding{8, 15, 2048, 2, 8, 1} : Coding{12, 255, 16384, 4, 15, 2};
}

constexpr int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t RoundUp(int64_t a, int64_t b) { return CeilDiv(a, b) * b; }

struct CoreShare {
  int64_t first;  // element
  int64_t count;
  int64_t first_block;
};

constexpr CoreShare ShareOf(int64_t count, int64_t cores, int64_t core) {
  const int64_t each = count / kLoop / cores * kLoop;
  return {core * each, core + 1 < cores ? each : count - core * each, core * CeilDiv(each, kBlock)};
}

}  // namespace hans_op
