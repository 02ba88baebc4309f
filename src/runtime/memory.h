// The books of device memory and pinned host memory. On the CPU both are ordinary memory, which
// only the books keep apart.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/tensor_view.h"
#include "runtime/pages.h"

namespace foothill {

enum class Place { kDevice, kHost, kCpuRoute, kReserved };

// Keeps an allocation's bytes alive, even once it is freed. Null for memory that is not ours.
using MemoryPin = std::shared_ptr<const void>;

// On an NPU, an allocation in huge pages has the rest of its last 2 MiB page too, and programs
// overrun into that unnoticed. This says whether an allocation has such slack, or a view may use
// it.
enum class Slack : bool { kNone, kOfHugePage };

void* Allocate(Place place, size_t size, Slack slack = Slack::kNone);

// Its pages are made already. They have `room` bytes, if that is more than `size`.
void* Enter(Place place, size_t size, std::unique_ptr<Pages> pages, size_t room = 0);
void Free(Place place, void* address);

// Pins the allocation that `address` points into, after checking that `range`, which counts from
// that address, stays inside it. Throws an Error with `status` if not, or if it has been freed.
MemoryPin PinMemory(const void* address, ByteRange range, std::string_view name, int status,
                    Slack slack = Slack::kNone);

// Makes the same checks, and pins nothing.
void RequireInAllocation(const void* address, ByteRange range, std::string_view name, int status,
                         Slack slack = Slack::kNone);

// Memory that a kernel may use.
struct Region {
  uintptr_t begin = 0;
  size_t size = 0;
  size_t padded_size = 0;  // it may read this far
  bool freed = false;
  MemoryPin pin{};
  Place place = Place::kDevice;
};

// The allocation that has this address, if only in its padding.
std::optional<Region> RegionAt(uintptr_t address);

struct MemoryTotals {
  size_t free = 0;
  size_t total = 0;
};

// Counts device memory that is in no allocation, until the result is dropped.
MemoryPin ChargeDevice(size_t size);

// These two serve the CPU's devices.
MemoryTotals OrdinaryMemoryTotals();
std::unique_ptr<Pages> TakeOrdinaryPages(Place place, size_t size, size_t padded_size);

}  // namespace foothill
