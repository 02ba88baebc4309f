// Elements as one array for each of their bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace foothill::codec {

inline constexpr size_t kMostPlanes = 8;

struct ElementLayout {
  size_t bytes = 1;  // 1, 2, 4 or 8
  // Exchanges the highest bits of the two highest bytes. For bf16 and fp32, the top plane is then
  // the exponent, rotated right by one: its keys are the exponent itself.
  bool by_exponent = false;
};

// Reads the elements once, and leaves in `copy` what it read. `copy` may be `elements`.
void SplitElements(ElementLayout layout, const uint8_t* elements, size_t count, uint8_t* copy,
                   const std::array<uint8_t*, kMostPlanes>& planes);
void MergeElements(ElementLayout layout, const std::array<const uint8_t*, kMostPlanes>& planes,
                   size_t count, uint8_t* elements);

}  // namespace foothill::codec
