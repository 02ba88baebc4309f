#include "runtime/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "base/bytes.h"

namespace foothill {
namespace {

constexpr size_t kLeastMapped = size_t{128} << 10;

}  // namespace

OrdinaryPages::OrdinaryPages(size_t size, bool apart, size_t room) {
  if (size < kLeastMapped && !apart) {
    data_ = static_cast<uint8_t*>(operator new (size, std::align_val_t{kAlignment}));
    return;
  }
  const size_t alignment = size >= kHugePageBytes ? kHugePageBytes : kAlignment;
  mapping_size_ = std::max(size, room) + alignment;
  // Slack is seldom touched. If the system counted it as promised memory, it would refuse to fork.
  const int flags =
      MAP_PRIVATE | MAP_ANONYMOUS | (room > size && size < kHugePageBytes ? MAP_NORESERVE : 0);
  mapping_ = mmap(nullptr, mapping_size_, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<uint8_t*>(mapping_) +
          (RoundUp(AddressOf(mapping_), alignment) - AddressOf(mapping_));
  // A system that gives huge pages unasked would make a small allocation's slack resident.
  if (alignment == kHugePageBytes) {
    madvise(data_, size, MADV_HUGEPAGE);
  } else if (room > size) {
    madvise(mapping_, mapping_size_, MADV_NOHUGEPAGE);
  }
}

OrdinaryPages::~OrdinaryPages() {
  if (mapping_ != nullptr) {
    munmap(mapping_, mapping_size_);
  } else {
    operator delete (data_, std::align_val_t{kAlignment});
  }
}

bool OrdinaryPages::Retire() const {
  if (mapping_ == nullptr) return true;
  // If this fails, the pages merely stay until the destructor.
  (void)mmap(mapping_, mapping_size_, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
  return true;
}

}  // namespace foothill
