#include "archive/formats/scanner.h"

#include "archive/formats/checkpoint.h"
#include "archive/formats/npy.h"
#include "archive/formats/safetensors.h"

namespace foothill::archive {
namespace {

class ListScanner final : public Scanner {
 public:
  ListScanner(std::string_view format, std::vector<Tensor> tensors)
      : format_(format), tensors_(std::move(tensors)) {}

  std::string_view format() const override { return format_; }

  std::optional<Tensor> Next(Window& /*window*/) override {
    if (next_ == tensors_.size()) return std::nullopt;
    return std::move(tensors_[next_++]);
  }

 private:
  std::string_view format_;
  std::vector<Tensor> tensors_;
  size_t next_ = 0;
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
  if (StartsLikeCheckpoint(window)) return CheckpointScanner(window);
  if (StartsLikeSafetensors(window)) return ScannerOf("safetensors", ReadSafetensorsHeader(window));
  return ScannerOf("other", {});
}

}  // namespace foothill::archive
