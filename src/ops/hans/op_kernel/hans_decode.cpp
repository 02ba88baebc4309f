// HansDecode. The stream says how many cores wrote it, and those that run now take turns at their
// shares.

#include "hans_block_finder.h"
#include "hans_merger.h"

namespace hans_op {

struct DecodeBuffers {
  Global mantissa, fixed, var, pdf, out;
};

class BlockDecoder {
 public:
  __aicore__ BlockDecoder(Allocator ub, const DecodeBuffers& gm, const Table& table,
                          int64_t element_bytes)
      : table_mode_(table.mode()),
        merger_(ub, gm.mantissa, gm.out, element_bytes),
        streams_(ub, table),
        symbols_(ub.Alloc<int32_t>(kTile)),
        halves_(ub.Alloc<half>(kTile)),
        bytes_(ub.Alloc<uint8_t>(kTile)),
        summer_(ub) {}

  __aicore__ void Decode(const FoundBlock& block) {
    ascendc_assert(IsConsistent(block), "block %ld is damaged: its header is inconsistent",
                   block.number);
    const Checksum checksum = summer_.Sum(block.header, block.number, block.stored);
    ascendc_assert(checksum.IsAt(block.header + kBlockChecksumSlots),
                   "block %ld is damaged: its checksum is wrong", block.number);
    const bool has_ended_well = DecodeBody(block);
    ascendc_assert(has_ended_well, "block %ld is damaged: a stream does not end as it began",
                   block.number);
  }

 private:
  __aicore__ bool IsConsistent(const FoundBlock& block) const {
    int64_t body = 0;
    for (int64_t stream = 0; stream < kStreams; ++stream)
      body += block.header[kStreamSizeSlots + stream];
    const uint32_t mode = block.header[kModeSlot];
    if (mode == kRaw || (mode & ~0xFF00U) == kConstant) {
      if (body != 0) return false;
      if (mode == kRaw) body = block.count;
    } else if (mode != table_mode_) {
      return false;
    }
    return block.header[kSizeSlot] == kBlockHeaderBytes + RoundUp(body, kAlignment);
  }

  __aicore__ bool DecodeBody(const FoundBlock& block) {
    const uint32_t mode = block.header[kModeSlot];
    const bool is_coded = mode == kNarrow || mode == kWide;
    if (is_coded && !streams_.Begin(block.stored, block.header)) return false;
    for (int64_t at = 0; at < block.count; at += kTile) {
      const int64_t count = min(kTile, block.count - at);
      if (is_coded) {
        streams_.Decode(symbols_, count);
      } else if (mode == kRaw) {
        block.stored(bytes_, kBlockHeaderBytes + at, count);
        WidenBytes(symbols_, bytes_, halves_, count);
      } else {
        AscendC::Duplicate(symbols_, static_cast<int32_t>(mode >> 8), count);
      }
      merger_.Put(symbols_, block.first + at, count);
    }
    return !is_coded || streams_.HasEndedWell();
  }

  uint32_t table_mode_;
  Merger merger_;
  StreamDecoder streams_;
  Words symbols_;
  LocalTensor<half> halves_;
  LocalTensor<uint8_t> bytes_;
  BlockSummer summer_;
};

__aicore__ inline void Decode(const DecodeBuffers& gm, const DecodeTiling& tiling,
                              int64_t element_bytes) {
  Allocator ub;
  const Words slots = ub.Alloc<int32_t>(kSymbols);
  Load(slots, gm.pdf, kPdfBytes);
  const Pdf pdf(slots);
  Load(slots, gm.fixed, kHeaderBytes);
  const Header header(slots, tiling, element_bytes, pdf);
  BlockFinder blocks(header, tiling, gm.fixed, gm.var, slots);
  blocks.ForEach([](const FoundBlock& /*block*/) {});  // so that a broken chain fails at once
  BlockDecoder decoder(ub, gm, Table(pdf, header.slots[kTableModeSlot]), element_bytes);
  const int64_t self = AscendC::GetBlockIdx();
  const int64_t running = AscendC::GetBlockNum();
  blocks.ForEach([&](const FoundBlock& block) {
    if (block.core % running == self) decoder.Decode(block);
  });
}

extern "C" __global__ __aicore__ void hans_decode(GM_ADDR mantissa, GM_ADDR fixed, GM_ADDR var,
                                                  GM_ADDR pdf, GM_ADDR out, GM_ADDR /*workspace*/,
                                                  GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(DecodeTiling, data, tiling);
  AscendC::InitSocState();
  const DecodeBuffers buffers{GlobalAt(mantissa), GlobalAt(fixed), GlobalAt(var), GlobalAt(pdf),
                              GlobalAt(out)};
  if (TILING_KEY_IS(2)) {
    Decode(buffers, data, 2);
  } else if (TILING_KEY_IS(4)) {
    Decode(buffers, data, 4);
  }
}

}  // namespace hans_op
