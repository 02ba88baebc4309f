#pragma once

#include <algorithm>
#include <cstring>

#include "archive/hash.h"
#include "base/bytes.h"
#include "base/error.h"
#include "foothill/archive.h"

namespace foothill::archive {

// Bytes that are written once from the front, to memory or to a stream.
class Output {
 public:
  explicit Output(std::span<uint8_t> memory) : memory_(memory) {}
  explicit Output(const Write& write) : write_(&write) {}

  uint64_t size() const { return size_; }

  // Throws if writing could change that input.
  void RequireApartFrom(const void* input, size_t size) const {
    const uintptr_t own = AddressOf(memory_.data());
    if (std::max(own, AddressOf(input)) < std::min(own + memory_.size(), AddressOf(input) + size))
      FailInvalid("the output overlaps the input, which is never replaced");
  }

  // Where to make the bytes for that offset: in their final place if there is one, and else in
  // `buffer`.
  uint8_t* PlaceFor(uint64_t offset, size_t size, uint8_t* buffer) const {
    return size > 0 && offset + size <= memory_.size() ? memory_.data() + offset : buffer;
  }

  void Append(Bytes bytes) {
    if (bytes.empty()) return;
    if (write_ != nullptr) {
      (*write_)(bytes.data(), bytes.size());
    } else if (bytes.size() > memory_.size() - size_) {
      FailInvalid("the output needs more than its capacity of {} bytes", memory_.size());
    } else if (bytes.data() != memory_.data() + size_) {
      std::memcpy(memory_.data() + size_, bytes.data(), bytes.size());
    }
    size_ += bytes.size();
  }

 private:
  std::span<uint8_t> memory_;
  const Write* write_ = nullptr;
  uint64_t size_ = 0;
};

}  // namespace foothill::archive
