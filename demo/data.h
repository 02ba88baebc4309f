// What the demo runs on: generated numbers, or a model's weights.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/dtype.h"

namespace foothill::demo {

// All the tensors of one dtype, read as one long run of elements.
struct Weights {
  aclDataType dtype = ACL_FLOAT;
  std::vector<std::span<const uint8_t>> tensors;

  int64_t Count() const;

  // Zeros follow the last element.
  std::vector<uint8_t> Slice(int64_t first, int64_t count) const;
};

std::vector<uint8_t> NormalElements(aclDataType dtype, int64_t count, float deviation);

class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::span<const uint8_t> bytes() const { return {static_cast<const uint8_t*>(address_), size_}; }

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

// One for each of fp32, fp16 and bf16 that the safetensors file has.
std::vector<Weights> WeightsIn(std::span<const uint8_t> file);

}  // namespace foothill::demo
