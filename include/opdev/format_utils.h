#pragma once

#include "opdev/common_types.h"

namespace op {

// Whether the format stores a tensor in blocks.
inline bool IsPrivateFormat(Format format) {
  return format == ge::FORMAT_NC1HWC0 || format == ge::FORMAT_FRACTAL_Z ||
         format == ge::FORMAT_FRACTAL_NZ;
}

}  // namespace op
