#include "archive/formats/gguf.h"

#include <bit>

#include "base/bytes.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

struct GgufType {
  uint32_t number;
  std::string_view name;
  uint64_t elements;  // in a block
  BlockLayout block;
};

constexpr GgufType kGgufTypes[] = {
    {0, "fp32", 1, {{4}}},
    {1, "fp16", 1, {{2}}},
    {2, "q4_0", 32, {{1, 1, 16}}},
    {3, "q4_1", 32, {{1, 1, 1, 1, 16}}},
    {6, "q5_0", 32, {{1, 1, 4, 16}}},
    {7, "q5_1", 32, {{1, 1, 1, 1, 4, 16}}},
    {8, "q8_0", 32, {{1, 1, 32}}},
    {10, "q2_k", 256, {{16, 64, 1, 1, 1, 1}}},
    {11, "q3_k", 256, {{32, 64, 8, 4, 1, 1}}},
    {12, "q4_k", 256, {{1, 1, 1, 1, 8, 4, 128}}},
    {13, "q5_k", 256, {{1, 1, 1, 1, 8, 4, 32, 128}}},
    {14, "q6_k", 256, {{128, 64, 16, 1, 1}}},
    {16, "iq2_xxs", 256, {{1, 1, 64}}},
    {17, "iq2_xs", 256, {{1, 1, 64, 8}}},
    {18, "iq3_xxs", 256, {{1, 1, 64, 32}}},
    {19, "iq1_s", 256, {{1, 1, 32, 16}}},
    {20, "iq4_nl", 32, {{1, 1, 16}}},
    {21, "iq3_s", 256, {{1, 1, 64, 8, 32, 4}}},
    {22, "iq2_s", 256, {{1, 1, 64, 8, 8}}},
    {23, "iq4_xs", 256, {{1, 1, 2, 4, 128}}},
    {24, "int8", 1, {{1}}},
    {25, "int16", 1, {{2}}},
    {26, "int32", 1, {{4}}},
    {27, "int64", 1, {{8}}},
    {28, "fp64", 1, {{8}}},
    {29, "iq1_m", 256, {{32, 16, 8}}},
    {30, "bf16", 1, {{2}}},
    {34, "tq1_0", 256, {{48, 4, 1, 1}}},
    {35, "tq2_0", 256, {{64, 1, 1}}},
    {39, "mxfp4", 32, {{1, 16}}},
};

class GgufHeader {
 public:
  explicit GgufHeader(Window& window) : window_(window) {}

  std::vector<Tensor> Tensors() {
    Skip(4);
    if (const auto version = Number<uint32_t>(); version < 2 || version > 3)
      FailDamaged("its GGUF version is not 2 or 3, or it is big-endian");
    const auto count = Number<uint64_t>();
    const uint64_t alignment = AlignmentInMetadata();
    std::vector<Tensor> tensors;
    for (uint64_t i = 0; i < count; ++i) tensors.push_back(NextTensor());
    std::ranges::stable_sort(tensors, {}, &Tensor::offset);
    for (Tensor& tensor : tensors) tensor.offset += RoundUp(at_, alignment);
    return tensors;
  }

 private:
  static constexpr uint32_t kUint32 = 4, kArray = 9;
  static constexpr int kDeepestArray = 8;

  void Skip(uint64_t bytes) {
    if (bytes > kMostDescriptionBytes - at_)
      FailDamaged("its GGUF header is damaged, or passes the limit of {} MiB",
                  kMostDescriptionBytes >> 20);
    at_ += bytes;
  }

  Bytes Take(uint64_t size) {
    Skip(size);
    const Bytes bytes = window_.Peek(at_ - size, size);
    if (bytes.size() < size) FailDamaged("its GGUF header is cut short");
    return bytes;
  }

  template <class T>
  T Number() {
    return LoadAs<T>(Take(sizeof(T)).data());
  }
  std::string Text() { return std::string(TextOf(Take(Number<uint64_t>()))); }

  void SkipValues(uint32_t type, uint64_t count, int depth) {
    constexpr uint64_t kSizes[] = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
    if (type >= std::size(kSizes) || depth > kDeepestArray)
      FailDamaged("its GGUF metadata has an impossible type");
    if (kSizes[type] != 0) return Skip(std::min<uint64_t>(count, kMostFileBytes) * kSizes[type]);
    for (uint64_t i = 0; i < count; ++i) {
      const uint32_t inner = type == kArray ? Number<uint32_t>() : 0;
      SkipValues(inner, Number<uint64_t>(), depth + 1);
    }
  }

  uint64_t AlignmentInMetadata() {
    uint64_t alignment = 32;
    for (auto left = Number<uint64_t>(); left > 0; --left) {
      const bool is_alignment = Text() == "general.alignment";
      const auto type = Number<uint32_t>();
      is_alignment&& type == kUint32 ? void(alignment = Number<uint32_t>())
                                     : SkipValues(type, 1, 0);
    }
    if (!std::has_single_bit(alignment)) FailDamaged("its GGUF alignment is not a power of two");
    return alignment;
  }

  // A tensor of a type that is not known is given no bytes, so they pass for a gap.
  Tensor NextTensor() {
    Tensor tensor{Text(), "", {}};
    const auto rank = Number<uint32_t>();
    if (rank > kMostDimensions)
      FailDamaged("a tensor has more than {} dimensions", kMostDimensions);
    for (uint32_t i = 0; i < rank; ++i)
      tensor.shape.insert(tensor.shape.begin(), Number<uint64_t>());
    const auto number = Number<uint32_t>();
    tensor.offset = Number<uint64_t>();
    const GgufType* type = std::ranges::find(kGgufTypes, number, &GgufType::number);
    const bool is_known = type != std::end(kGgufTypes);
    const std::optional<uint64_t> scaled =
        BytesOfShape(tensor.shape, is_known ? type->block.bytes() : 0);
    if (!scaled || tensor.offset > kMostFileBytes)
      FailDamaged("a tensor's size or place is impossible");
    tensor.dtype = is_known ? std::string(type->name) : fmt::format("ggml type {}", number);
    tensor.bytes = is_known ? *scaled / type->elements : 0;
    return tensor;
  }

  Window& window_;
  uint64_t at_ = 0;
};

}  // namespace

bool StartsLikeGguf(Window& window) {
  const Bytes front = window.Peek(0, 8);
  return front.size() == 8 && TextOf(front).starts_with("GGUF") && front[5] == 0 && front[6] == 0;
}

std::vector<Tensor> ReadGgufHeader(Window& window) { return GgufHeader(window).Tensors(); }

const BlockLayout* BlocksOf(std::string_view dtype) {
  const GgufType* type = std::ranges::find(kGgufTypes, dtype, &GgufType::name);
  return type == std::end(kGgufTypes) || type->elements == 1 ? nullptr : &type->block;
}

}  // namespace foothill::archive
