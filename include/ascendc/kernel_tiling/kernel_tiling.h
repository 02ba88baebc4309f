// The tiling structs of the library functions, as kernels see them.
#pragma once

#include <cstdint>

struct PadTiling {
  uint32_t srcHeight = 0;
  uint32_t srcWidth = 0;
  uint32_t srcOriWidth = 0;  // of each row's data, without its padding
};

struct UnPadTiling {
  uint32_t srcHeight = 0;
  uint32_t srcWidth = 0;
};
