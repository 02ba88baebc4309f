#include "archive/twins.h"

namespace foothill::archive {

std::map<uint64_t, uint64_t> FindTwins(std::span<const Tensor> tensors,
                                       const decltype(Likeness::read_at)& read_at) {
  constexpr size_t kSampleBytes = 4096;
  constexpr size_t kStepBytes = 64 << 10;
  const auto read = [&](std::vector<uint8_t>& buffer, uint64_t offset, uint64_t size) {
    buffer.resize(size);
    buffer.resize(read_at(offset, buffer.data(), size));
    return buffer.size() == size;
  };
  std::vector<uint8_t> own;
  std::vector<uint8_t> other;
  const auto are_equal = [&](uint64_t a, uint64_t b, uint64_t size) {
    for (uint64_t done = 0; done < size; done += kStepBytes) {
      const uint64_t step = std::min<uint64_t>(kStepBytes, size - done);
      if (!read(own, a + done, step) || !read(other, b + done, step) || own != other) return false;
    }
    return true;
  };

  std::map<uint64_t, int> sizes;
  for (const Tensor& tensor : tensors) ++sizes[tensor.bytes];
  std::map<std::pair<uint64_t, uint64_t>, uint64_t>
      firsts;  // by their sizes and their samples' hashes
  std::map<uint64_t, uint64_t> twins;
  uint64_t reached = 0;
  for (const Tensor& tensor : tensors) {
    const bool overlaps = tensor.offset < reached;
    reached = std::max(reached, tensor.offset + tensor.bytes);
    if (overlaps || tensor.bytes < kLeastTwinBytes || sizes[tensor.bytes] == 1 ||
        !read(own, tensor.offset + tensor.bytes / 2, kSampleBytes) ||
        std::ranges::count(own, own[0]) == kSampleBytes)
      continue;
    const auto [first, is_new] = firsts.try_emplace({tensor.bytes, Hash(own, 0)}, tensor.offset);
    if (!is_new && are_equal(first->second, tensor.offset, tensor.bytes))
      twins[tensor.offset] = twins[first->second] = first->second;
  }
  return twins;
}

}  // namespace foothill::archive
