// The payload of a chunk that is stored as its difference from parts of a base's tensors.
#pragma once

#include "archive/base.h"
#include "archive/floats.h"

namespace foothill::archive {

struct BasePart {
  const BaseTensor* tensor;
  uint64_t offset;  // in that tensor
  uint32_t at;      // in the chunk
  uint32_t bytes;
};

// A payload is at most this much longer than its original.
inline constexpr size_t kMostDifferenceOverhead = size_t{64} << 10;

// `scratch` has the original's size. Returns the payload's size.
size_t EncodeDifference(FloatCoder& coder, const Base::Contents& base,
                        std::span<const BasePart> parts, Elements elements, Bytes original,
                        uint8_t* scratch, uint8_t* out);

// A base that is missing or wrong is an invalid argument. Anything else that is thrown is damage.
void DecodeDifference(FloatCoder& coder, const Base::Contents* base, Bytes payload,
                      uint8_t* scratch, std::span<uint8_t> original);

}  // namespace foothill::archive
