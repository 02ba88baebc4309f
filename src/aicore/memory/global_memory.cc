#include "aicore/memory/global_memory.h"

#include <cstring>
#include <mutex>

#include "aicore/fault.h"
#include "aicore/vector/lanes.h"
#include "base/bytes.h"

namespace foothill::aicore {
namespace {

using How = GmAccessed::How;

// All launches share this lock, as launches on two streams may add into one tensor. A fork waits
// for them.
constinit std::mutex atomics;

}  // namespace

GlobalMemory::GlobalMemory(std::span<const Region> known, const Events& events) : events_(events) {
  for (const Region& region : known) regions_.emplace(region.begin, region);
}

const Region* GlobalMemory::Find(uintptr_t address) {
  const auto below = regions_.lower_bound(address);
  if (below != regions_.end() && address - below->first < below->second.padded_size)
    return &below->second;
  const std::optional<Region> found = RegionAt(address);
  return found ? &regions_.insert_or_assign(found->begin, *found).first->second : nullptr;
}

bool GlobalMemory::IsAllocated(const void* address) { return Find(AddressOf(address)) != nullptr; }

// An address close to one of the kernel's allocations is most likely an overrun of that.
std::string GlobalMemory::Whereabouts(uintptr_t address) const {
  if (address < 4096) return "through a null pointer";
  uintptr_t least = uintptr_t{1} << 24;
  std::string where = fmt::format("at {:#x}, which is not device memory", address);
  for (const auto& [begin, region] : regions_) {
    const bool after = address >= region.begin;
    const uintptr_t distance =
        after ? address - region.begin - region.size : region.begin - address;
    if (distance >= least) continue;
    least = distance;
    where = fmt::format("outside device memory, {} bytes {} an allocation of {} bytes", distance,
                        after ? "past the end of" : "before", region.size);
  }
  return where;
}

uint8_t* GlobalMemory::Check(const void* address, int64_t bytes, How how, const uint8_t* incoming,
                             bool whole_blocks) {
  const char* verb = how == How::kRead ? "reads" : "writes";
  const Region* region = Find(AddressOf(address));
  if (region == nullptr) {
    throw Fault{Kind::kGmBounds,
                fmt::format("{} {} bytes {}", verb, bytes, Whereabouts(AddressOf(address))),
                {},
                "check the offset, and that the pointer came from aclrtMalloc or GmAlloc"};
  }
  if (region->freed) {
    throw Fault{Kind::kGmBounds,
                fmt::format("{} an allocation of {} bytes that was freed", verb, region->size),
                {},
                "free it after the launch, not before"};
  }
  const size_t first = AddressOf(address) - region->begin;
  const size_t end = first + static_cast<size_t>(bytes);
  const size_t writable =
      whole_blocks ? std::min(RoundUp<size_t>(region->size, kBlockBytes), region->padded_size)
                   : region->size;
  if (end > (how == How::kRead ? region->padded_size : writable)) {
    Stop(Kind::kGmBounds, "{} bytes {} to {} of an allocation of {} bytes", verb, first, end,
         region->size);
  }
  auto* checked = static_cast<uint8_t*>(const_cast<void*>(address));
  events_.Announce(GmAccessed{checked, bytes, how, incoming, *region});
  return checked;
}

const uint8_t* GlobalMemory::Read(const void* address, int64_t bytes) {
  return Check(address, bytes, How::kRead, /*incoming=*/nullptr, /*whole_blocks=*/false);
}

void GlobalMemory::Write(const void* address, const uint8_t* from, int64_t bytes,
                         bool whole_blocks) {
  std::memcpy(Check(address, bytes, How::kWrite, from, whole_blocks), from,
              static_cast<size_t>(bytes));
  events_.Announce(GmWritten{});
}

void GlobalMemory::WriteExclusively(const void* address, const uint8_t* from, int64_t bytes) {
  const std::lock_guard lock(atomics);
  Write(address, from, bytes);
}

void GlobalMemory::Combine(const void* address, const uint8_t* from, int64_t bytes,
                           bool whole_blocks, isa::Op op, isa::Element element) {
  const std::lock_guard lock(atomics);
  uint8_t* to = Check(address, bytes, How::kAtomic, from, whole_blocks);
  Compute(op, element, to, {to, element}, {from, element}, bytes / element.bytes);
  events_.Announce(GmWritten{});
}

}  // namespace foothill::aicore
