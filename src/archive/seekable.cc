#include "archive/seekable.h"

#include "base/error.h"

namespace foothill::archive {

template <class T>
T SeekableArchive::Load(uint64_t offset) const {
  T value;
  read_at_(offset, {reinterpret_cast<uint8_t*>(&value), sizeof value});
  return value;
}

SeekableArchive::SeekableArchive(ReadAt read_at, uint64_t size) : read_at_(std::move(read_at)), size_(size) {
  constexpr size_t kLeastBytes = sizeof header_ + ChunkHeader::kBytes + sizeof trailer_;
  std::vector<uint8_t> front(std::min<uint64_t>(size, sizeof header_));
  read_at_(0, front);
  header_ = FileHeader::Checked(front);
  if (size >= kLeastBytes) trailer_ = Load<Trailer>(size - sizeof trailer_);
  if (size < kLeastBytes || trailer_.checksum != trailer_.ComputeChecksum() || trailer_.chunks > (size - kLeastBytes) / (sizeof(ChunkPlace) + ChunkHeader::kBytes) ||
      trailer_.original_bytes > kMostFileBytes || trailer_.original_bytes / kMostChunkBytes > trailer_.chunks) {
    FailDamaged("it is cut short at byte {}, or else its trailer is damaged", size);
  }
  index_offset_ = size - sizeof trailer_ - trailer_.chunks * sizeof(ChunkPlace);
}

std::optional<Coding> SeekableArchive::raw_coding() const {
  return header_.raw_coding == 0 ? std::nullopt : std::optional(static_cast<Coding>(header_.raw_coding));
}

ChunkPlace SeekableArchive::PlaceOf(uint64_t number) const {
  if (number >= trailer_.chunks) return {trailer_.original_bytes, index_offset_ - ChunkHeader::kBytes};
  return Load<ChunkPlace>(index_offset_ + number * sizeof(ChunkPlace));
}

std::pair<ChunkPlace, ChunkPlace> SeekableArchive::Around(uint64_t offset) const {
  uint64_t low = 0;
  for (uint64_t high = trailer_.chunks; high - low > 1;) {
    const uint64_t middle = low + (high - low) / 2;
    (PlaceOf(middle).original <= offset ? low : high) = middle;
  }
  const ChunkPlace place = PlaceOf(low);
  const ChunkPlace next = PlaceOf(low + 1);
  if (offset < place.original || offset >= next.original || next.original - place.original > kMostChunkBytes || next.stored > index_offset_ ||
      place.stored > next.stored || next.stored - place.stored - ChunkHeader::kBytes > kMostChunkBytes) {
    FailDamaged("its index is damaged near byte {}", index_offset_ + low * sizeof(ChunkPlace));
  }
  return {place, next};
}

const SeekableArchive::Chunk& SeekableArchive::ChunkAt(uint64_t offset) {
  if (has_chunk_ && offset - chunk_.place.original < chunk_.original.size()) return chunk_;
  has_chunk_ = false;
  const auto [place, next] = Around(offset);
  chunk_.place = place;
  chunk_.stored.resize(next.stored - place.stored);
  chunk_.original.resize(next.original - place.original);
  read_at_(place.stored, chunk_.stored);
  chunk_.header = PossibleChunkHeader(chunk_.stored.data(), place);
  if (chunk_.header.original_bytes != chunk_.original.size() || ChunkHeader::kBytes + chunk_.header.payload_bytes != chunk_.stored.size()) {
    FailInChunk(place, "its sizes are not those in the index");
  }
  coder_.Decode(chunk_.stored, place, chunk_.original.data());
  has_chunk_ = true;
  return chunk_;
}

uint64_t SeekableArchive::StoredOffset(uint64_t offset) const {
  if (offset >= original_size()) return PlaceOf(trailer_.chunks).stored;
  const auto [place, next] = Around(offset);
  return place.stored + (offset - place.original) * (next.stored - place.stored) / (next.original - place.original);
}

void SeekableArchive::ReadRange(uint64_t offset, uint64_t size, const Write& write) {
  if (offset > original_size() || size > original_size() - offset) {
    FailInvalid("{} bytes from byte {} go past the original's {}", size, offset, original_size());
  }
  for (const uint64_t end = offset + size; offset < end;) {
    const Chunk& chunk = ChunkAt(offset);
    const Bytes part = Clipped(chunk.original, offset - chunk.place.original, end - offset);
    write(part.data(), part.size());
    offset += part.size();
  }
}

Bytes SeekableArchive::Peek(uint64_t offset, size_t size) {
  peeked_.clear();
  if (offset >= original_size()) return {};
  ReadRange(offset, std::min<uint64_t>(size, original_size() - offset), [this](const void* bytes, size_t count) {
    peeked_.insert(peeked_.end(), static_cast<const uint8_t*>(bytes), static_cast<const uint8_t*>(bytes) + count);
  });
  return peeked_;
}

}  // namespace foothill::archive
