// The runtime's locks, all here so that a fork can take them in order. None is held while work
// runs, and a thread that holds one takes only those listed after it.
#pragma once

#include <mutex>

namespace foothill::locks {

inline constinit std::mutex devices;
inline constinit std::mutex streams;
inline constinit std::mutex handles;
inline constinit std::mutex memory;
inline constinit std::mutex listeners;  // for those who hear host_events

}  // namespace foothill::locks
