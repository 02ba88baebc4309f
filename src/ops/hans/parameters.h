// The positions of the HANS operators' arguments.
#pragma once

#include <cstddef>

namespace foothill {

namespace hans_encode {
enum : size_t { kInput, kPdf, kStatistic, kReshuff, kMantissa, kFixed, kVar };
}

namespace hans_decode {
enum : size_t { kMantissa, kFixed, kVar, kPdf, kReshuff, kOut };
}

}  // namespace foothill
