#include "archive/input.h"
#include "archive/ledger.h"
#include "archive/output.h"
#include "archive/plain_file.h"
#include "archive/slots.h"

namespace foothill::archive {
namespace {

Bytes TakeChunk(Input& input, ChunkPlace place, uint8_t* buffer) {
  const Bytes front = input.Take(ChunkHeader::kBytes, buffer);
  const size_t payload_bytes = front.size() == ChunkHeader::kBytes
                                   ? PossibleChunkHeader(front.data(), place).payload_bytes
                                   : 0;
  const size_t size = front.size() + input.Take(payload_bytes, buffer + ChunkHeader::kBytes).size();
  if (size != ChunkHeader::kBytes + payload_bytes) {
    FailDamaged("it is cut short at byte {}, or else the chunk at byte {} is damaged",
                input.position(), place.stored);
  }
  return {front.data(), size};
}

void ExpectNext(Input& input, Bytes expected, std::string_view part, uint8_t* buffer) {
  for (size_t done = 0; done < expected.size(); done += kMostChunkBytes) {
    const Bytes wanted = Clipped(expected, done, kMostChunkBytes);
    const Bytes found = input.Take(wanted.size(), buffer);
    if (found.size() != wanted.size())
      FailDamaged("it is cut short at byte {}, in its {}", input.position(), part);
    if (const auto wrong = std::ranges::mismatch(found, wanted).in1; wrong != found.end()) {
      FailDamaged("its {} does not match its chunks at byte {}", part,
                  input.position() - static_cast<size_t>(found.end() - wrong));
    }
  }
}

// A stream cannot go back for a chunk that is repeated, so such chunks wait in a temporary file.
class KeptChunks {
 public:
  void Add(uint64_t offset, Bytes chunk) {
    const std::lock_guard lock(mutex_);
    if (!file_) file_.emplace();
    places_[offset] = {file_->size(), chunk.size()};
    file_->Append(chunk);
  }

  std::vector<uint8_t> At(uint64_t offset) {
    const std::lock_guard lock(mutex_);
    const auto place = places_.find(offset);
    if (place == places_.end()) FailDamaged("it repeats a chunk that was not kept");
    std::vector<uint8_t> chunk(place->second.second);
    file_->ReadAt(place->second.first, chunk);
    return chunk;
  }

 private:
  std::mutex mutex_;
  std::optional<PlainFile> file_;
  std::map<uint64_t, std::pair<uint64_t, size_t>> places_;  // in the file, by offset in the archive
};

void ReadArchive(Input& input, Output& output, const Base& base) {
  std::vector<Slot> slots(SlotCount());
  uint8_t* const spare = slots[0].input_buffer.get();
  KeptChunks kept;
  const Surroundings around{FileHeader::Checked(input.Take(sizeof(FileHeader), spare)).version,
                            base.contents(), [&](uint64_t offset) { return kept.At(offset); }};
  Ledger ledger;

  bool has_ended = false;
  OpenPipeline pipeline;
  pipeline.fetch = [&](size_t index) {
    if (has_ended) return false;
    Slot& slot = slots[index];
    slot.place = ledger.next();
    slot.input = TakeChunk(input, slot.place, slot.input_buffer.get());
    const ChunkHeader header = ChunkHeader::Load(slot.input.data());
    if (header.is_kept && around.version > 1) kept.Add(slot.place.stored, slot.input);
    ledger.Add(header);
    const size_t size = ledger.next().original - slot.place.original;
    slot.output = {output.PlaceFor(slot.place.original, size, slot.output_buffer.get()), size};
    has_ended = size == 0;
    return true;
  };
  pipeline.work = [&](size_t index) {
    Slot& slot = slots[index];
    slot.coder.Decode(around, slot.input, slot.place, const_cast<uint8_t*>(slot.output.data()));
  };
  pipeline.emit = [&](size_t index) { output.Append(slots[index].output); };
  RunOpenPipeline(slots.size(), pipeline);
  ExpectNext(input, ledger.Index(), "index", spare);
  ExpectNext(input, BytesOf(ledger.MakeTrailer()), "trailer", spare);
  if (!input.Take(1, spare).empty())
    FailDamaged("it goes on past its end, at byte {}", input.position() - 1);
}

}  // namespace

void Decompress(const Read& read, const Write& write) { Decompress(read, write, Base()); }

void Decompress(const Read& read, const Write& write, const Base& base) {
  Input input(read);
  Output output(write);
  ReadArchive(input, output, base);
}

size_t Decompress(const void* archive, size_t size, void* original, size_t capacity) {
  Input input(Bytes(static_cast<const uint8_t*>(archive), size));
  Output output(std::span(static_cast<uint8_t*>(original), capacity));
  output.RequireApartFrom(archive, size);
  ReadArchive(input, output, Base());
  return output.size();
}

}  // namespace foothill::archive
