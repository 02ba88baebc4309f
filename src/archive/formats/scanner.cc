#include "archive/formats/scanner.h"

#include "archive/formats/checkpoint.h"
#include "archive/formats/gguf.h"
#include "archive/formats/npy.h"
#include "archive/formats/safetensors.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

class ListScanner final : public Scanner {
 public:
  ListScanner(std::string_view format, std::vector<Tensor> tensors)
      : format_(format), tensors_(std::move(tensors)) {}

  std::string_view format() const override { return format_; }

  std::optional<Tensor> Next(Window& /*window*/) override {
    if (next_ == tensors_.size()) return std::nullopt;
    return tensors_[next_++];
  }

  std::optional<std::span<const Tensor>> Listed() const override { return tensors_; }

 private:
  std::string_view format_;
  std::vector<Tensor> tensors_;
  size_t next_ = 0;
};

// Tells an archive's damage, which must be refused, from the original's, which was kept as it was.
class WatchedWindow final : public Window {
 public:
  explicit WatchedWindow(Window& window) : window_(window) {}

  Bytes Peek(uint64_t offset, size_t size) override {
    has_failed = true;
    const Bytes bytes = window_.Peek(offset, size);
    has_failed = false;
    return bytes;
  }

  bool has_failed = false;

 private:
  Window& window_;
};

}  // namespace

std::optional<uint64_t> BytesOfShape(const std::vector<uint64_t>& shape, uint64_t element_bytes) {
  if (std::ranges::count(shape, 0) != 0) return 0;
  uint64_t bytes = element_bytes;
  for (const uint64_t dim : shape) {
    if (__builtin_mul_overflow(bytes, dim, &bytes) || bytes > kMostFileBytes) return std::nullopt;
  }
  return bytes;
}

std::unique_ptr<Scanner> ScannerOf(std::string_view format, std::vector<Tensor> tensors) {
  return std::make_unique<ListScanner>(format, std::move(tensors));
}

std::unique_ptr<Scanner> ScannerFor(Window& window) {
  if (StartsLikeNpy(window)) return ScannerOf("npy", {ReadNpyHeader(window)});
  if (StartsLikeGguf(window)) return ScannerOf("gguf", ReadGgufHeader(window));
  if (StartsLikeCheckpoint(window)) return CheckpointScanner(window);
  if (StartsLikeSafetensors(window)) return ScannerOf("safetensors", ReadSafetensorsHeader(window));
  return ScannerOf("other", {});
}

Listing ListTensors(Window& window, uint64_t size) {
  Listing listing;
  WatchedWindow watched(window);
  try {
    const std::unique_ptr<Scanner> scanner = ScannerFor(watched);
    while (std::optional<Tensor> tensor = scanner->Next(watched)) {
      if (!tensor->dtype.empty() && tensor->offset + tensor->bytes <= size)
        listing.tensors.push_back(std::move(*tensor));
    }
    listing.format = scanner->format();
  } catch (const Error&) {
    if (watched.has_failed) throw;
    listing.format = "other";
  }
  return listing;
}

}  // namespace foothill::archive
