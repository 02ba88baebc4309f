// int4b_t, of which a tensor holds two in each byte, the first in the low bits.
#pragma once

#include <cstdint>

namespace AscendC {

// This is only ever a tensor's element type: Cast converts it, and DataCopy moves it.
struct int4b_t {};  // NOLINT(readability-identifier-naming)

}  // namespace AscendC

using AscendC::int4b_t;
