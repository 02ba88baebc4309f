// Where the parts of a HANS stream lie: its header, and each core's blocks in `fixed` and `var`.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/block_header.h"
#include "codec/table.h"

namespace foothill::codec {

inline constexpr uint32_t kHansMagic = 12138;
inline constexpr uint32_t kHansVersion = 1;
inline constexpr int64_t kHansLoop = 64;  // elements
inline constexpr int64_t kHansLeastPerCore = 32768;
inline constexpr int kHansMaxCores = 56;
inline constexpr int64_t kHansMaxPerCore = int64_t{2047} << 20;  // its bytes must fit an int32
inline constexpr int64_t kHansMaxElements = int64_t{1} << 36;    // and so must the loops

struct HansHeader {
  uint32_t magic = kHansMagic;
  uint32_t cores = 0;
  uint32_t loops = 0;
  uint32_t fixed_loops = 0;
  uint32_t var_loops = 0;
  uint32_t version = kHansVersion;
  Checksum pdf_checksum;
  std::array<uint32_t, kHansMaxCores> fixed_bytes{};
  std::array<uint32_t, kHansMaxCores> var_bytes{};
  uint64_t slot_bytes = 0;  // each core's room in `fixed`; 0 with reshuff
  uint32_t reshuff = 0;
  uint32_t element_bytes = 0;
  uint32_t table_mode = 0;
  uint32_t reserved = 0;
  Checksum checksum;  // of all that comes before

  Checksum ComputeChecksum() const;
  bool operator==(const HansHeader&) const = default;
};
inline constexpr int64_t kHansHeaderBytes = 512;
static_assert(sizeof(HansHeader) == kHansHeaderBytes);

// The operator's histogram, as its caller holds it.
using Pdf = std::array<int32_t, 256>;

Checksum PdfChecksum(const Pdf& pdf);

// Negative counts become 0.
Histogram HistogramOf(const Pdf& pdf);

constexpr int HansCores(int64_t count, int vector_cores) {
  return static_cast<int>(
      std::min<int64_t>(count / kHansLeastPerCore, std::min(vector_cores, int{kHansMaxCores})));
}

constexpr bool HasPossibleLayout(const HansHeader& header, int64_t count) {
  const auto mode = static_cast<Mode>(header.table_mode);
  return header.cores >= 1 &&
         header.cores <= static_cast<uint32_t>(HansCores(count, kHansMaxCores)) &&
         count / header.cores <= kHansMaxPerCore && header.slot_bytes % kBlockAlignment == 0 &&
         header.slot_bytes <= (header.reshuff == 0 ? uint64_t{1} << 56 : 0) &&
         header.reserved == 0 && header.table_mode <= UINT8_MAX &&
         (mode == Mode::kRaw || mode == Mode::kNarrow || mode == Mode::kWide);
}

// The bytes that `fixed` and `var` need between them, however they are divided.
int64_t HansBound(int64_t count, int cores);

struct BlockPlace {
  int core = 0;
  int64_t first = 0;  // element
  size_t count = 0;
};

// Divides the elements among cores, and each core's among blocks, which are numbered throughout.
class HansPartition {
 public:
  constexpr HansPartition(int64_t count, int cores)
      : count_(count),
        cores_(cores),
        per_core_(count / kHansLoop / cores * kHansLoop),
        blocks_per_core_(DivideUp(per_core_, kBlock)),
        blocks_((cores - 1) * blocks_per_core_ +
                DivideUp(count - (cores - 1) * per_core_, kBlock)) {}

  constexpr int64_t blocks() const { return blocks_; }

  // For one core past the last, it is the number of blocks.
  constexpr int64_t FirstBlock(int core) const {
    return core == cores_ ? blocks_ : core * blocks_per_core_;
  }

  constexpr BlockPlace Block(int64_t number) const {
    return BlockOf(static_cast<int>(std::min<int64_t>(number / blocks_per_core_, cores_ - 1)),
                   number);
  }

  constexpr BlockPlace BlockOf(int core, int64_t number) const {
    const int64_t first = core * per_core_ + (number - core * blocks_per_core_) * kBlock;
    const int64_t core_end = core == cores_ - 1 ? count_ : (core + 1) * per_core_;
    return {core, first, static_cast<size_t>(std::min(int64_t{kBlock}, core_end - first))};
  }

  size_t LargestBlock() const;

 private:
  static constexpr auto kBlock = static_cast<int64_t>(kBlockElements);

  int64_t count_;
  int cores_;
  int64_t per_core_;  // the last core takes the remainder too
  int64_t blocks_per_core_;
  int64_t blocks_;
};

// A block's bytes: some in `fixed`, and the others in `var`.
struct Extent {
  int64_t fixed_offset = 0;
  int64_t fixed_size = 0;
  int64_t var_offset = 0;
  int64_t var_size = 0;
};

// Lays blocks out one after another, and keeps count in a header. The encoder stores that header,
// and the decoder compares it with the stored one.
class HansPlacer {
 public:
  // Takes the layout from `header`, and starts its counts at zero.
  explicit HansPlacer(const HansHeader& header);

  // Where the core's next `size` bytes lie. Cores come in order.
  Extent Next(int core, int64_t size) const;
  Extent Append(const BlockPlace& block, int64_t size);

  const HansHeader& header() const { return header_; }

 private:
  HansHeader header_;
  int64_t fixed_used_ = 0;
  int64_t var_used_ = 0;
};

}  // namespace foothill::codec
