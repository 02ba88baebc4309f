#pragma once

#include <atomic>

namespace foothill {

// While a thread runs a stream's kernel, this is the flag by which the stream asks it to stop.
inline constinit thread_local const std::atomic<bool>* stop_request = nullptr;

}  // namespace foothill
