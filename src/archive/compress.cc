#include "archive/formats/dtypes.h"
#include "archive/formats/gguf.h"
#include "archive/input.h"
#include "archive/ledger.h"
#include "archive/output.h"
#include "archive/planner.h"
#include "archive/slots.h"
#include "archive/twins.h"
#include "base/text.h"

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

// The version comes first in an archive, so this is judged by the first such tensor alone.
bool HasFp16FromBf16(std::span<const Tensor> tensors, Input& input) {
  constexpr size_t kSampleBytes = 16 << 10;
  const auto first = std::ranges::find_if(tensors, [](const Tensor& each) {
    return each.dtype == "fp16" && each.bytes >= kSampleBytes;
  });
  if (first == tensors.end() || first->offset - tensors.front().offset > kMostChunkBytes ||
      first->offset > 2 * kMostDescriptionBytes)
    return false;
  const Bytes sample = input.Peek(first->offset, kSampleBytes);
  uint16_t ends = 0;  // the low bytes of the normal numbers
  for (size_t at = 0; at + 2 <= sample.size(); at += 2)
    ends |= (sample[at + 1] & 0x7C) != 0 ? sample[at] : 0;
  return ends == 0xF8;
}

Novelties NoveltiesFor(const Scanner& scanner, Input& input, const Options& options,
                       const Likeness& likeness) {
  Novelties novelties{likeness.base.contents(), likeness.file};
  const std::optional<std::span<const Tensor>> listed = scanner.Listed();
  if (!listed) return novelties;
  if (novelties.base != nullptr && std::ranges::none_of(*listed, [&](const Tensor& each) {
        return novelties.base->Match(each, likeness.file) != nullptr;
      })) {
    if (!listed->empty())
      Warn(options, fmt::format("no tensor has a match in the base {}, by name, dtype and shape",
                                Quoted(novelties.base->name())));
    novelties.base = nullptr;
  }
  if (scanner.format() == "raw") return novelties;
  if (likeness.read_at) novelties.twins = FindTwins(*listed, likeness.read_at);
  novelties.has_blocks = std::ranges::any_of(
      *listed, [](const Tensor& each) { return BlocksOf(each.dtype) != nullptr; });
  novelties.has_fp16_from_bf16 = HasFp16FromBf16(*listed, input);
  return novelties;
}

Likeness ReadingAt(const std::vector<Part>& parts, Likeness likeness) {
  std::vector<uint64_t> ends;
  ends.reserve(parts.size());
  for (const Part& part : parts) ends.push_back((ends.empty() ? 0 : ends.back()) + part.size);
  likeness.read_at = [&parts, ends = std::move(ends)](uint64_t offset, void* buffer, size_t size) {
    size_t done = 0;
    for (auto i = static_cast<size_t>(std::ranges::upper_bound(ends, offset) - ends.begin());
         i < parts.size() && done < size; ++i) {
      const Bytes part(static_cast<const uint8_t*>(parts[i].bytes), parts[i].size);
      const Bytes some = Clipped(part, offset + done - (ends[i] - part.size()), size - done);
      std::ranges::copy(some, static_cast<uint8_t*>(buffer) + done);
      done += some.size();
    }
    return done;
  };
  return likeness;
}

void WriteArchive(Input& input, Output& output, const Options& options, const Likeness& likeness) {
  std::optional<Coding> raw;
  if (!options.dtype.empty()) raw = RawCodingNamed(options.dtype);
  std::vector<Slot> slots(SlotCount());
  const std::unique_ptr<Scanner> scanner = ScannerOrWarning(input, raw, options);
  const Novelties novelties = NoveltiesFor(*scanner, input, options, likeness);
  Planner planner(*scanner, input, novelties);
  Ledger ledger;
  std::map<uint64_t, std::pair<ChunkPlace, uint64_t>>
      kept;  // by position: the place, and the hash of the bytes
  output.Append(BytesOf(FileHeader::For(raw, novelties.Any() ? 2 : 1)));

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
    slot.output = {out, slot.coder.Encode(slot.plan, novelties.base, slot.input,
                                          slot.place.original, slot.input_buffer.get(), out)};
  };
  pipeline.emit = [&](size_t index) {
    const Slot& slot = slots[index];
    Bytes chunk = slot.output;
    std::array<uint8_t, kRepeatChunkBytes> repeat{};
    if (slot.plan.first_twin == slot.place.original) {
      kept[slot.place.original] = {ledger.next(), slot.coder.twin_hash()};
    } else if (slot.plan.first_twin && chunk.size() > repeat.size()) {
      // Another thread may have changed either tensor since the two were compared.
      const auto first = kept.find(*slot.plan.first_twin);
      if (first != kept.end() && first->second.second == slot.coder.twin_hash())
        chunk = repeat = RepeatChunk(chunk, slot.place.original, first->second.first);
    }
    ledger.Add(ChunkHeader::Load(chunk.data()));
    output.Append(chunk);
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
  Compress(read, write, options, {});
}

void Compress(const Read& read, const Write& write, const Options& options,
              const Likeness& likeness) {
  Input input(read);
  Output output(write);
  WriteArchive(input, output, options, likeness);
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
  WriteArchive(input, output, options, ReadingAt(original, {}));
  return output.size();
}

void CompressParts(const std::vector<Part>& original, const Write& write, const Options& options) {
  CompressParts(original, write, options, {});
}

void CompressParts(const std::vector<Part>& original, const Write& write, const Options& options,
                   const Likeness& likeness) {
  Input input(original);
  Output output(write);
  WriteArchive(input, output, options, ReadingAt(original, likeness));
}

}  // namespace foothill::archive
