#pragma once

#include <cstddef>

namespace foothill {

// A copy of `height` rows of `width` bytes. The two sides may overlap.
struct Rows {
  void* to = nullptr;
  size_t to_pitch = 0;
  const void* from = nullptr;
  size_t from_pitch = 0;
  size_t width = 0;
  size_t height = 1;
};

}  // namespace foothill
