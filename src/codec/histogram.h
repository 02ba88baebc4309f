#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/table.h"

namespace foothill::codec {

// The exact histogram of the top bytes of 2- or 4-byte elements, saturated at INT32_MAX.
Histogram CountSymbols(const uint8_t* elements, int64_t count, size_t element_bytes);

}  // namespace foothill::codec
