// Bytes that are read once from the front, from memory or from a stream.
#pragma once

#include <vector>

#include "archive/formats/scanner.h"

namespace foothill::archive {

class Input final : public Window {
 public:
  explicit Input(Bytes memory) : memory_(memory) {}
  explicit Input(std::span<const Part> parts) : later_parts_(parts) {}
  explicit Input(const Read& read) : read_(&read) {}

  uint64_t position() const { return position_; }

  // From position() on only.
  Bytes Peek(uint64_t offset, size_t size) override;

  // The next bytes, and fewer only at the end. Unless they lie together in memory, they are put in
  // `buffer`.
  Bytes Take(size_t size, uint8_t* buffer);

 private:
  void SkipSpentParts();
  bool HasInPlace(size_t size);
  size_t ReadSome(uint8_t* buffer, size_t size);
  size_t Fill(uint8_t* buffer, size_t size);

  Bytes memory_;  // what is left of the present part
  std::span<const Part> later_parts_;
  const Read* read_ = nullptr;
  bool has_ended_ = false;
  uint64_t position_ = 0;
  std::vector<uint8_t> peeked_;
  size_t peeked_taken_ = 0;
};

}  // namespace foothill::archive
