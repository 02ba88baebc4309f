// The payload of a chunk of floats: loose bytes at either end, and a record for each byte plane.
#pragma once

#include <memory>
#include <string>

#include "archive/format.h"

namespace foothill::archive {

// A payload is at most this much longer than its original.
inline constexpr size_t kMostFloatOverhead = 8;

class FloatCoder {
 public:
  FloatCoder();

  // `original` has at least one whole element after `lead`. It may be changing, so the bytes that
  // were coded are left in `copy`, which may be `original` itself. Returns the payload's size.
  size_t Encode(Coding coding, size_t lead, Bytes original, uint8_t* copy, uint8_t* out);

  // Safe on any payload. Throws an Error that says what is wrong with it.
  void Decode(const ChunkHeader& header, Bytes payload, uint8_t* original);

 private:
  size_t EncodeElements(Coding coding, const uint8_t* elements, size_t count, uint8_t* copy,
                        uint8_t* out);

  std::unique_ptr<uint8_t[]> planes_;
  std::unique_ptr<uint8_t[]> streams_;
};

// As in "narrow+raw", from the highest byte down.
std::string PlaneModes(const ChunkHeader& header, Bytes payload);

}  // namespace foothill::archive
