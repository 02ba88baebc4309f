// A zip's directory is at its end, and PyTorch leaves the sizes out of the entries' own headers.
// But the pickle comes first, and it has each storage's size.
#include "archive/formats/checkpoint.h"

#include "archive/formats/pickle.h"
#include "base/bytes.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

constexpr std::string_view kEntrySignature = "PK\3\4";
constexpr size_t kEntryHeaderBytes = 30;

struct ZipEntry {
  std::string name;
  uint64_t data_offset;
};

// Only for an entry that is stored as it is.
std::optional<ZipEntry> EntryAt(Window& window, uint64_t offset) {
  const Bytes header = window.Peek(offset, kEntryHeaderBytes);
  if (header.size() < kEntryHeaderBytes || !TextOf(header).starts_with(kEntrySignature) ||
      LoadAs<uint16_t>(&header[8]) != 0)
    return std::nullopt;
  const size_t name_bytes = LoadAs<uint16_t>(&header[26]);
  const uint64_t data_offset =
      offset + kEntryHeaderBytes + name_bytes + LoadAs<uint16_t>(&header[28]);
  return ZipEntry{std::string(TextOf(window.Peek(offset + kEntryHeaderBytes, name_bytes))),
                  data_offset};
}

PickleFacts PickleAt(Window& window, uint64_t offset) {
  for (size_t size = kMostDescriptionBytes >> 9; size <= kMostDescriptionBytes; size *= 8) {
    const Bytes bytes = window.Peek(offset, size);
    if (std::optional<PickleFacts> pickle = ScanPickle(bytes)) return std::move(*pickle);
    if (bytes.size() < size) FailDamaged("its pickle is cut short");
  }
  FailDamaged("its pickle is longer than the limit of {} MiB", kMostDescriptionBytes >> 20);
}

// A shard of a distributed checkpoint is many such zips, one after another.
class StorageScanner final : public Scanner {
 public:
  StorageScanner(PickleFacts pickle, uint64_t offset) { Begin(std::move(pickle), offset); }

  std::string_view format() const override { return "pytorch"; }

  std::optional<Tensor> Next(Window& window) override {
    if (storages_.empty() && cursor_ - last_end_ > kMostBetweenZips) return std::nullopt;
    const std::string_view ahead = TextOf(window.Peek(cursor_, kSearchBytes));
    const size_t found = ahead.find(kEntrySignature);
    if (found == std::string_view::npos && ahead.size() < kSearchBytes) return std::nullopt;
    const uint64_t at = cursor_ + std::min(found, ahead.size() - kEntrySignature.size());
    cursor_ = at + 1;
    const std::optional<ZipEntry> entry = EntryAt(window, at);
    if (storages_.empty() && entry && entry->name.ends_with("/data.pkl"))
      BeginLater(window, entry->data_offset);
    const size_t folder = entry ? entry->name.rfind("/data/") : std::string::npos;
    const auto storage = folder == std::string::npos
                             ? storages_.end()
                             : storages_.find(entry->name.substr(folder + 6));
    if (storage == storages_.end()) return Tensor{"", "", {}, cursor_, 0};
    const auto [dtype, bytes] = storages_.extract(storage).mapped();
    last_end_ = cursor_ = entry->data_offset + bytes;
    return Tensor{(zips_ > 1 ? fmt::format("{}/", zips_ - 1) : "") + entry->name.substr(folder + 1),
                  std::string(dtype->name),
                  {bytes / dtype->bytes},
                  entry->data_offset,
                  bytes};
  }

 private:
  static constexpr size_t kSearchBytes = 1024;
  static constexpr size_t kMostBetweenZips = 64 << 10;

  void Begin(PickleFacts pickle, uint64_t offset) {
    storages_ = std::move(pickle.storages);
    last_end_ = cursor_ = offset + pickle.size;
    ++zips_;
  }

  // The pickle of one tensor is short. One that is long or damaged is left to be compressed as it
  // is.
  void BeginLater(Window& window, uint64_t offset) {
    const Bytes bytes = window.Peek(offset, kMostBetweenZips);
    try {
      if (std::optional<PickleFacts> pickle = ScanPickle(bytes)) Begin(std::move(*pickle), offset);
    } catch (const Error&) {
      cursor_ = offset;
    }
  }

  decltype(PickleFacts::storages) storages_;  // not yet found
  uint64_t cursor_ = 0;
  uint64_t last_end_ = 0;  // of a pickle or a storage
  int64_t zips_ = 0;
};

}  // namespace

bool StartsLikeCheckpoint(Window& window) {
  const std::optional<ZipEntry> first = EntryAt(window, 0);
  return first && first->name.ends_with("/data.pkl");
}

std::unique_ptr<Scanner> CheckpointScanner(Window& window) {
  const uint64_t offset = EntryAt(window, 0)->data_offset;
  return std::make_unique<StorageScanner>(PickleAt(window, offset), offset);
}

}  // namespace foothill::archive
