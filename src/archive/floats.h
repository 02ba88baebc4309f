// The payload of a chunk of floats: loose bytes at either end, and a record for each byte plane.
#pragma once

#include <memory>
#include <string>

#include "archive/format.h"
#include "codec/byte_planes.h"

namespace foothill::archive {

// A payload is at most this much longer than its original.
inline constexpr size_t kMostFloatOverhead = 8;

constexpr codec::ElementLayout LayoutOf(Coding coding) {
  return {WidthOf(coding), coding == Coding::kBf16 || coding == Coding::kFp32};
}

// Where the elements are among a chunk's bytes.
struct Elements {
  codec::ElementLayout layout;
  size_t lead = 0;

  size_t CountIn(size_t bytes) const { return (bytes - lead) / layout.bytes; }
};

class FloatCoder {
 public:
  FloatCoder();

  // `original` has at least one whole element. It may be changing, so the bytes that were coded are
  // left in `copy`, which may be `original` itself. Returns the payload's size.
  size_t Encode(Elements elements, Bytes original, uint8_t* copy, uint8_t* out);

  // Safe on any payload. Throws an Error that says what is wrong with it.
  void Decode(Elements where, Bytes payload, std::span<uint8_t> original);

  // Other codings may use these between calls. The first has kMostChunkBytes.
  uint8_t* planes() const { return planes_.get(); }
  uint8_t* streams() const { return streams_.get(); }

 private:
  size_t EncodeElements(codec::ElementLayout layout, const uint8_t* elements, size_t count,
                        uint8_t* copy, uint8_t* out);

  std::unique_ptr<uint8_t[]> planes_;
  std::unique_ptr<uint8_t[]> streams_;
};

// As in "narrow+raw", from the highest byte down.
std::string PlaneModes(const ChunkHeader& header, Bytes payload);

}  // namespace foothill::archive
