#include <cstring>
#include <unordered_map>

#include "archive/formats/dtypes.h"
#include "archive/plain_file.h"
#include "archive/seekable.h"
#include "base/error.h"
#include "base/text.h"

namespace foothill::archive {
namespace {

SeekableArchive OpenArchive(const std::string& path, const Base& base) {
  const auto file = std::make_shared<const PlainFile>(path);
  return {[file](uint64_t offset, std::span<uint8_t> bytes) { return file->ReadAt(offset, bytes); },
          file->size(), base};
}

std::string ModeOf(const SeekableArchive::Chunk& chunk) {
  switch (chunk.header.coding) {
    case Coding::kStored:
      return "stored";
    case Coding::kZstd:
      return "zstd";
    case Coding::kDifference:
      return "difference";
    case Coding::kBlocks:
      return "blocks";
    case Coding::kRepeat:
      return "repeat";
    case Coding::kFp16FromBf16:
      return "cast from bf16";
    default:
      return PlaneModes(chunk.header, chunk.stored.subspan(ChunkHeader::kBytes));
  }
}

std::map<int, uint64_t> CountExponents(const FileDtype& dtype, Bytes elements) {
  const int bits = static_cast<int>(8 * dtype.bytes);
  const int fraction_bits = std::max(bits - 1 - dtype.exponent_bits, 0);
  const uint64_t highest = (uint64_t{1} << dtype.exponent_bits) - 1;
  std::vector<uint64_t> counts(highest + 1);
  for (size_t at = 0; at + dtype.bytes <= elements.size(); at += dtype.bytes) {
    uint64_t element = 0;
    std::memcpy(&element, &elements[at], dtype.bytes);
    if (fraction_bits == 0 || element << (65 - bits) != 0)
      ++counts[element >> fraction_bits & highest];
  }
  std::map<int, uint64_t> exponents;
  // Only e4m3 has numbers with the highest exponent.
  for (size_t field = 0; field < highest + (dtype.exponent_bits == 4 ? 1 : 0); ++field) {
    if (counts[field] != 0)
      exponents[static_cast<int>(field) - static_cast<int>(highest / 2)] = counts[field];
  }
  return exponents;
}

}  // namespace

class Reader::Contents {
 public:
  explicit Contents(SeekableArchive opened) : archive(std::move(opened)) {}

  // Only when first asked, as a range needs none of this.
  Contents& Scanned() {
    if (!format.empty()) return *this;
    tensors.clear();
    if (const std::optional<Coding> raw = archive.raw_coding()) {
      const uint64_t count = archive.original_size() / WidthOf(*raw);
      tensors.push_back({"data", std::string(NameOf(*raw)), {count}, 0, count * WidthOf(*raw)});
      format = "raw";
      return *this;
    }
    Listing listing = ListTensors(archive, archive.original_size());
    tensors = std::move(listing.tensors);
    format = listing.format;
    return *this;
  }

  SeekableArchive archive;
  std::string format;
  std::vector<Tensor> tensors;
  std::unordered_map<std::string_view, const Tensor*> by_name;  // filled by the first Find
};

Reader::Reader(const std::string& path) : Reader(path, Base()) {}
Reader::Reader(const std::string& path, const Base& base)
    : contents_(new Contents(OpenArchive(path, base))) {}

Reader::Reader(const void* archive, size_t size) {
  const auto read_at = [archive](uint64_t offset, std::span<uint8_t> bytes) {
    return Bytes(static_cast<const uint8_t*>(archive) + offset, bytes.size());
  };
  contents_ = std::make_unique<Contents>(SeekableArchive(read_at, size, Base()));
}

Reader::Reader(Reader&& other) noexcept = default;
Reader& Reader::operator=(Reader&& other) noexcept = default;
Reader::~Reader() = default;

uint64_t Reader::archive_size() const { return contents_->archive.size(); }
uint64_t Reader::original_size() const { return contents_->archive.original_size(); }
const std::string& Reader::format() { return contents_->Scanned().format; }
const std::vector<Tensor>& Reader::tensors() { return contents_->Scanned().tensors; }

const Tensor& Reader::Find(const std::string& name) {
  auto& by_name = contents_->by_name;
  if (by_name.empty()) {
    for (const Tensor& tensor : tensors()) by_name.emplace(tensor.name, &tensor);
  }
  const auto found = by_name.find(name);
  if (found == by_name.end()) FailInvalid("it has no tensor named {}", Quoted(name));
  return *found->second;
}

void Reader::ReadRange(uint64_t offset, uint64_t size, const Write& write) {
  contents_->archive.ReadRange(offset, size, write);
}

void Reader::ReadInto(const std::vector<Request>& requests) const {
  contents_->archive.ReadInto(requests);
}
void Reader::VerifyStructure() const { contents_->archive.VerifyStructure(); }

std::vector<uint8_t> Reader::ReadTensor(const std::string& name) {
  const Tensor& tensor = Find(name);
  std::vector<uint8_t> all;  // it grows with what has been checked, not with what is claimed
  ReadRange(tensor.offset, tensor.bytes, [&](const void* bytes, size_t size) {
    if (all.size() + size > all.capacity())
      all.reserve(std::min<uint64_t>(tensor.bytes, 16 * (all.size() + size)));
    all.insert(all.end(), static_cast<const uint8_t*>(bytes),
               static_cast<const uint8_t*>(bytes) + size);
  });
  return all;
}

TensorReport Reader::Examine(const Tensor& tensor) {
  if (tensor.bytes == 0) return {0, "empty", {}};
  SeekableArchive& archive = contents_->archive;
  TensorReport report{
      archive.StoredOffset(tensor.offset + tensor.bytes) - archive.StoredOffset(tensor.offset),
      "difference",
      {}};
  if (archive.NeedsMissingBase(tensor.offset + tensor.bytes / 2)) return report;
  const SeekableArchive::Chunk& chunk = archive.ChunkAt(tensor.offset + tensor.bytes / 2);
  report.mode = ModeOf(chunk);
  const FileDtype* dtype = FindDtype(&FileDtype::name, tensor.dtype);
  if (dtype == nullptr || dtype->exponent_bits == 0) return report;
  uint64_t first = std::max(tensor.offset, chunk.place.original);
  first += (tensor.offset - first) % dtype->bytes;
  report.exponents = CountExponents(*dtype, Clipped(chunk.original, first - chunk.place.original,
                                                    tensor.offset + tensor.bytes - first));
  return report;
}

}  // namespace foothill::archive
