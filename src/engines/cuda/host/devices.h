#pragma once

#include "runtime/device_kind.h"

namespace foothill {

// Returns the kind whose memory, streams and events are CUDA's.
const DeviceKind& CudaDevices();

}  // namespace foothill
