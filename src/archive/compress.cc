#include "archive/formats/dtypes.h"
#include "archive/input.h"
#include "archive/ledger.h"
#include "archive/output.h"
#include "archive/planner.h"
#include "archive/slots.h"

namespace foothill::archive {
namespace {

void Warn(const Options& options, const std::string& warning) {
  if (options.warn) options.warn(warning);
}

std::unique_ptr<Scanner> ScannerOrWarning(Input& input, std::optional<Coding> raw,
                                          const Options& options) {
  if (raw) return ScannerOf("raw", {{"", std::string(NameOf(*raw)), {}, 0, kMostFileBytes}});
  try {
    return ScannerFor(input);
  } catch (const Error& error) {
    if (error.status() != ACL_ERROR_PARSE_FILE) throw;
    Warn(options, fmt::format("{}; it is kept whole, but compressed as plain bytes", error.what()));
    return ScannerOf("other", {});
  }
}

void WriteArchive(Input& input, Output& output, const Options& options) {
  std::optional<Coding> raw;
  if (!options.dtype.empty()) raw = RawCodingNamed(options.dtype);
  std::vector<Slot> slots(SlotCount());
  const std::unique_ptr<Scanner> scanner = ScannerOrWarning(input, raw, options);
  Planner planner(*scanner, input);
  Ledger ledger;
  output.Append(BytesOf(FileHeader::For(raw)));

  bool has_ended = false;
  OpenPipeline pipeline;
  pipeline.fetch = [&](size_t index) {
    if (has_ended) return false;
    Slot& slot = slots[index];
    slot.plan = planner.Next();
    slot.place.original = input.position();
    slot.input = input.Take(slot.plan.bytes, slot.input_buffer.get());
    has_ended = slot.input.empty();  // this one becomes the end mark
    return true;
  };
  pipeline.work = [&](size_t index) {
    Slot& slot = slots[index];
    // With one slot, all before this chunk has been written, so its place is known.
    uint8_t* out = slot.output_buffer.get();
    if (slots.size() == 1) out = output.PlaceFor(output.size(), ChunkRoom(slot.input.size()), out);
    slot.output = {out, slot.coder.Encode(slot.plan, slot.input, slot.place.original,
                                          slot.input_buffer.get(), out)};
  };
  pipeline.emit = [&](size_t index) {
    ledger.Add(ChunkHeader::Load(slots[index].output.data()));
    output.Append(slots[index].output);
  };
  RunOpenPipeline(slots.size(), pipeline);
  output.Append(ledger.Index());
  output.Append(BytesOf(ledger.MakeTrailer()));
  if (!raw && planner.claimed_end() > input.position()) {
    Warn(options,
         fmt::format(
             "it ends at byte {}, but its tensors go on to byte {} or more; it is kept as it is",
             input.position(), planner.claimed_end()));
  }
}

}  // namespace

void Compress(const Read& read, const Write& write, const Options& options) {
  Input input(read);
  Output output(write);
  WriteArchive(input, output, options);
}

size_t CompressBound(size_t size) {
  constexpr size_t kFixedBytes = sizeof(FileHeader) + ChunkHeader::kBytes + sizeof(Trailer);
  return size + (size / kLeastChunkBytes + 1) * (ChunkHeader::kBytes + sizeof(ChunkPlace)) +
         kFixedBytes;
}

size_t Compress(const void* original, size_t size, void* archive, size_t capacity,
                const Options& options) {
  return CompressParts({{original, size}}, archive, capacity, options);
}

size_t CompressParts(const std::vector<Part>& original, void* archive, size_t capacity,
                     const Options& options) {
  Input input(original);
  Output output(std::span(static_cast<uint8_t*>(archive), capacity));
  for (const Part& part : original) output.RequireApartFrom(part.bytes, part.size);
  WriteArchive(input, output, options);
  return output.size();
}

void CompressParts(const std::vector<Part>& original, const Write& write, const Options& options) {
  Input input(original);
  Output output(write);
  WriteArchive(input, output, options);
}

}  // namespace foothill::archive
