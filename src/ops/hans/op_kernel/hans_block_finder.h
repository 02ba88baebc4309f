// Checks a stream's header, and follows the chain of its blocks, on the scalar unit. Damage fails
// an assertion.
#pragma once

#include "hans_stream_decoder.h"
#include "hans_tiling.h"

namespace hans_op {

struct Header {
  __aicore__ Header(const Words& from, const DecodeTiling& tiling, int64_t element_bytes,
                    const Pdf& pdf) {
    ReadSlots(slots, from, kHeaderSlots);
    ascendc_assert(slots[kMagicSlot] == kMagic,
                   "fixed starts with %u, not %u: it is not a HANS stream", slots[kMagicSlot],
                   kMagic);
    ascendc_assert(slots[kVersionSlot] == kVersion,
                   "the stream has format version %u, and this Foothill reads version %u: it is "
                   "damaged, or comes from a newer Foothill or another encoder",
                   slots[kVersionSlot], kVersion);
    ascendc_assert(ChecksumOfSlots(slots, kHeaderChecksumSlots).IsAt(slots + kHeaderChecksumSlots),
                   "the header is damaged: its checksum is wrong");
    const int64_t count = slots[kLoopsSlot] * kLoop;
    ascendc_assert(count == tiling.count && slots[kElementBytesSlot] == element_bytes,
                   "the stream holds %ld elements of %u bytes, but out has %ld of %ld bytes", count,
                   slots[kElementBytesSlot], tiling.count, element_bytes);
    ascendc_assert(slots[kReshuffSlot] == (tiling.reshuff ? 1 : 0),
                   "reshuff is %s, but the stream was encoded with %s",
                   tiling.reshuff ? "true" : "false", tiling.reshuff ? "false" : "true");
    ascendc_assert(pdf.checksum.IsAt(slots + kPdfChecksumSlots),
                   "pdf is not the one that the stream was encoded with");
    ascendc_assert(HasPossibleLayout(count), "the header is damaged: its fields are inconsistent");
  }

  __aicore__ int64_t cores() const { return slots[kCoresSlot]; }
  __aicore__ uint64_t Room() const {
    return slots[kRoomSlots] | uint64_t{slots[kRoomSlots + 1]} << 32;
  }

  __aicore__ bool HasPossibleLayout(int64_t count) const {
    const uint32_t mode = slots[kTableModeSlot];
    return cores() >= 1 && cores() <= min(count / kLeastPerCore, kMostCores) &&
           count / cores() <= kMostPerCore && Room() % kAlignment == 0 &&
           Room() <= (slots[kReshuffSlot] == 0 ? uint64_t{1} << 56 : 0) &&
           slots[kReservedSlot] == 0 && (mode == kRaw || mode == kNarrow || mode == kWide);
  }

  uint32_t slots[kHeaderSlots] = {};
};

struct FoundBlock {
  int64_t core = 0;
  int64_t number = 0;
  int64_t first = 0;  // element
  int64_t count = 0;
  StoredBlock stored{};
  uint32_t header[kBlockSlots] = {};
};

class BlockFinder {
 public:
  __aicore__ BlockFinder(const Header& header, const DecodeTiling& tiling, const Global& fixed,
                         const Global& var, const Words& slots)
      : header_(header), tiling_(tiling), fixed_(fixed), var_(var), slots_(slots) {}

  // Each block that is visited lies inside the buffers.
  template <class Visitor>
  __aicore__ void ForEach(const Visitor& visit) {
    int64_t fixed_loops = 0;
    bool adds_up = true;
    fixed_at_ = kHeaderBytes;
    var_at_ = 0;
    for (int64_t core = 0; core < kMostCores; ++core) {
      const bool is_used = core < header_.cores();
      const CoreShare share = is_used ? ShareOf(tiling_.count, header_.cores(), core) : CoreShare{};
      const auto room = static_cast<int64_t>(header_.Room());
      if (!tiling_.reshuff) fixed_at_ = kHeaderBytes + core * room;
      fixed_end_ = tiling_.reshuff ? INT64_MAX : fixed_at_ + room;
      const int64_t fixed_begin = fixed_at_;
      const int64_t var_begin = var_at_;
      for (int64_t at = 0; at < share.count; at += kBlock) {
        FoundBlock block{core, share.first_block + at / kBlock, share.first + at,
                         min(kBlock, share.count - at)};
        Find(block);
        if (var_at_ == var_begin) fixed_loops += block.count / kLoop;
        visit(block);
      }
      adds_up = adds_up && fixed_at_ - fixed_begin == header_.slots[kFixedBytesSlots + core] &&
                var_at_ - var_begin == header_.slots[kVarBytesSlots + core];
    }
    ascendc_assert(adds_up && fixed_loops == header_.slots[kFixedLoopsSlot] &&
                       tiling_.count / kLoop - fixed_loops == header_.slots[kVarLoopsSlot],
                   "the stream is damaged: its blocks do not add up to the header's sizes");
  }

 private:
  __aicore__ StoredBlock Next(int64_t size, int64_t number) const {
    const int64_t in_fixed = min(size, fixed_end_ - fixed_at_);
    ascendc_assert(in_fixed == 0 || fixed_at_ + in_fixed <= tiling_.fixed_bytes,
                   "fixed has %ld bytes, but block %ld needs it to have %ld", tiling_.fixed_bytes,
                   number, fixed_at_ + in_fixed);
    ascendc_assert(var_at_ + size - in_fixed <= tiling_.var_bytes,
                   "var has %ld bytes, but block %ld needs it to have %ld", tiling_.var_bytes,
                   number, var_at_ + size - in_fixed);
    return {fixed_[fixed_at_], var_[var_at_], in_fixed};
  }

  __aicore__ void Find(FoundBlock& block) {
    Next(kBlockHeaderBytes, block.number)(As<uint8_t>(slots_), 0, kBlockHeaderBytes);
    ReadSlots(block.header, slots_, kBlockSlots);
    const int64_t size = block.header[kSizeSlot];
    ascendc_assert(size >= kBlockHeaderBytes && size <= kBlockHeaderBytes + block.count &&
                       size % kAlignment == 0,
                   "block %ld is damaged: it claims %ld bytes for %ld symbols", block.number, size,
                   block.count);
    block.stored = Next(size, block.number);
    fixed_at_ += block.stored.fixed_bytes;
    var_at_ += size - block.stored.fixed_bytes;
  }

  const Header& header_;
  const DecodeTiling& tiling_;
  Global fixed_, var_;
  Words slots_;
  int64_t fixed_at_ = 0;
  int64_t fixed_end_ = 0;  // of this core's room
  int64_t var_at_ = 0;
};

}  // namespace hans_op
