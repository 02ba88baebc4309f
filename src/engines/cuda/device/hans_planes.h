// What the HANS kernels share: 16 elements as symbols and mantissa, checksums, and blocks' places.
#pragma once

#include <cstring>

#include "engines/cuda/device/device.h"
#include "engines/cuda/host/hans_job.h"

namespace foothill::cuda {

using codec::Mode;
using gpu::HansJob;

inline constexpr int kChunk = sizeof(Packet);  // the elements whose symbols fill a packet
inline constexpr int kStreamCount = codec::kStreams;
inline constexpr int kBlockHeaderBytes = sizeof(codec::BlockHeader);

// A block is coded from end to end by one block of threads, so a second wave of them costs almost
// as much as the first. With this many on each multiprocessor, an H100 takes 256 MiB of bf16 in
// one.
inline constexpr int kCodersAtOnce = 8;

// A warp takes its stream in tiles of 16 rows, and each lane moves half a row's group.
inline constexpr int kRowElements = codec::kRow;
inline constexpr int kTileRows = kWarp * kChunk / codec::kGroup;
inline constexpr int kTileElements = kTileRows * kRowElements;
static_assert(codec::kGroup == kWarp);

FOOTHILL_DEVICE int ChunkInTile() {
  return Lane() / 2 * kRowElements + WarpIndex() * kWarp + Lane() % 2 * kChunk;
}

FOOTHILL_DEVICE int RowsInTile(int first, int count) {
  const int rows = (count - first + kRowElements - 1) / kRowElements;
  return rows < kTileRows ? rows : kTileRows;
}

template <Mode kMode>
struct Rans {
  static constexpr bool kIsNarrow = kMode == Mode::kNarrow;
  static constexpr int kBits =
      kIsNarrow ? codec::kNarrowProbabilityBits : codec::kWideProbabilityBits;
  static constexpr int kRefillBytes = kIsNarrow ? 1 : 2;
  static constexpr int kStateBytes = kIsNarrow ? 2 : 4;
  static constexpr uint32_t kLeastState = kIsNarrow ? 1U << 8 : 1U << 15;
  static constexpr uint32_t kStateLimit = kLeastState << 8 * kRefillBytes;
};

// Of a chunk: kBytes of each element.
template <int kBytes>
struct Plane {
  static FOOTHILL_DEVICE Plane At(const uint8_t* plane, int64_t element) {
    Plane loaded;
    FOOTHILL_UNROLL
    for (int i = 0; i < kBytes; ++i)
      loaded.packets[i] = Load<Packet>(plane + element * kBytes + i * kChunk);
    return loaded;
  }

  FOOTHILL_DEVICE void StoreAt(uint8_t* plane, int64_t element) const {
    FOOTHILL_UNROLL
    for (int i = 0; i < kBytes; ++i) Store(packets[i], plane + element * kBytes + i * kChunk);
  }

  FOOTHILL_DEVICE uint32_t& operator[](int word) { return packets[word / 4].words[word % 4]; }
  FOOTHILL_DEVICE uint32_t operator[](int word) const { return packets[word / 4].words[word % 4]; }

  Packet packets[kBytes];
};

FOOTHILL_DEVICE Packet Repeated(uint8_t symbol) {
  const uint32_t word = symbol * 0x01010101U;
  return {{word, word, word, word}};
}

template <int kBytes>
FOOTHILL_DEVICE Packet SymbolsOf(const Plane<kBytes>& e) {
  Packet symbols;
  FOOTHILL_UNROLL
  for (int i = 0; i < 4; ++i) {
    if constexpr (kBytes == 2) {
      symbols.words[i] = PickBytes(e[2 * i], e[2 * i + 1], 0x7531);
    } else {
      symbols.words[i] = PickBytes(PickBytes(e[4 * i], e[4 * i + 1], 0x73),
                                   PickBytes(e[4 * i + 2], e[4 * i + 3], 0x73), 0x5410);
    }
  }
  return symbols;
}

template <int kBytes>
FOOTHILL_DEVICE Plane<kBytes - 1> MantissaOf(const Plane<kBytes>& e) {
  Plane<kBytes - 1> rest;
  FOOTHILL_UNROLL
  for (int i = 0; i < 4; ++i) {
    if constexpr (kBytes == 2) {
      rest[i] = PickBytes(e[2 * i], e[2 * i + 1], 0x6420);
    } else {
      rest[3 * i] = PickBytes(e[4 * i], e[4 * i + 1], 0x4210);
      rest[3 * i + 1] = PickBytes(e[4 * i + 1], e[4 * i + 2], 0x5421);
      rest[3 * i + 2] = PickBytes(e[4 * i + 2], e[4 * i + 3], 0x6542);
    }
  }
  return rest;
}

template <int kRestBytes>
FOOTHILL_DEVICE Plane<kRestBytes + 1> Merged(const Packet& symbols, const Plane<kRestBytes>& rest) {
  Plane<kRestBytes + 1> e;
  FOOTHILL_UNROLL
  for (int i = 0; i < 4; ++i) {
    const uint32_t top = symbols.words[i];
    if constexpr (kRestBytes == 1) {
      e[2 * i] = PickBytes(rest[i], top, 0x5140);
      e[2 * i + 1] = PickBytes(rest[i], top, 0x7362);
    } else {
      e[4 * i] = PickBytes(rest[3 * i], top, 0x4210);
      e[4 * i + 1] = PickBytes(PickBytes(rest[3 * i], rest[3 * i + 1], 0x543), top, 0x5210);
      e[4 * i + 2] = PickBytes(PickBytes(rest[3 * i + 1], rest[3 * i + 2], 0x432), top, 0x6210);
      e[4 * i + 3] = PickBytes(rest[3 * i + 2], top, 0x7321);
    }
  }
  return e;
}

// One thread's part of a checksum.
struct Sums {
  // The offset, in bytes, is from where the checksum starts.
  FOOTHILL_DEVICE void Add(uint32_t word, int offset) {
    const uint32_t both = (word & 0xFFFF) + (word >> 16);
    plain += both;
    weighted += static_cast<uint32_t>(offset / 2 + 1) * both + (word >> 16);
  }

  // At an offset in a block, whose checksum does not cover itself.
  FOOTHILL_DEVICE void AddOfBlock(const Packet& packet, int offset) {
    FOOTHILL_UNROLL
    for (int i = 0; i < 4; ++i) Add(packet.words[i], offset + 4 * i - int{sizeof(codec::Checksum)});
  }

  uint32_t plain = 0;
  uint32_t weighted = 0;
};

template <int kThreads>
struct SumsOfWarps {
  // All the block's threads call it, and get the total.
  FOOTHILL_DEVICE codec::Checksum Total(Sums own) {
    own = {WarpSum(own.plain), WarpSum(own.weighted)};
    SyncBlock();
    if (Lane() == 0) sums[WarpIndex()] = own;
    SyncBlock();
    codec::Checksum total;
    for (const Sums& warp : sums)
      total = {total.plain + warp.plain, total.weighted + warp.weighted};
    return total;
  }

  Sums sums[kThreads / kWarp];
};

// The header of the block of that number, as it adds to the block's checksum.
FOOTHILL_DEVICE void AddHeader(const codec::BlockHeader& header, uint32_t number, Sums& sums) {
  sums.plain += number;
  sums.Add(header.size, 0);
  sums.Add(static_cast<uint32_t>(header.mode) | uint32_t{header.symbol} << 8 |
               uint32_t{header.reserved} << 16,
           4);
  FOOTHILL_UNROLL
  for (int i = 0; i < kStreamCount; ++i) sums.Add(header.stream_sizes[i], 8 + 4 * i);
}

// Where a block has its bytes. Its parts are whole multiples of 32 bytes, so no packet is in both.
struct BlockBytes {
  FOOTHILL_DEVICE BlockBytes(const HansJob& job, const codec::Extent& extent)
      : fixed_size(static_cast<int>(extent.fixed_size)),
        fixed(job.fixed + (extent.fixed_size > 0 ? extent.fixed_offset : 0)),
        var(job.var + (extent.var_size > 0 ? extent.var_offset : 0)) {}

  FOOTHILL_DEVICE uint8_t* At(int offset) const {
    return offset < fixed_size ? fixed + offset : var + (offset - fixed_size);
  }

  int fixed_size;
  uint8_t* fixed;
  uint8_t* var;
};

// As codec::HansPlacer, but for one core, so that cores can go side by side. It starts where the
// header's counts for the cores before it say.
struct CorePlacer {
  FOOTHILL_DEVICE CorePlacer(const codec::HansHeader& header, int core)
      : room(header.reshuff != 0 ? INT64_MAX : static_cast<int64_t>(header.slot_bytes)),
        fixed_start(codec::kHansHeaderBytes + core * static_cast<int64_t>(header.slot_bytes)) {
    for (int before = 0; before < core; ++before) {
      if (header.reshuff != 0) fixed_start += header.fixed_bytes[before];
      var_start += header.var_bytes[before];
    }
  }

  FOOTHILL_DEVICE codec::Extent Next(int64_t size) const {
    const int64_t in_fixed = size < room - fixed_used ? size : room - fixed_used;
    return {fixed_start + fixed_used, in_fixed, var_start + var_used, size - in_fixed};
  }

  FOOTHILL_DEVICE codec::Extent Append(size_t elements, int64_t size) {
    const codec::Extent extent = Next(size);
    fixed_used += extent.fixed_size;
    var_used += extent.var_size;
    if (extent.var_size != 0) var_loops += static_cast<uint32_t>(elements / codec::kHansLoop);
    return extent;
  }

  int64_t room;
  int64_t fixed_start;
  int64_t var_start = 0;
  int64_t fixed_used = 0;
  int64_t var_used = 0;
  uint32_t var_loops = 0;
};

inline constexpr int kHeaderSlots = sizeof(codec::HansHeader) / 4;
inline constexpr int kCheckedSlots = kHeaderSlots - 2;

FOOTHILL_DEVICE uint32_t SlotOf(const codec::HansHeader& header, int slot) {
  uint32_t value = 0;
  memcpy(&value, reinterpret_cast<const uint8_t*>(&header) + 4 * slot, 4);
  return value;
}

FOOTHILL_DEVICE void SetSlot(codec::HansHeader& header, int slot, uint32_t value) {
  memcpy(reinterpret_cast<uint8_t*>(&header) + 4 * slot, &value, 4);
}

}  // namespace foothill::cuda
