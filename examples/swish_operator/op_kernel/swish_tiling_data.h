// What the tiling function tells the kernel. The lengths count elements.
#pragma once

#include <cstdint>

struct SwishTilingData {
  int64_t totalLength = 0;
  int64_t blockLength = 0;  // of every block but the last
  int64_t tileLength = 0;
  float scale = 1;
};
