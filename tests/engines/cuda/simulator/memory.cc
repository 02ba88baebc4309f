#include "engines/cuda/simulator/memory.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <new>

#include "base/bytes.h"
#include "engines/cuda/host/driver.h"

namespace foothill::simulator {
namespace {

constexpr uintptr_t kOnDevice = uintptr_t{1} << 54;  // past every host address

struct Allocation {
  uintptr_t begin = 0;
  size_t size = 0;
  int place = 0;

  bool Has(uintptr_t address, size_t bytes) const {
    return address - begin < size && bytes <= size - (address - begin);
  }
};

auto& allocations = *new std::map<uintptr_t, Allocation>;
size_t bytes_in_use = 0;
std::array<Allocation, 4> recent;

uint8_t* At(uintptr_t address) {
  return reinterpret_cast<uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

const Allocation* Find(uintptr_t address, size_t bytes) {
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin() || !std::prev(after)->second.Has(address, bytes)) return nullptr;
  return &std::prev(after)->second;
}

}  // namespace

void Abort(const char* reason) {
  std::fprintf(stderr, "simulated GPU: %s\n", reason);
  std::abort();
}

void* Allocate(int place, size_t bytes) {
  constexpr size_t kMostDirtied = size_t{1} << 20;  // so that a huge tensor can stay sparse
  void* real = nullptr;
  if (bytes > kCapacity - bytes_in_use || posix_memalign(&real, 256, bytes) != 0)
    throw std::bad_alloc();
  std::memset(real, 0xDB, std::min(bytes, kMostDirtied));
  const uintptr_t address = AddressOf(real) | (place == gpu::kPinnedHost ? 0 : kOnDevice);
  allocations[address] = {address, bytes, place};
  bytes_in_use += bytes;
  return At(address);
}

void Free(void* address) {
  const auto node = allocations.extract(AddressOf(address));
  if (!node) Abort("freeing what is not allocated");
  bytes_in_use -= node.mapped().size;
  recent = {};
  std::free(At(AddressOf(address) & ~kOnDevice));
}

int PlaceOf(const void* address) {
  const Allocation* found = Find(AddressOf(address), 1);
  return found != nullptr ? found->place : gpu::kPageableHost;
}

size_t BytesInUse() { return bytes_in_use; }

void* Reach(const void* address, size_t bytes, size_t alignment) {
  const uintptr_t at = AddressOf(address);
  if ((at & (alignment - 1)) != 0) Abort("a misaligned access");
  for (const Allocation& allocation : recent) {
    if (allocation.Has(at, bytes)) return At(at & ~kOnDevice);
  }
  const Allocation* found = Find(at, bytes);
  if (found == nullptr) Abort("an access outside every allocation");
  std::shift_right(recent.begin(), recent.end(), 1);
  recent[0] = *found;
  return At(at & ~kOnDevice);
}

}  // namespace foothill::simulator
