// The decoder: check the header and find the blocks, then decode them all at once. Whatever the
// bytes are, it reads only what the first kernel has found to be inside the buffers.
#pragma once

#include "engines/cuda/device/hans_table.h"

namespace foothill::cuda {

using gpu::HansFault;

// One block. It derives the table, and a thread for each core follows that core's chain of sizes.
struct HansOpen {
  static constexpr int kThreads = TableMaker::kThreads;
  using Job = HansJob;

  struct Shared {
    codec::HansHeader header;
    TableMaker maker;
    DraftTable draft;
    HansFault faults[codec::kHansMaxCores];
    uint32_t var_loops[codec::kHansMaxCores];
  };

  static FOOTHILL_DEVICE void Run(const Job& job, Shared& shared) {
    const codec::HansHeader& header = shared.header;
    gpu::HansReport* report = &job.state->report;
    Sums own;
    if (const int slot = ThreadIndex(); slot < kHeaderSlots) {
      const auto value = Load<uint32_t>(job.fixed + 4 * slot);
      SetSlot(shared.header, slot, value);
      Store(value, reinterpret_cast<uint32_t*>(&report->header) + slot);
      if (slot < kCheckedSlots) own.Add(value, 4 * slot);
    }
    const codec::Checksum checksum = shared.maker.sums.Total(own);
    const codec::Checksum pdf_checksum =
        shared.maker.TakePdf(Load<int32_t>(job.pdf + ThreadIndex()));
    const bool is_sound =
        header.magic == codec::kHansMagic && header.version == codec::kHansVersion &&
        header.checksum == checksum && header.pdf_checksum == pdf_checksum &&
        header.loops * codec::kHansLoop == job.count &&
        header.element_bytes == static_cast<uint32_t>(job.element_bytes) &&
        header.reshuff == (job.reshuff ? 1U : 0U) && codec::HasPossibleLayout(header, job.count);
    if (is_sound) {
      // The first warp makes the table while the next two follow the chains.
      if (const int core = ThreadIndex() - kWarp; core < 0) {
        shared.draft.Derive(shared.maker.histogram, static_cast<Mode>(header.table_mode));
      } else if (core < codec::kHansMaxCores) {
        shared.faults[core] = FindBlocks(job, header, core, shared.var_loops[core]);
      }
      SyncBlock();
      shared.maker.Publish(shared.draft, pdf_checksum, job.state);
    }
    if (ThreadIndex() != 0) return;
    Store(pdf_checksum, &report->pdf_checksum);
    Store(is_sound ? FirstFault(shared) : HansFault{HansFault::kHeader, 0, 0}, &report->fault);
    Store(uint32_t{gpu::kNoDamagedBlock}, &report->damage);
  }

  static FOOTHILL_DEVICE HansFault Overrun(const Job& job, const codec::Extent& extent,
                                           uint32_t block) {
    const int64_t fixed_end = extent.fixed_offset + extent.fixed_size;
    const int64_t var_end = extent.var_offset + extent.var_size;
    if (extent.fixed_size > 0 && fixed_end > job.fixed_bytes)
      return {HansFault::kFixedIsShort, block, fixed_end};
    if (extent.var_size > 0 && var_end > job.var_bytes)
      return {HansFault::kVarIsShort, block, var_end};
    return {};
  }

  static FOOTHILL_DEVICE HansFault FindBlocks(const Job& job, const codec::HansHeader& header,
                                              int core, uint32_t& var_loops) {
    const HansFault wrong_totals{HansFault::kTotals, 0, 0};
    const auto cores = static_cast<int>(header.cores);
    const codec::HansPartition partition(job.count, cores);
    CorePlacer placer(header, core);
    // Some core before this one is then at fault too. Going on would make misaligned reads.
    if ((placer.fixed_start | placer.var_start) % kBlockHeaderBytes != 0) return wrong_totals;
    for (int64_t n = partition.FirstBlock(core); core < cores && n < partition.FirstBlock(core + 1);
         ++n) {
      const auto block = static_cast<uint32_t>(n);
      const codec::Extent front = placer.Next(kBlockHeaderBytes);
      if (const HansFault fault = Overrun(job, front, block); fault.kind != HansFault::kNone)
        return fault;
      const uint8_t* bytes = BlockBytes(job, front).At(0);
      const Packet parts[2] = {Load<Packet>(bytes), Load<Packet>(bytes + kChunk)};
      const uint32_t size = parts[0].words[2];
      const size_t count = partition.BlockOf(core, n).count;
      if (!codec::IsPossibleBlockSize(size, count)) return {HansFault::kBlockSize, block, size};
      const codec::Extent extent = placer.Append(count, size);
      if (const HansFault fault = Overrun(job, extent, block); fault.kind != HansFault::kNone)
        return fault;
      Store(parts[0], &job.blocks[n].header);
      Store(parts[1], &job.blocks[n].header.stream_sizes);
      Store(extent, &job.blocks[n].extent);
    }
    var_loops = placer.var_loops;
    const bool adds_up =
        placer.fixed_used == header.fixed_bytes[core] && placer.var_used == header.var_bytes[core];
    return adds_up ? HansFault{} : wrong_totals;
  }

  static FOOTHILL_DEVICE HansFault FirstFault(const Shared& shared) {
    uint32_t var_loops = 0;
    for (int core = 0; core < codec::kHansMaxCores; ++core) {
      if (shared.faults[core].kind != HansFault::kNone) return shared.faults[core];
      var_loops += shared.var_loops[core];
    }
    const codec::HansHeader& header = shared.header;
    const bool adds_up =
        header.var_loops == var_loops && header.fixed_loops == header.loops - var_loops;
    return {adds_up ? HansFault::kNone : HansFault::kTotals, 0, 0};
  }
};

inline constexpr int kRingBytes = 2048;

// One warp's stream, which it reads through a ring in shared memory. A damaged stream can make the
// cursor run on, but only around that ring. It sums each packet that it owns for the checksum.
template <Mode kMode>
class StreamReader {
 public:
  // The stream is the block's bytes from `begin` to `end`. It owns the packets that end in it, and
  // the last stream the padding too.
  FOOTHILL_DEVICE StreamReader(const BlockBytes& bytes, int begin, int end, int owned_end,
                               Packet* ring)
      : bytes_(bytes),
        ring_(ring),
        cursor_(begin),
        end_(end),
        loaded_(begin / kChunk * kChunk),
        owned_end_(owned_end) {}

  // False if a state is out of range.
  FOOTHILL_DEVICE bool Begin(Sums& sums) {
    FillForTile(sums);
    state_ = Read<Rules::kStateBytes>(cursor_ + Lane() * Rules::kStateBytes);
    cursor_ += kWarp * Rules::kStateBytes;
    return state_ >= Rules::kLeastState && state_ < Rules::kStateLimit;
  }

  FOOTHILL_DEVICE void FillForTile(Sums& sums) {
    constexpr int kMostTileBytes = kTileRows * codec::kMaxGroupBytes;
    static_assert(kMostTileBytes + kWarp * kChunk <= kRingBytes);
    SyncWarp();
    while (loaded_ - cursor_ < kMostTileBytes) LoadMore(sums);
    SyncWarp();
  }

  FOOTHILL_DEVICE uint8_t Get(const uint32_t* by_slot, uint32_t escape_start) {
    const uint32_t slot = state_ % (1U << Rules::kBits);
    const uint32_t entry = by_slot[slot];
    state_ = (entry >> 20) * (state_ >> Rules::kBits) + (entry >> 8 & 0xFFF);
    const bool is_low = state_ < Rules::kLeastState;
    const uint32_t low = Ballot(is_low);
    if (is_low) {
      state_ = state_ << 8 * Rules::kRefillBytes |
               Read<Rules::kRefillBytes>(cursor_ + RankIn(low) * Rules::kRefillBytes);
    }
    cursor_ += PopCount(low) * Rules::kRefillBytes;
    uint32_t symbol = entry;
    if (const uint32_t escaping = Ballot(slot >= escape_start); escaping != 0) {
      if (slot >= escape_start) symbol = Read<1>(cursor_ + RankIn(escaping));
      cursor_ += PopCount(escaping);
    }
    return static_cast<uint8_t>(symbol);
  }

  // False unless it ends as it must.
  FOOTHILL_DEVICE bool Finish(Sums& sums) {
    SyncWarp();
    while (loaded_ < owned_end_) LoadMore(sums);
    return cursor_ == end_ && state_ == Rules::kLeastState;
  }

 private:
  using Rules = Rans<kMode>;

  FOOTHILL_DEVICE void LoadMore(Sums& sums) {
    const int at = loaded_ + Lane() * kChunk;
    Packet packet{};
    if (at < end_ || at < owned_end_) packet = Load<Packet>(bytes_.At(at));
    if (at < owned_end_) sums.AddOfBlock(packet, at);
    ring_[static_cast<uint32_t>(at) % kRingBytes / kChunk] = packet;
    loaded_ += kWarp * kChunk;
  }

  template <int kBytes>
  FOOTHILL_DEVICE uint32_t Read(int at) const {
    const auto* ring = reinterpret_cast<const uint8_t*>(ring_);
    uint32_t value = 0;
    FOOTHILL_UNROLL
    for (int i = 0; i < kBytes; ++i)
      value |= uint32_t{ring[static_cast<uint32_t>(at + i) % kRingBytes]} << 8 * i;
    return value;
  }

  BlockBytes bytes_;
  Packet* ring_;
  int cursor_;
  int end_;
  int loaded_;
  int owned_end_;
  uint32_t state_ = 0;
};

// A block of threads for each block of the format, and a warp for each of its streams. The host
// does not know the number of cores, so there are a few blocks too many.
template <int kBytes>
struct HansDecodeBlocks {
  static constexpr int kThreads = kStreamCount * kWarp;
  static constexpr int kBlocksAtOnce = kCodersAtOnce;
  using Job = HansJob;

  // kCodersAtOnce of these fit a multiprocessor of sm_90.
  struct Shared {
    Packet rings[kStreamCount][kRingBytes / kChunk];
    Packet symbols[kStreamCount][kWarp];  // of a tile, row after row
    uint32_t by_slot[1 << codec::kWideProbabilityBits];
    SumsOfWarps<kThreads> sums;
  };

  struct Target {
    uint8_t* elements;
    const uint8_t* mantissa;
    int count;
  };

  static FOOTHILL_DEVICE void Run(const Job& job, Shared& shared) {
    gpu::HansReport* report = &job.state->report;
    if (Load<uint32_t>(&report->fault.kind) != HansFault::kNone) return;
    const codec::HansPartition partition(job.count, Load<int32_t>(&report->header.cores));
    if (BlockIndex() >= partition.blocks()) return;
    const codec::BlockPlace place = partition.Block(BlockIndex());
    const Target target{job.elements + place.first * kBytes,
                        job.mantissa + place.first * (kBytes - 1), static_cast<int>(place.count)};
    const auto table = Load<gpu::HansTable>(&job.state->table);
    const auto header = Load<codec::BlockHeader>(&job.blocks[BlockIndex()].header);
    const BlockBytes bytes(job, Load<codec::Extent>(&job.blocks[BlockIndex()].extent));
    const auto refuse = [&](gpu::BlockDamage damage) {
      LowerGlobal(&report->damage, 4 * BlockIndex() + static_cast<uint32_t>(damage));
    };
    if (!codec::IsConsistent(header, table.mode, place.count)) {
      if (ThreadIndex() == 0) refuse(gpu::BlockDamage::kHeader);
      return;
    }

    Sums own;
    if (ThreadIndex() == 0) AddHeader(header, BlockIndex(), own);
    bool ended_well = true;
    if (header.mode == Mode::kNarrow) {
      ended_well = Decode<Mode::kNarrow>(job, table, header, bytes, target, shared, own);
    } else if (header.mode == Mode::kWide) {
      ended_well = Decode<Mode::kWide>(job, table, header, bytes, target, shared, own);
    } else {
      MergeUncoded(header, bytes, target, own);
    }
    if (!ended_well) refuse(gpu::BlockDamage::kStream);
    const codec::Checksum checksum = shared.sums.Total(own);
    if (ThreadIndex() == 0 && checksum != header.checksum) refuse(gpu::BlockDamage::kChecksum);
  }

  static FOOTHILL_DEVICE void MergeUncoded(const codec::BlockHeader& header,
                                           const BlockBytes& bytes, const Target& target,
                                           Sums& own) {
    for (int at = ThreadIndex() * kChunk; at < target.count; at += kThreads * kChunk) {
      Packet symbols = Repeated(header.symbol);
      if (header.mode == Mode::kRaw) {
        symbols = Load<Packet>(bytes.At(kBlockHeaderBytes + at));
        own.AddOfBlock(symbols, kBlockHeaderBytes + at);
      }
      Merged(symbols, Plane<kBytes - 1>::At(target.mantissa, at)).StoreAt(target.elements, at);
    }
  }

  // False in a lane whose state, or whose stream, does not begin and end as it must.
  template <Mode kMode>
  static FOOTHILL_DEVICE bool Decode(const Job& job, const gpu::HansTable& table,
                                     const codec::BlockHeader& header, const BlockBytes& bytes,
                                     const Target& target, Shared& shared, Sums& own) {
    for (int slot = ThreadIndex(); slot < 1 << Rans<kMode>::kBits; slot += kThreads)
      shared.by_slot[slot] = Load<uint32_t>(&job.state->by_slot[slot]);
    SyncBlock();

    int begin = kBlockHeaderBytes;
    int end = kBlockHeaderBytes;
    FOOTHILL_UNROLL
    for (int stream = 0; stream < kStreamCount; ++stream) {
      const auto size = static_cast<int>(header.stream_sizes[stream]);
      begin += stream < WarpIndex() ? size : 0;
      end += stream <= WarpIndex() ? size : 0;
    }
    const int owned_end =
        WarpIndex() == kStreamCount - 1 ? static_cast<int>(header.size) : end / kChunk * kChunk;
    StreamReader<kMode> reader(bytes, begin, end, owned_end, shared.rings[WarpIndex()]);
    const bool began_well = reader.Begin(own);
    Packet* tile = shared.symbols[WarpIndex()];
    FOOTHILL_NO_UNROLL
    for (int first = 0; first < target.count; first += kTileElements) {
      const int chunk = first + ChunkInTile();
      // It arrives while the tile is decoded.
      Plane<kBytes - 1> rest{};
      if (chunk < target.count) rest = Plane<kBytes - 1>::At(target.mantissa, chunk);
      reader.FillForTile(own);
      const int rows = RowsInTile(first, target.count);
      for (int row = 0; row < rows; ++row) {
        reinterpret_cast<uint8_t*>(tile)[row * kWarp + Lane()] =
            reader.Get(shared.by_slot, table.escape_start);
      }
      SyncWarp();
      if (chunk < target.count) Merged(tile[Lane()], rest).StoreAt(target.elements, chunk);
    }
    return reader.Finish(own) && began_well;
  }
};

}  // namespace foothill::cuda
