// A chunk: up to 1 MiB of the original, which needs no other to be checked and decoded.
#pragma once

#include <zstd.h>

#include <memory>

#include "archive/floats.h"

namespace foothill::archive {

struct ChunkPlan {
  size_t bytes = 0;
  Coding coding = Coding::kZstd;  // or that of the floats in it
  size_t lead = 0;
  bool is_mixed = false;  // with much that is not such floats
};

// The room that encoding needs, which is a little more than it ever keeps.
constexpr size_t ChunkRoom(size_t original_bytes) {
  return ChunkHeader::kBytes + original_bytes + kMostFloatOverhead;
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
  size_t Encode(const ChunkPlan& plan, Bytes original, uint64_t offset, uint8_t* spare,
                uint8_t* out);

  // `chunk` is whole, with a header that is possible. Throws unless `original` is right to the last
  // bit.
  void Decode(Bytes chunk, ChunkPlace place, uint8_t* original);

 private:
  // 0 unless it takes fewer than `limit` bytes.
  size_t Zstd(Bytes original, uint8_t* out, size_t limit);
  void Unzstd(Bytes payload, std::span<uint8_t> original);

  FloatCoder floats_;
  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> compressor_{nullptr, ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> decompressor_{nullptr, ZSTD_freeDCtx};
  std::unique_ptr<uint8_t[]> attempt_{new uint8_t[kMostChunkBytes]};
};

}  // namespace foothill::archive
