// Devices, contexts, and which of them is each thread's current one.
#pragma once

#include <memory>

#include "runtime/stream.h"

namespace foothill {

// The calling thread's device. It outlasts aclrtResetDevice, as real clients go on to allocate
// and launch after a reset. Throws if the thread never had one.
int CurrentDevice();

// The same, or 0 for a call that needs no context.
int CurrentOrFirstDevice();

int DeviceCount();

// That of the thread's context.
std::shared_ptr<Stream> DefaultStream();

}  // namespace foothill
