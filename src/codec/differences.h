// Elements as small numbers that say how far each is from another element. docs/fh-format.md has
// the rule.
#pragma once

#include <cstddef>
#include <cstdint>

namespace foothill::codec {

// The elements have 1, 2, 4 or 8 bytes. In both functions `out` may be either of the inputs.
void SubtractElements(size_t bytes, const uint8_t* elements, const uint8_t* base, size_t count,
                      uint8_t* out);
void AddDifferences(size_t bytes, const uint8_t* differences, const uint8_t* base, size_t count,
                    uint8_t* out);

}  // namespace foothill::codec
