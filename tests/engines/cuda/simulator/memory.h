// The simulated GPU's memory. A device's addresses are ones that the host crashes on, and a kernel
// can use only what is allocated.
#pragma once

#include <cstddef>
#include <cstdint>

namespace foothill::simulator {

inline constexpr size_t kCapacity = size_t{16} << 30;

[[noreturn]] void Abort(const char* reason);

// The places are those of engines/cuda/host/driver.h.
void* Allocate(int place, size_t bytes);
void Free(void* address);
int PlaceOf(const void* address);
size_t BytesInUse();

// The host's address for a kernel's access.
void* Reach(const void* address, size_t bytes, size_t alignment);

}  // namespace foothill::simulator
