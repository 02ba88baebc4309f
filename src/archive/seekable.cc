#include "archive/seekable.h"

#include "archive/ledger.h"
#include "archive/slots.h"
#include "base/error.h"

namespace foothill::archive {

template <class T>
T SeekableArchive::Load(uint64_t offset) const {
  uint8_t buffer[sizeof(T)];
  return LoadAs<T>(read_at_(offset, buffer).data());
}

SeekableArchive::SeekableArchive(ReadAt read_at, uint64_t size, Base base)
    : read_at_(std::move(read_at)), base_(std::move(base)), size_(size) {
  constexpr size_t kLeastBytes = sizeof header_ + ChunkHeader::kBytes + sizeof trailer_;
  std::vector<uint8_t> front(std::min<uint64_t>(size, sizeof header_));
  header_ = FileHeader::Checked(read_at_(0, front));
  if (size >= kLeastBytes) trailer_ = Load<Trailer>(size - sizeof trailer_);
  if (size < kLeastBytes || trailer_.checksum != trailer_.ComputeChecksum() ||
      trailer_.chunks > (size - kLeastBytes) / (sizeof(ChunkPlace) + ChunkHeader::kBytes) ||
      trailer_.original_bytes > kMostFileBytes ||
      trailer_.original_bytes / kMostChunkBytes > trailer_.chunks) {
    FailDamaged("it is cut short at byte {}, or else its trailer is damaged", size);
  }
  index_offset_ = size - sizeof trailer_ - trailer_.chunks * sizeof(ChunkPlace);
}

std::optional<Coding> SeekableArchive::raw_coding() const {
  return header_.raw_coding == 0 ? std::nullopt
                                 : std::optional(static_cast<Coding>(header_.raw_coding));
}

ChunkPlace SeekableArchive::PlaceOf(uint64_t number) const {
  if (number >= trailer_.chunks)
    return {trailer_.original_bytes, index_offset_ - ChunkHeader::kBytes};
  return Load<ChunkPlace>(index_offset_ + number * sizeof(ChunkPlace));
}

uint64_t SeekableArchive::NumberAt(uint64_t offset) const {
  uint64_t low = 0;
  for (uint64_t high = trailer_.chunks; high - low > 1;) {
    const uint64_t middle = low + (high - low) / 2;
    (PlaceOf(middle).original <= offset ? low : high) = middle;
  }
  return low;
}

std::pair<ChunkPlace, ChunkPlace> SeekableArchive::Around(uint64_t number, uint64_t offset) const {
  const ChunkPlace place = PlaceOf(number);
  const ChunkPlace next = PlaceOf(number + 1);
  if (offset < place.original || offset >= next.original ||
      next.original - place.original > kMostChunkBytes || next.stored > index_offset_ ||
      place.stored > next.stored ||
      next.stored - place.stored - ChunkHeader::kBytes > kMostChunkBytes) {
    FailDamaged("its index is damaged near byte {}", index_offset_ + number * sizeof(ChunkPlace));
  }
  return {place, next};
}

Bytes SeekableArchive::StoredChunk(ChunkPlace place, ChunkPlace next, uint8_t* buffer) const {
  const Bytes stored = read_at_(place.stored, {buffer, next.stored - place.stored});
  const ChunkHeader header = PossibleChunkHeader(stored.data(), place);
  if (header.original_bytes != next.original - place.original ||
      ChunkHeader::kBytes + header.payload_bytes != stored.size()) {
    FailInChunk(place, "its sizes are not those in the index");
  }
  return stored;
}

ChunkHeader SeekableArchive::HeaderAt(ChunkPlace place) const {
  if (place.stored > index_offset_ - ChunkHeader::kBytes)
    FailInChunk(place, "it lies past the end");
  return PossibleChunkHeader(Load<std::array<uint8_t, ChunkHeader::kBytes>>(place.stored).data(),
                             place);
}

Surroundings SeekableArchive::surroundings() const {
  return {header_.version, base_.contents(), [this](uint64_t offset) {
            const size_t size = ChunkHeader::kBytes + HeaderAt({0, offset}).payload_bytes;
            if (size > index_offset_ - offset)
              FailDamaged("it repeats a chunk that runs past the end");
            std::vector<uint8_t> chunk(size);
            std::memmove(chunk.data(), read_at_(offset, chunk).data(), size);
            return chunk;
          }};
}

bool SeekableArchive::NeedsMissingBase(uint64_t offset) const {
  if (base_.contents() != nullptr) return false;
  const ChunkPlace place = Around(NumberAt(offset), offset).first;
  Coding coding = HeaderAt(place).coding;
  if (coding == Coding::kRepeat)
    coding = HeaderAt(Load<ChunkPlace>(place.stored + ChunkHeader::kBytes)).coding;
  return coding == Coding::kDifference;
}

const SeekableArchive::Chunk& SeekableArchive::ChunkAt(uint64_t offset, LastChunk& last) const {
  Chunk& chunk = last.chunk;
  if (last.is_valid && offset - chunk.place.original < chunk.original.size()) return chunk;
  last.is_valid = false;
  const auto [place, next] = Around(NumberAt(offset), offset);
  chunk.place = place;
  last.stored_buffer.resize(next.stored - place.stored);
  chunk.original.resize(next.original - place.original);
  chunk.stored = StoredChunk(place, next, last.stored_buffer.data());
  chunk.header = ChunkHeader::Load(chunk.stored.data());
  last.coder.Decode(surroundings(), chunk.stored, place, chunk.original.data());
  last.is_valid = true;
  return chunk;
}

// Without this, a caller who reads small tensors one by one would decode their chunk for each.
bool SeekableArchive::TryReadSmall(const Request& request) const {
  constexpr uint64_t kMostSmallBytes = 32 << 10;
  if (request.size > kMostSmallBytes) return false;
  const std::unique_lock lock(last_small_->mutex, std::try_to_lock);
  if (!lock) return false;
  for (uint64_t done = 0; done < request.size;) {
    const uint64_t offset = request.offset + done;
    const Chunk& chunk = ChunkAt(offset, *last_small_);
    const Bytes part = Clipped(chunk.original, offset - chunk.place.original, request.size - done);
    std::ranges::copy(part, static_cast<uint8_t*>(request.destination) + done);
    done += part.size();
  }
  return true;
}

uint64_t SeekableArchive::StoredOffset(uint64_t offset) const {
  if (offset >= original_size()) return PlaceOf(trailer_.chunks).stored;
  const auto [place, next] = Around(NumberAt(offset), offset);
  return place.stored + (offset - place.original) * (next.stored - place.stored) /
                            (next.original - place.original);
}

void SeekableArchive::RequireInOriginal(uint64_t offset, uint64_t size) const {
  if (offset > original_size() || size > original_size() - offset) {
    FailInvalid("{} bytes from byte {} go past the original's {}", size, offset, original_size());
  }
}

void SeekableArchive::ReadRange(uint64_t offset, uint64_t size, const Write& write) {
  RequireInOriginal(offset, size);
  for (const uint64_t end = offset + size; offset < end;) {
    const Chunk& chunk = ChunkAt(offset);
    const Bytes part = Clipped(chunk.original, offset - chunk.place.original, end - offset);
    write(part.data(), part.size());
    offset += part.size();
  }
}

void SeekableArchive::ReadInto(std::span<const Request> requests) const {
  std::vector<Request> wanted;
  const auto end_of = [](const Request& request) { return request.offset + request.size; };
  for (const Request& request : requests) {
    RequireInOriginal(request.offset, request.size);
    if (request.size == 0) continue;
    if (!wanted.empty() && request.offset < end_of(wanted.back()))
      FailInvalid("the bytes from {} are asked for twice, or out of order", request.offset);
    wanted.push_back(request);
  }
  if (wanted.empty() || (wanted.size() == 1 && TryReadSmall(wanted[0]))) return;
  const auto first_past = [&](uint64_t offset) {
    return std::ranges::upper_bound(wanted, offset, {}, end_of);
  };

  const bool is_short = end_of(wanted.back()) - wanted.front().offset <= kMostChunkBytes;
  std::vector<Slot> slots(is_short ? 1 : SlotCount());
  std::vector<ChunkPlace> ends(slots.size());
  uint64_t next_number = 0;
  uint64_t done = 0;
  OpenPipeline pipeline;
  pipeline.fetch = [&](size_t index) {
    const auto request = first_past(done);
    if (request == wanted.end()) return false;
    if (request->offset > done) next_number = NumberAt(request->offset);
    std::tie(slots[index].place, ends[index]) =
        Around(next_number++, std::max(request->offset, done));
    done = ends[index].original;
    return true;
  };
  pipeline.work = [&](size_t index) {
    Slot& slot = slots[index];
    const uint64_t begin = slot.place.original;
    const uint64_t end = ends[index].original;
    const auto place_in = [](const Request& request, uint64_t offset) {
      return static_cast<uint8_t*>(request.destination) + (offset - request.offset);
    };
    const Bytes stored = StoredChunk(slot.place, ends[index], slot.input_buffer.get());
    auto request = first_past(begin);
    if (request->offset <= begin && end <= end_of(*request))
      return slot.coder.Decode(surroundings(), stored, slot.place, place_in(*request, begin));
    slot.coder.Decode(surroundings(), stored, slot.place, slot.output_buffer.get());
    for (; request != wanted.end() && request->offset < end; ++request) {
      const uint64_t from = std::max(begin, request->offset);
      std::copy_n(&slot.output_buffer[from - begin], std::min(end, end_of(*request)) - from,
                  place_in(*request, from));
    }
  };
  pipeline.emit = [](size_t /*index*/) {};
  RunOpenPipeline(slots.size(), pipeline);
}

void SeekableArchive::VerifyStructure() const {
  Ledger ledger;
  for (uint64_t number = 0; number <= trailer_.chunks; ++number) {
    const ChunkPlace place = PlaceOf(number);
    if (place != ledger.next() || place.stored > index_offset_ - ChunkHeader::kBytes) {
      FailDamaged("its index does not match its chunks at byte {}",
                  index_offset_ + number * sizeof(ChunkPlace));
    }
    const auto front = Load<std::array<uint8_t, ChunkHeader::kBytes>>(place.stored);
    const ChunkHeader header = PossibleChunkHeader(front.data(), place);
    if ((header.coding == Coding::kEnd) != (number == trailer_.chunks))
      FailInChunk(place, "the end mark is out of place");
    if (header.coding == Coding::kEnd) ChunkCoder().Decode({}, front, place, nullptr);
    ledger.Add(header);
  }
  if (ledger.MakeTrailer().checksum != trailer_.checksum)
    FailDamaged("its trailer does not match its chunks at byte {}", size_ - sizeof trailer_);
}

Bytes SeekableArchive::Peek(uint64_t offset, size_t size) {
  peeked_.clear();
  if (offset >= original_size()) return {};
  ReadRange(offset, std::min<uint64_t>(size, original_size() - offset),
            [this](const void* bytes, size_t count) {
              peeked_.insert(peeked_.end(), static_cast<const uint8_t*>(bytes),
                             static_cast<const uint8_t*>(bytes) + count);
            });
  return peeked_;
}

}  // namespace foothill::archive
