// The payload of a chunk of fp16 that was cast from bf16. Such an element's low byte is five bits
// of noise and then three zeros, unless it is subnormal. Packing the five is much faster than
// coding them.
#pragma once

#include "archive/floats.h"

namespace foothill::archive {

// `original` has at least one whole element after `lead`. Returns the payload's size, or 0 if the
// elements are not like that.
size_t EncodeCastHalves(FloatCoder& coder, size_t lead, Bytes original, uint8_t* scratch,
                        uint8_t* out);
void DecodeCastHalves(FloatCoder& coder, size_t lead, Bytes payload, std::span<uint8_t> original);

}  // namespace foothill::archive
