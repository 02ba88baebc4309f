#include "demo/data.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <system_error>

#include "archive/formats/safetensors.h"

namespace foothill::demo {

int64_t Weights::Count() const {
  int64_t bytes = 0;
  for (const auto& tensor : tensors) bytes += std::ssize(tensor);
  return bytes / SizeOf(dtype);
}

std::vector<uint8_t> Weights::Slice(int64_t first, int64_t count) const {
  std::vector<uint8_t> slice(static_cast<size_t>(count * SizeOf(dtype)));
  int64_t position = -first * SizeOf(dtype);  // of each tensor, within the slice
  for (const auto& tensor : tensors) {
    const int64_t begin = std::max<int64_t>(position, 0);
    const int64_t end = std::min(position + std::ssize(tensor), std::ssize(slice));
    if (begin < end)
      std::copy_n(tensor.begin() + (begin - position), end - begin, slice.begin() + begin);
    position += std::ssize(tensor);
  }
  return slice;
}

std::vector<uint8_t> NormalElements(aclDataType dtype, int64_t count, float deviation) {
  const auto size = static_cast<size_t>(SizeOf(dtype));
  std::vector<uint8_t> elements(static_cast<size_t>(count) * size);
  std::mt19937 random(1);
  std::normal_distribution<float> normal(0, deviation);
  for (size_t at = 0; at < elements.size(); at += size)
    StoreElement(normal(random), &elements[at], dtype);
  return elements;
}

MappedFile::MappedFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) throw std::system_error(errno, std::generic_category(), "cannot open it");
  struct stat facts {};
  const bool regular = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode);
  size_ = regular ? static_cast<size_t>(facts.st_size) : 0;
  if (size_ > 0) address_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0);
  const int error = errno;
  close(file);
  if (!regular) throw std::runtime_error("it is not a regular file");
  if (address_ == MAP_FAILED)
    throw std::system_error(error, std::generic_category(), "cannot map it");
}

MappedFile::~MappedFile() {
  if (address_ != nullptr) munmap(address_, size_);
}

std::vector<Weights> WeightsIn(std::span<const uint8_t> file) {
  const std::vector<archive::Tensor> tensors = archive::ParseSafetensors(file);
  std::vector<Weights> all;
  for (const aclDataType dtype : kFloatDtypes) {
    Weights weights{dtype, {}};
    for (const archive::Tensor& tensor : tensors) {
      if (tensor.dtype == NameOf(dtype))
        weights.tensors.push_back(file.subspan(tensor.offset, tensor.bytes));
    }
    if (weights.Count() > 0) all.push_back(weights);
  }
  if (all.empty()) throw std::runtime_error("it has no fp32, fp16 or bf16 elements");
  return all;
}

}  // namespace foothill::demo
