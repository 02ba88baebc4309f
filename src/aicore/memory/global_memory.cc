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

// No instruction can put more than this into a UB.
constexpr int64_t kMostPatchedBytes = int64_t{16} << 20;

}  // namespace

GlobalMemory::GlobalMemory(std::span<const Region> known, const Events& events,
                           const Referee& referee)
    : events_(events), referee_(referee) {
  for (const Region& region : known) regions_.emplace(region.begin, region);
}

uint8_t* GlobalMemory::Stage(const void* owner, int64_t bytes) {
  RequireWithin("the size of an operand", bytes, 0, kMostPatchedBytes);
  Staging& staging = (*staging_)[owner];
  staging.bytes.resize(static_cast<size_t>(RoundUp(bytes + 1, kBlockBytes)), kUnwritten);
  staging.region = {AddressOf(staging.bytes.data()), staging.bytes.size(), staging.bytes.size()};
  return staging.bytes.data();
}

const Region* GlobalMemory::StagingAt(uintptr_t address) const {
  for (const auto& [owner, staging] : *staging_) {
    if (address - staging.region.begin < staging.region.size) return &staging.region;
  }
  return nullptr;
}

const Region* GlobalMemory::Find(uintptr_t address) {
  const auto below = regions_.lower_bound(address);
  if (below != regions_.end() && address - below->first < below->second.padded_size)
    return &below->second;
  const std::optional<Region> found = RegionAt(address);
  return found ? &regions_.insert_or_assign(found->begin, *found).first->second : nullptr;
}

bool GlobalMemory::IsAllocated(const void* address) { return Find(AddressOf(address)) != nullptr; }

int64_t GlobalMemory::BytesFrom(const void* address) {
  const Region* region = Find(AddressOf(address));
  return region == nullptr
             ? 0
             : static_cast<int64_t>(region->begin + region->size - AddressOf(address));
}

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

Fault GlobalMemory::FaultOf(const Region* region, uintptr_t address, int64_t bytes, How how) const {
  const char* verb = how == How::kRead ? "reads" : "writes";
  if (region == nullptr) {
    return {Kind::kGmBounds,
            fmt::format("{} {} bytes {}", verb, bytes, Whereabouts(address)),
            {},
            "check the offset, and that the pointer came from aclrtMalloc or GmAlloc"};
  }
  if (region->freed) {
    return {Kind::kGmBounds,
            fmt::format("{} an allocation of {} bytes that was freed", verb, region->size),
            {},
            "free it after the launch, not before"};
  }
  const size_t first = address - region->begin;
  return {Kind::kGmBounds, fmt::format("{} bytes {} to {} of an allocation of {} bytes", verb,
                                       first, first + static_cast<size_t>(bytes), region->size)};
}

GlobalMemory::Part GlobalMemory::Check(const void* address, int64_t bytes, How how,
                                       const uint8_t* incoming) {
  const uintptr_t begin = AddressOf(address);
  const uintptr_t end = begin + static_cast<uintptr_t>(bytes);
  const Region* staging = StagingAt(begin);
  const Region* region = staging != nullptr ? staging : Find(begin);
  Part part{static_cast<uint8_t*>(const_cast<void*>(address)), 0, bytes};
  if (region == nullptr || region->freed || end > region->begin + region->padded_size) {
    if (!referee_.Waives(Kind::kGmBounds)) throw FaultOf(region, begin, bytes, how);
    if (region == nullptr) region = Find(end - 1);
    if (region == nullptr || region->freed || end <= begin) return {};
    const uintptr_t first = std::max(begin, region->begin);
    const uintptr_t last = std::min(end, region->begin + region->padded_size);
    part = {LoadAs<uint8_t*>(&first), static_cast<int64_t>(first - begin),
            static_cast<int64_t>(last - first)};
  }
  events_.Announce(GmAccessed{part.address, part.bytes, how,
                              how == How::kRead ? nullptr : incoming + part.offset, *region,
                              staging != nullptr});
  return part;
}

const uint8_t* GlobalMemory::Read(const void* address, int64_t bytes) {
  const Part part = Check(address, bytes, How::kRead, /*incoming=*/nullptr);
  if (part.address != nullptr && part.bytes == bytes) return part.address;
  if (bytes > kMostPatchedBytes) throw Fault{Kind::kGmBounds, "reads too far to go on"};
  patched_.reserve(kMostPatchedBytes + 1);  // An instruction may still point into it.
  patched_.assign(static_cast<size_t>(bytes) + 1, kUnwritten);
  std::copy_n(part.address, part.bytes, patched_.begin() + part.offset);
  return patched_.data();
}

void GlobalMemory::Write(const void* address, const uint8_t* from, int64_t bytes) {
  const Part part = Check(address, bytes, How::kWrite, from);
  if (part.address == nullptr) return;
  std::memcpy(part.address, from + part.offset, static_cast<size_t>(part.bytes));
  events_.Announce(GmWritten{});
}

void GlobalMemory::WriteExclusively(const void* address, const uint8_t* from, int64_t bytes) {
  const std::lock_guard lock(atomics);
  Write(address, from, bytes);
}

void GlobalMemory::Combine(const void* address, const uint8_t* from, int64_t bytes, isa::Op op,
                           isa::Element element) {
  const std::lock_guard lock(atomics);
  const Part part = Check(address, bytes, How::kAtomic, from);
  if (part.address == nullptr) return;
  Compute(op, element, part.address, {part.address, element}, {from + part.offset, element},
          part.bytes / element.bytes);
  events_.Announce(GmWritten{});
}

}  // namespace foothill::aicore
