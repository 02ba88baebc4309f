// The original's bytes at any offset, by way of the index.
#pragma once

#include <mutex>

#include "archive/chunk.h"
#include "archive/formats/scanner.h"

namespace foothill::archive {

// The index is searched where it lies, and so is not checked as a whole. It need not be: a chunk's
// checksum holds only for its own offset in the original.
class SeekableArchive final : public Window {
 public:
  // Gives exactly those bytes of the archive, where they lie or else in the buffer; or throws.
  using ReadAt = std::function<Bytes(uint64_t offset, std::span<uint8_t> buffer)>;

  struct Chunk {
    ChunkPlace place;
    ChunkHeader header;
    Bytes stored;
    std::vector<uint8_t> original;
  };

  SeekableArchive(ReadAt read_at, uint64_t size, Base base);

  uint64_t size() const { return size_; }
  uint64_t original_size() const { return trailer_.original_bytes; }
  std::optional<Coding> raw_coding() const;

  // The one that has this byte of the original. It lasts until the next call.
  const Chunk& ChunkAt(uint64_t offset) { return ChunkAt(offset, last_); }

  // Returns whether there is no base, though the chunk that has this byte may need one.
  bool NeedsMissingBase(uint64_t offset) const;

  // The place in the archive that is as far into its chunk as this is.
  uint64_t StoredOffset(uint64_t offset) const;

  void ReadRange(uint64_t offset, uint64_t size, const Write& write);
  void ReadInto(std::span<const Request> requests) const;
  void VerifyStructure() const;
  Bytes Peek(uint64_t offset, size_t size) override;

 private:
  // The chunk that was decoded last is kept, since the next read often needs it too.
  struct LastChunk {
    ChunkCoder coder;
    Chunk chunk;
    std::vector<uint8_t> stored_buffer;
    bool is_valid = false;
  };
  struct SharedLastChunk : LastChunk {
    std::mutex mutex;
  };

  const Chunk& ChunkAt(uint64_t offset, LastChunk& last) const;
  bool TryReadSmall(const Request& request) const;
  template <class T>
  T Load(uint64_t offset) const;
  void RequireInOriginal(uint64_t offset, uint64_t size) const;
  ChunkPlace PlaceOf(uint64_t number) const;  // for one past the last, the end mark's
  uint64_t NumberAt(uint64_t offset) const;

  // The places of that chunk, which must have the byte at `offset`, and of the next.
  std::pair<ChunkPlace, ChunkPlace> Around(uint64_t number, uint64_t offset) const;
  Bytes StoredChunk(ChunkPlace place, ChunkPlace next, uint8_t* buffer) const;

  ChunkHeader HeaderAt(ChunkPlace place) const;
  Surroundings surroundings() const;

  ReadAt read_at_;
  Base base_;
  uint64_t size_;
  FileHeader header_;
  Trailer trailer_;
  uint64_t index_offset_ = 0;
  LastChunk last_;
  std::unique_ptr<SharedLastChunk> last_small_ = std::make_unique<SharedLastChunk>();
  std::vector<uint8_t> peeked_;
};

}  // namespace foothill::archive
