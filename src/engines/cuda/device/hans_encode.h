// The encoder: code each block into its room, work out where all go, and move them there.
#pragma once

#include "engines/cuda/device/hans_planes.h"

namespace foothill::cuda {

// One warp's stream, which it writes backwards from `end`. Below `floor` it only counts.
template <Mode kMode>
class StreamWriter {
 public:
  FOOTHILL_DEVICE StreamWriter(uint8_t* room, int floor, int end)
      : room_(room), floor_(floor), cursor_(end) {}

  FOOTHILL_DEVICE void Put(uint8_t symbol, gpu::EncodeEntry entry) {
    const bool escapes = (entry.fields & 0x80) != 0;
    if (const uint32_t escaping = Ballot(escapes); escaping != 0) {
      cursor_ -= PopCount(escaping);
      if (escapes) Write<1>(symbol, cursor_ + RankIn(escaping));
    }
    const uint32_t frequency = entry.fields >> 20;
    const bool is_full = state_ >= frequency * (Rules::kStateLimit >> Rules::kBits);
    const uint32_t full = Ballot(is_full);
    cursor_ -= PopCount(full) * Rules::kRefillBytes;
    if (is_full) {
      Write<Rules::kRefillBytes>(state_, cursor_ + RankIn(full) * Rules::kRefillBytes);
      state_ >>= 8 * Rules::kRefillBytes;
    }
    const uint32_t quotient = MultiplyHigh(2 * state_, entry.reciprocal) >> (entry.fields & 31);
    state_ += (entry.fields >> 8 & 0xFFF) + quotient * ((1U << Rules::kBits) - frequency);
  }

  // Returns where the stream begins.
  FOOTHILL_DEVICE int Finish() {
    cursor_ -= kWarp * Rules::kStateBytes;
    Write<Rules::kStateBytes>(state_, cursor_ + Lane() * Rules::kStateBytes);
    return cursor_;
  }

 private:
  using Rules = Rans<kMode>;

  template <int kBytes>
  FOOTHILL_DEVICE void Write(uint32_t value, int at) const {
    if (at < floor_) return;
    FOOTHILL_UNROLL
    for (int i = 0; i < kBytes; ++i) Store(static_cast<uint8_t>(value >> 8 * i), room_ + at + i);
  }

  uint8_t* room_;
  int floor_;
  int cursor_;
  uint32_t state_ = Rules::kLeastState;
};

// A block of threads for each block of the format, and a warp for each of its streams. It also
// writes the mantissa.
template <int kBytes>
struct HansEncodeBlocks {
  static constexpr int kThreads = kStreamCount * kWarp;
  static constexpr int kBlocksAtOnce = kCodersAtOnce;
  using Job = HansJob;

  struct Shared {
    Packet symbols[kStreamCount][kWarp];  // of a tile, row after row
    gpu::EncodeEntry by_symbol[256];
    int sizes[kStreamCount];
    bool varies[kStreamCount];
  };

  struct Source {
    const uint8_t* elements;
    uint8_t* mantissa;
    uint8_t* room;  // `count` bytes, as streams that need more are of no use
    int count;
    uint8_t first_symbol;
    uint8_t padding;
    Mode mode;
  };

  struct Coded {
    int begin;
    bool varies;  // whether any symbol differs from the block's first
  };

  static FOOTHILL_DEVICE void Run(const Job& job, Shared& shared) {
    const codec::BlockPlace place = codec::HansPartition(job.count, job.cores).Block(BlockIndex());
    const auto table = Load<gpu::HansTable>(&job.state->table);
    const uint8_t* elements = job.elements + place.first * kBytes;
    const Source source{elements,
                        job.mantissa + place.first * (kBytes - 1),
                        job.room + place.first,
                        static_cast<int>(place.count),
                        Load<uint8_t>(elements + kBytes - 1),
                        table.padding,
                        table.mode};
    for (int s = ThreadIndex(); s < 256 && table.mode != Mode::kRaw; s += kThreads)
      shared.by_symbol[s] = Load<gpu::EncodeEntry>(&job.state->by_symbol[s]);
    SyncBlock();

    // Each stream first gets a quarter of the room. In the rare block where that is too little for
    // one, though enough for all, they are coded again at their now known sizes.
    const int quarter = source.count / kStreamCount;
    int floor = WarpIndex() * quarter;
    int end = floor + quarter;
    FOOTHILL_NO_UNROLL
    for (bool is_first = true;; is_first = false) {
      const Coded coded = source.mode == Mode::kWide
                              ? Code<Mode::kWide>(source, shared, floor, end)
                              : Code<Mode::kNarrow>(source, shared, floor, end);
      if (Lane() == 0) {
        Store(static_cast<uint32_t>(coded.begin),
              job.blocks[BlockIndex()].stream_offsets.data() + WarpIndex());
      }
      if (!is_first) return;
      if (Lane() == 0) {
        shared.sizes[WarpIndex()] = end - coded.begin;
        shared.varies[WarpIndex()] = coded.varies;
      }
      SyncBlock();
      const codec::BlockHeader header = HeaderOf(source, shared);
      if (ThreadIndex() == 0) Store(header, &job.blocks[BlockIndex()].header);
      bool fits = true;
      floor = 0;
      FOOTHILL_UNROLL
      for (int stream = 0; stream < kStreamCount; ++stream) {
        fits = fits && static_cast<int>(header.stream_sizes[stream]) <= quarter;
        floor += stream < WarpIndex() ? shared.sizes[stream] : 0;
      }
      if (fits) return;
      end = floor + shared.sizes[WarpIndex()];
    }
  }

  // With a raw table, it only splits the elements.
  template <Mode kMode>
  static FOOTHILL_DEVICE Coded Code(const Source& source, Shared& shared, int floor, int end) {
    StreamWriter<kMode> writer(source.room, floor, end);
    Packet* tile = shared.symbols[WarpIndex()];
    const uint32_t usual = Repeated(source.first_symbol).words[0];
    uint32_t differences = 0;
    int first = (source.count - 1) / kTileElements * kTileElements;
    Plane<kBytes> next{};
    if (first + ChunkInTile() < source.count)
      next = Plane<kBytes>::At(source.elements, first + ChunkInTile());
    FOOTHILL_NO_UNROLL
    for (; first >= 0; first -= kTileElements) {
      const int chunk = first + ChunkInTile();
      Packet symbols = Repeated(source.padding);
      if (chunk < source.count) {
        symbols = SymbolsOf(next);
        MantissaOf(next).StoreAt(source.mantissa, chunk);
        FOOTHILL_UNROLL
        for (const uint32_t word : symbols.words) differences |= word ^ usual;
      }
      // It arrives while this tile is coded.
      if (first > 0) next = Plane<kBytes>::At(source.elements, chunk - kTileElements);
      if (source.mode == Mode::kRaw) continue;
      SyncWarp();
      tile[Lane()] = symbols;
      SyncWarp();
      for (int row = RowsInTile(first, source.count) - 1; row >= 0; --row) {
        const uint8_t symbol = reinterpret_cast<const uint8_t*>(tile)[row * kWarp + Lane()];
        writer.Put(symbol, shared.by_symbol[symbol]);
      }
    }
    return {source.mode == Mode::kRaw ? end : writer.Finish(), Ballot(differences != 0) != 0};
  }

  // But for its checksum.
  static FOOTHILL_DEVICE codec::BlockHeader HeaderOf(const Source& source, const Shared& shared) {
    int body = 0;
    bool varies = false;
    FOOTHILL_UNROLL
    for (int stream = 0; stream < kStreamCount; ++stream) {
      body += shared.sizes[stream];
      varies = varies || shared.varies[stream];
    }
    codec::BlockHeader header;
    if (!varies) {
      header.mode = Mode::kConstant;
      header.symbol = source.first_symbol;
      body = 0;
    } else if (source.mode == Mode::kRaw || body >= source.count) {
      body = source.count;
    } else {
      header.mode = source.mode;
      FOOTHILL_UNROLL
      for (int stream = 0; stream < kStreamCount; ++stream)
        header.stream_sizes[stream] = static_cast<uint32_t>(shared.sizes[stream]);
    }
    header.size = static_cast<uint32_t>(codec::MaxBlockBytes(static_cast<size_t>(body)));
    return header;
  }
};

// One block, with a thread for each core and for each slot of the header, which it writes.
struct HansPlaceBlocks {
  static constexpr int kThreads = kHeaderSlots;
  using Job = HansJob;

  struct Shared {
    codec::HansHeader header;
    SumsOfWarps<kThreads> sums;
  };

  static FOOTHILL_DEVICE void Run(const Job& job, Shared& shared) {
    codec::HansHeader& header = shared.header;
    const int core = ThreadIndex();
    SetSlot(header, ThreadIndex(), 0);
    SyncBlock();
    if (ThreadIndex() == 0) Describe(job, header);
    SyncBlock();

    // The first pass gives the cores' sizes, which the second needs to know where each starts.
    CorePlacer sizes(header, 0);
    if (core < job.cores) Place(job, core, sizes, false);
    if (core < job.cores) {
      header.fixed_bytes[core] = static_cast<uint32_t>(sizes.fixed_used);
      header.var_bytes[core] = static_cast<uint32_t>(sizes.var_used);
      AddToShared(&header.var_loops, sizes.var_loops);
      AddToShared(&header.fixed_loops, 0 - sizes.var_loops);
    }
    SyncBlock();
    if (core < job.cores) {
      CorePlacer placer(header, core);
      Place(job, core, placer, true);
    }

    const int slot = ThreadIndex();
    uint32_t value = SlotOf(header, slot);
    Sums own;
    own.Add(value, 4 * slot);
    const codec::Checksum checksum = shared.sums.Total(own);
    if (slot >= kCheckedSlots) value = slot == kCheckedSlots ? checksum.plain : checksum.weighted;
    Store(value, job.fixed + 4 * slot);
  }

  static FOOTHILL_DEVICE void Describe(const Job& job, codec::HansHeader& header) {
    const auto table = Load<gpu::HansTable>(&job.state->table);
    const auto share = static_cast<uint64_t>(job.fixed_bytes - codec::kHansHeaderBytes) / job.cores;
    header.magic = codec::kHansMagic;
    header.version = codec::kHansVersion;
    header.cores = static_cast<uint32_t>(job.cores);
    header.loops = header.fixed_loops = static_cast<uint32_t>(job.count / codec::kHansLoop);
    header.pdf_checksum = table.pdf_checksum;
    header.slot_bytes = job.reshuff ? 0 : share - share % codec::kBlockAlignment;
    header.reshuff = job.reshuff ? 1 : 0;
    header.element_bytes = static_cast<uint32_t>(job.element_bytes);
    header.table_mode = static_cast<uint32_t>(table.mode);
  }

  static FOOTHILL_DEVICE void Place(const Job& job, int core, CorePlacer& placer, bool stores) {
    const codec::HansPartition partition(job.count, job.cores);
    for (int64_t n = partition.FirstBlock(core); n < partition.FirstBlock(core + 1); ++n) {
      const codec::Extent extent = placer.Append(partition.BlockOf(core, n).count,
                                                 Load<uint32_t>(&job.blocks[n].header.size));
      if (stores) Store(extent, &job.blocks[n].extent);
    }
  }
};

// Writes each block where it belongs, in whole packets, which matters most where `var` is the
// host's memory.
template <int kBytes>
struct HansPackBlocks {
  static constexpr int kThreads = 256;
  using Job = HansJob;
  using Shared = SumsOfWarps<kThreads>;

  static FOOTHILL_DEVICE void Run(const Job& job, Shared& shared) {
    const int64_t first = codec::HansPartition(job.count, job.cores).Block(BlockIndex()).first;
    const auto block = Load<gpu::HansBlock>(&job.blocks[BlockIndex()]);
    const codec::BlockHeader& header = block.header;
    const BlockBytes bytes(job, block.extent);
    Sums own;
    for (int at = ThreadIndex() * kChunk; at + kBlockHeaderBytes < static_cast<int>(header.size);
         at += kThreads * kChunk) {
      const Packet packet = header.mode == Mode::kRaw
                                ? SymbolsOf(Plane<kBytes>::At(job.elements, first + at))
                                : Gathered(block, job.room + first, at);
      own.AddOfBlock(packet, kBlockHeaderBytes + at);
      Store(packet, bytes.At(kBlockHeaderBytes + at));
    }
    if (ThreadIndex() == 0) AddHeader(header, BlockIndex(), own);
    const codec::Checksum checksum = shared.Total(own);
    if (ThreadIndex() != 0) return;
    const auto& sizes = header.stream_sizes;
    Store(Packet{{checksum.plain, checksum.weighted, header.size,
                  static_cast<uint32_t>(header.mode) | uint32_t{header.symbol} << 8}},
          bytes.At(0));
    Store(Packet{{sizes[0], sizes[1], sizes[2], sizes[3]}}, bytes.At(kChunk));
  }

  // From the streams, one after another, and then zeros.
  static FOOTHILL_DEVICE Packet Gathered(const gpu::HansBlock& block, const uint8_t* room, int at) {
    Packet packet{};
    FOOTHILL_UNROLL
    for (int stream = 0; stream < kStreamCount; ++stream) {
      const auto size = static_cast<int>(block.header.stream_sizes[stream]);
      if (at > -kChunk && at < size) {
        const uint8_t* begin = room + block.stream_offsets[stream];
        FOOTHILL_UNROLL
        for (int i = 0; i < kChunk; ++i) {
          if (at + i >= 0 && at + i < size)
            packet.words[i / 4] |= uint32_t{Load<uint8_t>(begin + (at + i))} << i % 4 * 8;
        }
      }
      at -= size;
    }
    return packet;
  }
};

}  // namespace foothill::cuda
