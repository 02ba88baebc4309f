// Reserved addresses are ordinary private memory, so that a fork copies them like any other, and
// only the books say which parts are mapped. An unmapped piece's bytes stay where they were, and
// are copied only if the piece is wanted elsewhere, or its place is.
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <map>

#include "acl/acl_rt.h"
#include "base/bytes.h"
#include "runtime/device.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"

namespace foothill {
namespace {

constexpr size_t kGranule = size_t{2} << 20;
constexpr size_t kMostReserved = size_t{1} << 46;

// locks::memory guards all of these, and the functions below need it.
struct Piece {
  size_t size = 0;
  MemoryPin charge;
  uint8_t* place = nullptr;        // among reserved addresses
  std::unique_ptr<Pages> saved{};  // the bytes of a piece that has lost its place
  bool is_mapped = false;
  bool has_handle = true;
};

struct Layout {
  std::map<uintptr_t, size_t> reserved;                // the size at each address
  std::map<uintptr_t, std::shared_ptr<Piece>> pieces;  // those that have a place
  std::map<uintptr_t, uintptr_t> runs;  // the end of each unbroken run of mapped pieces
};
Layout& layout = *new Layout;

auto& handles = HandleTable<void, Piece>::Make("piece of physical memory", ACL_ERROR_INVALID_PARAM,
                                               ACL_ERROR_RT_INVALID_HANDLE);

class ReservedPages final : public Pages {
 public:
  // The room that is left over at the end keeps two reservations from touching.
  ReservedPages(size_t size, size_t alignment) : mapping_size_(size + alignment + kGranule) {
    mapping_ = mmap(nullptr, mapping_size_, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping_ == MAP_FAILED)
      Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the system refused {} bytes of addresses", size);
    data_ = static_cast<uint8_t*>(mapping_) +
            (RoundUp(AddressOf(mapping_), alignment) - AddressOf(mapping_));
    madvise(data_, size, MADV_HUGEPAGE);
  }
  ~ReservedPages() override { munmap(mapping_, mapping_size_); }

  std::optional<ByteRange> UsableAround(int64_t offset) const override {
    const uintptr_t base = AddressOf(data_);
    const auto after = layout.runs.upper_bound(base + offset);
    if (after == layout.runs.begin() || std::prev(after)->second <= base + offset)
      return ByteRange();
    const auto [begin, end] = *std::prev(after);
    return ByteRange{static_cast<int64_t>(begin - base), static_cast<int64_t>(end - base)};
  }

  // So many addresses are not worth keeping.
  bool Retire() const override { return false; }

 private:
  void* mapping_ = nullptr;
  size_t mapping_size_;
};

void AddRun(uintptr_t begin, uintptr_t end) {
  auto run = layout.runs.emplace(begin, end).first;
  if (run != layout.runs.begin() && std::prev(run)->second == begin) {
    run = std::prev(layout.runs.erase(run));
    run->second = end;
  }
  if (const auto next = layout.runs.extract(end)) run->second = next.mapped();
}

void RemoveRun(uintptr_t begin, uintptr_t end) {
  const auto run = std::prev(layout.runs.upper_bound(begin));
  if (run->second > end) layout.runs.emplace(end, run->second);
  run->second = begin;
  if (run->first == begin) layout.runs.erase(run);
}

// The caller holds the piece, so that it does not end under the lock.
void Vacate(Piece& piece) {
  if (piece.place == nullptr) return;
  madvise(piece.place, piece.size, MADV_DONTNEED);
  layout.pieces.erase(AddressOf(std::exchange(piece.place, nullptr)));
}

// Saves the unmapped pieces that lie in the range, but for one. Their handles hold them.
void Clear(uintptr_t begin, size_t size, const Piece* staying) {
  std::vector<Piece*> in_the_way;
  for (auto after = layout.pieces.lower_bound(begin + size); after != layout.pieces.begin();) {
    const auto& [address, piece] = *--after;
    if (address + piece->size <= begin) break;
    if (piece->is_mapped) Fail(ACL_ERROR_RT_PARAM_INVALID, "memory is mapped at {:#x}", address);
    if (piece.get() != staying) in_the_way.push_back(piece.get());
  }
  for (Piece* piece : in_the_way) {
    piece->saved = std::make_unique<OrdinaryPages>(piece->size, false);
    std::copy_n(piece->place, piece->size, piece->saved->data());
    Vacate(*piece);
  }
}

void Map(uint8_t* place, const std::shared_ptr<Piece>& piece) {
  const uintptr_t begin = AddressOf(place);
  const auto after = layout.reserved.upper_bound(begin);
  if (after == layout.reserved.begin() || begin % kGranule != 0 ||
      begin - std::prev(after)->first > std::prev(after)->second ||
      piece->size > std::prev(after)->first + std::prev(after)->second - begin) {
    Fail(ACL_ERROR_RT_PARAM_INVALID,
         "virPtr must be a multiple of {}, and start {} bytes of reserved addresses", kGranule,
         piece->size);
  }
  if (piece->is_mapped)
    Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the piece is mapped already, and can be only once");
  Clear(begin, piece->size, piece->place == place ? piece.get() : nullptr);
  if (piece->place != place) {
    const uint8_t* bytes = piece->saved ? piece->saved->data() : piece->place;
    if (bytes != nullptr) std::copy_n(bytes, piece->size, place);
    Vacate(*piece);
    layout.pieces[begin] = piece;
    piece->place = place;
    piece->saved.reset();
  }
  AddRun(begin, begin + piece->size);
  piece->is_mapped = true;
}

size_t InGranules(size_t size) {
  if (size == 0) Fail(ACL_ERROR_INVALID_PARAM, "size is 0; it must be at least 1");
  if (size > kMostReserved)
    Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "{} bytes were asked for; the limit is 64 TiB", size);
  return RoundUp(size, kGranule);
}

void RequireSupported(const aclrtPhysicalMemProp* prop) {
  RequireCpuDevices("virtual memory");
  if (NotNull(prop, "prop")->location.type != ACL_MEM_LOCATION_TYPE_DEVICE)
    Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the location must be ACL_MEM_LOCATION_TYPE_DEVICE");
  if (prop->location.id >= static_cast<uint32_t>(DeviceCount()))
    Fail(ACL_ERROR_RT_INVALID_DEVICEID, "there is no device {}", prop->location.id);
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                          aclrtMemGranularityOptions /*option*/,
                                          size_t* granularity) {
  return Guard(__func__, [&] {
    RequireSupported(prop);
    *NotNull(granularity, "granularity") = kGranule;
  });
}

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* /*expectPtr*/,
                                uint64_t /*flags*/) {
  return Guard(__func__, [&] {
    *NotNull(virPtr, "virPtr") = nullptr;
    RequireCpuDevices("virtual memory");
    if (std::popcount(alignment) > 1 || alignment > kMostReserved)
      Fail(ACL_ERROR_INVALID_PARAM, "alignment is {}; it must be 0 or a power of two", alignment);
    size = InGranules(size);
    void* address = Enter(Place::kReserved, size,
                          std::make_unique<ReservedPages>(size, std::max(alignment, kGranule)));
    const std::lock_guard lock(locks::memory);
    layout.reserved[AddressOf(address)] = size;
    *virPtr = address;
  });
}

aclError aclrtReleaseMemAddress(void* virPtr) {
  return Guard(__func__, [&] {
    std::unique_lock lock(locks::memory);
    if (const auto found = layout.reserved.find(AddressOf(virPtr));
        found != layout.reserved.end()) {
      Clear(found->first, found->second, nullptr);
      layout.reserved.erase(found);
    }
    lock.unlock();
    Free(Place::kReserved, NotNull(virPtr, "virPtr"));
  });
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* prop, uint64_t /*flags*/) {
  return Guard(__func__, [&] {
    *NotNull(handle, "handle") = nullptr;
    RequireSupported(prop);
    size = InGranules(size);
    *handle = handles.Add(std::make_shared<Piece>(Piece{size, ChargeDevice(size)}));
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return Guard(__func__, [&] {
    // The piece is marked while its handle still holds it.
    const std::shared_ptr<Piece> piece = handles.Get(handle, "handle");
    std::unique_lock lock(locks::memory);
    piece->has_handle = false;
    if (!piece->is_mapped) Vacate(*piece);
    lock.unlock();
    handles.Remove(handle, "handle");
  });
}

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t /*flags*/) {
  return Guard(__func__, [&] {
    const std::shared_ptr<Piece> piece = handles.Get(handle, "handle");
    if (offset != 0 || InGranules(size) != piece->size) {
      Fail(ACL_ERROR_RT_PARAM_INVALID,
           "offset is {} and size is {}; they must cover the whole piece of {} bytes", offset, size,
           piece->size);
    }
    const std::lock_guard lock(locks::memory);
    if (!piece->has_handle) Fail(ACL_ERROR_RT_INVALID_HANDLE, "handle was freed");
    Map(static_cast<uint8_t*>(NotNull(virPtr, "virPtr")), piece);
  });
}

aclError aclrtUnmapMem(void* virPtr) {
  return Guard(__func__, [&] {
    Stream::WaitForAll({});
    std::shared_ptr<Piece> piece;  // It outlives the lock, which its end takes.
    const std::lock_guard lock(locks::memory);
    const auto found = layout.pieces.find(AddressOf(virPtr));
    if (found == layout.pieces.end() || !found->second->is_mapped)
      Fail(ACL_ERROR_RT_PARAM_INVALID, "{} is not where a piece is mapped", fmt::ptr(virPtr));
    piece = found->second;
    RemoveRun(found->first, found->first + piece->size);
    piece->is_mapped = false;
    if (!piece->has_handle) Vacate(*piece);
  });
}
