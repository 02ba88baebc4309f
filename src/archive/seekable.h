// The original's bytes at any offset, by way of the index.
#pragma once

#include "archive/chunk.h"
#include "archive/scanner.h"

namespace foothill::archive {

// The index is searched where it lies, and so is not checked as a whole. It need not be: a chunk's
// checksum holds only for its own offset in the original.
class SeekableArchive final : public Window {
 public:
  // Gives exactly those bytes of the archive, or throws.
  using ReadAt = std::function<void(uint64_t offset, std::span<uint8_t> bytes)>;

  struct Chunk {
    ChunkPlace place;
    ChunkHeader header;
    std::vector<uint8_t> stored;
    std::vector<uint8_t> original;
  };

  SeekableArchive(ReadAt read_at, uint64_t size);

  uint64_t size() const { return size_; }
  uint64_t original_size() const { return trailer_.original_bytes; }
  std::optional<Coding> raw_coding() const;

  // The one that has this byte of the original. It lasts until the next call.
  const Chunk& ChunkAt(uint64_t offset);

  // The place in the archive that is as far into its chunk as this is.
  uint64_t StoredOffset(uint64_t offset) const;

  void ReadRange(uint64_t offset, uint64_t size, const Write& write);
  Bytes Peek(uint64_t offset, size_t size) override;

 private:
  template <class T>
  T Load(uint64_t offset) const;
  ChunkPlace PlaceOf(uint64_t number) const;  // for one past the last, the end mark's
  std::pair<ChunkPlace, ChunkPlace> Around(uint64_t offset) const;

  ReadAt read_at_;
  uint64_t size_;
  FileHeader header_;
  Trailer trailer_;
  uint64_t index_offset_ = 0;
  ChunkCoder coder_;
  Chunk chunk_;
  bool has_chunk_ = false;
  std::vector<uint8_t> peeked_;
};

}  // namespace foothill::archive
