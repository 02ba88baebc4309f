// A chunk: up to 1 MiB of the original, which is checked and decoded by itself, unless it repeats
// another.
#pragma once

#include <zstd.h>

#include <memory>

#include "archive/blocks.h"
#include "archive/difference.h"

namespace foothill::archive {

// What a run of the original is taken to hold.
struct Content {
  Coding coding = Coding::kZstd;  // or that of its floats or blocks
  const BlockLayout* blocks = nullptr;
  bool is_guess = false;  // from the bytes alone

  size_t Width() const { return blocks != nullptr ? blocks->bytes() : WidthOf(coding); }
  bool operator==(const Content&) const = default;
};

struct ChunkPlan {
  size_t bytes = 0;
  Content content{};
  size_t lead = 0;
  bool is_mixed = false;  // with much that is not such content
  std::vector<BasePart> parts{};
  std::optional<uint64_t>
      first_twin{};  // the position of the first chunk with these bytes, which may be its own
};

// What a chunk may need besides its own bytes.
struct Surroundings {
  uint32_t version = 1;
  const Base::Contents* base = nullptr;
  // This gives the whole chunk that starts at this offset of the archive, or throws.
  std::function<std::vector<uint8_t>(uint64_t offset)> earlier{};
};

// The room that encoding needs, which is a little more than it ever keeps.
constexpr size_t ChunkRoom(size_t original_bytes) {
  return ChunkHeader::kBytes + original_bytes + std::max(kMostFloatOverhead, kMostBlocksOverhead);
}

// Throws an Error that names the chunk's place.
[[noreturn]] void FailInChunk(ChunkPlace place, std::string_view reason);

// Throws unless the header's sizes can be relied on to stay within the format's limits.
ChunkHeader PossibleChunkHeader(const uint8_t* bytes, ChunkPlace place);

class ChunkCoder {
 public:
  // Of the bytes at `offset` in the original; none make the end mark. Returns the chunk's size.
  // Another thread may be changing `original`, so what is coded and checksummed is one copy of it.
  // `spare` has room for that copy. It may be `original` itself, if no other thread has that.
  size_t Encode(const ChunkPlan& plan, const Base::Contents* base, Bytes original, uint64_t offset,
                uint8_t* spare, uint8_t* out);

  // This is the hash of what Encode last coded, if its plan had a twin.
  uint64_t twin_hash() const { return twin_hash_; }

  // `chunk` is whole, with a header that is possible. Throws unless `original` is right to the last
  // bit.
  void Decode(const Surroundings& around, Bytes chunk, ChunkPlace place, uint8_t* original);

 private:
  // These three give a payload's size, or 0 for none. The first two leave in `copy` what they
  // coded.
  size_t EncodeContent(const ChunkPlan& plan, Bytes original, uint8_t* copy, ChunkHeader& header,
                       uint8_t* out);
  size_t EncodeAgainstBase(const ChunkPlan& plan, const Base::Contents& base, Bytes original,
                           uint8_t* copy);
  size_t Zstd(Bytes original, uint8_t* out, size_t limit);  // if it takes fewer than `limit` bytes

  bool ZstdMayWin(const ChunkPlan& plan, Bytes original, size_t size);
  void DecodePayload(const Surroundings& around, const ChunkHeader& header, Bytes payload,
                     ChunkPlace place, std::span<uint8_t> original);
  void Unzstd(Bytes payload, std::span<uint8_t> original);

  FloatCoder floats_;
  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> compressor_{nullptr, ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> decompressor_{nullptr, ZSTD_freeDCtx};
  std::unique_ptr<uint8_t[]> attempt_{new uint8_t[kMostChunkBytes]};
  std::unique_ptr<uint8_t[]> difference_;  // made when it is first needed
  uint64_t twin_hash_ = 0;
};

// Makes the chunk that stands for `chunk`, at `offset`, by naming an earlier one with the same
// bytes.
inline constexpr size_t kRepeatChunkBytes = ChunkHeader::kBytes + sizeof(ChunkPlace);
std::array<uint8_t, kRepeatChunkBytes> RepeatChunk(Bytes chunk, uint64_t offset,
                                                   ChunkPlace earlier);

}  // namespace foothill::archive
