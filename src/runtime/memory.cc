#include "runtime/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <deque>
#include <map>

#include "base/bytes.h"
#include "base/error.h"
#include "runtime/device_kind.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"
#include "runtime/pages.h"

namespace foothill {
namespace {

// Ascend rounds an allocation up to 32 bytes and adds 32 more, and kernels read into that.
size_t Padded(size_t size) { return RoundUp<size_t>(size, 32) + 32; }

struct Allocation {
  Place place = Place::kDevice;
  size_t size = 0;
  size_t room = 0;  // the size with any slack
  std::unique_ptr<Pages> pages;
  MemoryPin owner;  // null once freed
};

struct Books {
  std::map<uintptr_t, Allocation> by_address;
  // The latest to be freed keep their addresses, so that a stale pointer is still recognised.
  std::deque<uintptr_t> retired;
  size_t device_bytes = 0;
  size_t slack_bytes = 0;
};
Books& books = *new Books;

constexpr size_t kRetiredKept = 128;

size_t PhysicalMemory() {
  return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}
const size_t kCapacity = PhysicalMemory();

// Slack costs only addresses, but a process has a limited number of mappings, and may have a limit
// on its addresses too.
size_t MostSlack() {
  rlimit addresses{};
  getrlimit(RLIMIT_AS, &addresses);
  return std::min<size_t>(size_t{32} << 30, addresses.rlim_cur / 64);
}

void Forget(uintptr_t address) {
  host_events.Announce(MemoryUnmapped{address});
  const auto found = books.by_address.find(address);
  books.slack_bytes -= found->second.room - found->second.size;
  books.by_address.erase(found);
}

void ForgetRetired(size_t keep) {
  for (; books.retired.size() > keep; books.retired.pop_front()) Forget(books.retired.front());
}

// Runs when the allocation is freed and no queued work holds it any more.
void Retire(const Pages* pages) {
  const bool keeps_addresses = pages->Retire();
  std::unique_ptr<Pages> ended;  // These go after the lock, since freeing them may wait for a GPU.
  const std::lock_guard lock(locks::memory);
  const auto found = books.by_address.find(AddressOf(pages->data()));
  if (found == books.by_address.end()) return;  // Allocate gave up before entering it
  if (found->second.place == Place::kDevice) books.device_bytes -= found->second.size;
  if (!keeps_addresses) {
    ended = std::move(found->second.pages);
    books.by_address.erase(found);
    return;
  }
  try {
    books.retired.push_back(found->first);
  } catch (const std::bad_alloc&) {
    Forget(found->first);
  }
  ForgetRetired(kRetiredKept);
}

void CheckRoom(size_t size, size_t room) {
  if (size > room) {
    Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "{} bytes were asked for, and {} of {} are free", size,
         room, kCapacity);
  }
}

const char* AllocatorOf(Place place) {
  return place == Place::kDevice     ? "aclrtMalloc"
         : place == Place::kHost     ? "aclrtMallocHost"
         : place == Place::kReserved ? "aclrtReserveMemAddress"
                                     : "GmAlloc";
}

using Entry = std::pair<const uintptr_t, Allocation>;

// These two need locks::memory, and return null for an address that is in no allocation.
const Entry* EntryAt(uintptr_t address) {
  auto found = books.by_address.upper_bound(address);
  if (found == books.by_address.begin()) return nullptr;
  --found;
  const size_t extent = std::max(Padded(found->second.size), found->second.room);
  return address - found->first < extent ? &*found : nullptr;
}

const Entry* EntryAround(const void* address, ByteRange range, std::string_view name, int status,
                         Slack slack) {
  const Entry* entry = EntryAt(AddressOf(address));
  if (entry == nullptr) return nullptr;
  const auto& [base, allocation] = *entry;
  if (allocation.owner == nullptr) Fail(status, "{} points into memory that was freed", name);
  const auto offset = static_cast<int64_t>(AddressOf(address) - base);
  const size_t usable = slack == Slack::kOfHugePage ? allocation.room : allocation.size;
  if (offset + range.begin < 0 || offset + range.end > static_cast<int64_t>(usable)) {
    Fail(status, "{} covers bytes {} to {} of an allocation of {} bytes", name,
         offset + range.begin, offset + range.end, allocation.size);
  }
  if (allocation.place != Place::kReserved) return entry;
  const ByteRange mapped =
      allocation.pages->UsableAround(offset + range.begin).value_or(ByteRange());
  if (offset + range.end > mapped.end) {
    Fail(status, "{} covers bytes {} to {} of reserved addresses, and not all of those are mapped",
         name, offset + range.begin, offset + range.end);
  }
  return entry;
}

// Returns null if the slack cannot be had.
void* TryWithSlack(size_t size) {
  CheckRoom(size, OrdinaryMemoryTotals().free);
  const size_t room = RoundUp(size, kHugePageBytes);
  const size_t most = MostSlack();
  if (const std::lock_guard lock(locks::memory); books.slack_bytes + room - size > most)
    return nullptr;
  std::unique_ptr<Pages> pages;
  try {
    pages = std::make_unique<OrdinaryPages>(Padded(size), true, room);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  return Enter(Place::kDevice, size, std::move(pages), room);
}

}  // namespace

std::unique_ptr<Pages> TakeOrdinaryPages(Place place, size_t size, size_t padded_size) {
  CheckRoom(size, place == Place::kDevice ? OrdinaryMemoryTotals().free : kCapacity);
  while (true) {
    try {
      return std::make_unique<OrdinaryPages>(padded_size, host_events.IsHeard<MemoryMade>());
    } catch (const std::bad_alloc&) {
      const std::lock_guard lock(locks::memory);
      if (books.retired.empty())
        Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the system refused {} bytes", size);
      ForgetRetired(0);  // Under a limit on address space, they may be what is in the way.
    }
  }
}

void* Allocate(Place place, size_t size, Slack slack) {
  if (size == 0) Fail(ACL_ERROR_INVALID_PARAM, "size is 0; it must be at least 1");
  const DeviceKind& devices = place == Place::kCpuRoute ? CpuDevices() : CurrentDevices();
  if (slack == Slack::kOfHugePage && &devices == &CpuDevices()) {
    if (void* address = TryWithSlack(size)) return address;
  }
  return Enter(place, size, devices.TakePages(place, size, Padded(size)));
}

void* Enter(Place place, size_t size, std::unique_ptr<Pages> pages, size_t room) {
  room = std::max(room, size);
  uint8_t* address = pages->data();
  const MemoryPin owner(pages.get(), Retire);
  host_events.Announce(MemoryMade{place, AddressOf(address), size, std::max(Padded(size), room)});
  const std::lock_guard lock(locks::memory);
  Allocation& allocation = books.by_address[AddressOf(address)];
  allocation = {place, size, room, std::move(pages), owner};
  books.slack_bytes += room - size;
  if (place == Place::kDevice) books.device_bytes += size;
  return address;
}

void Free(Place place, void* address) {
  MemoryPin owner;  // outlives the lock, which Retire takes
  const std::lock_guard lock(locks::memory);
  const auto found = books.by_address.find(AddressOf(address));
  if (found == books.by_address.end() || found->second.place != place) {
    Fail(ACL_ERROR_RT_PARAM_INVALID,
         "{} is not an address that {} returned, or it was freed already", fmt::ptr(address),
         AllocatorOf(place));
  }
  owner.swap(found->second.owner);
  if (owner == nullptr) Fail(ACL_ERROR_RT_PARAM_INVALID, "{} was freed already", fmt::ptr(address));
  host_events.Announce(MemoryFreed{AddressOf(address)});
}

std::optional<Region> RegionAt(uintptr_t address) {
  const std::lock_guard lock(locks::memory);
  const Entry* entry = EntryAt(address);
  if (entry == nullptr) return std::nullopt;
  const auto& [base, allocation] = *entry;
  if (address - base >= Padded(allocation.size)) return std::nullopt;
  if (const auto mapped = allocation.pages->UsableAround(static_cast<int64_t>(address - base))) {
    const auto size = static_cast<size_t>(mapped->end - mapped->begin);
    if (size == 0) return std::nullopt;
    return Region{base + mapped->begin, size, size, false, allocation.owner};
  }
  return Region{base,
                allocation.size,
                Padded(allocation.size),
                allocation.owner == nullptr,
                allocation.owner,
                allocation.place};
}

void RequireInAllocation(const void* address, ByteRange range, std::string_view name, int status,
                         Slack slack) {
  const std::lock_guard lock(locks::memory);
  EntryAround(address, range, name, status, slack);
}

MemoryPin PinMemory(const void* address, ByteRange range, std::string_view name, int status,
                    Slack slack) {
  std::unique_lock lock(locks::memory);
  const Entry* entry = EntryAround(address, range, name, status, slack);
  if (entry == nullptr) return nullptr;
  const auto offset = static_cast<int64_t>(AddressOf(address) - entry->first);
  const SlackUsed use{name, {offset + range.begin, offset + range.end}, entry->second.size};
  MemoryPin pin = entry->second.owner;
  lock.unlock();
  if (use.bytes.end > static_cast<int64_t>(use.size)) host_events.Announce(use);
  return pin;
}

MemoryPin ChargeDevice(size_t size) {
  std::unique_lock lock(locks::memory);
  CheckRoom(size, kCapacity - std::min(books.device_bytes, kCapacity));
  books.device_bytes += size;
  lock.unlock();
  return {&books, [size](const void* /*books*/) {
            const std::lock_guard again(locks::memory);
            books.device_bytes -= size;
          }};
}

MemoryTotals OrdinaryMemoryTotals() {
  const std::lock_guard lock(locks::memory);
  return {kCapacity - std::min(books.device_bytes, kCapacity), kCapacity};
}

}  // namespace foothill
