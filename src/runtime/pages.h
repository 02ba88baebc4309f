#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/tensor_view.h"

namespace foothill {

inline constexpr size_t kHugePageBytes = size_t{2} << 20;

// The uninitialised memory of one allocation.
class Pages {
 public:
  static constexpr size_t kAlignment = 512;

  Pages() = default;
  virtual ~Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  uint8_t* data() const { return data_; }

  // Returns the bytes around this one that may be used, if there are gaps in them. An empty range
  // means that this one may not. It needs locks::memory.
  virtual std::optional<ByteRange> UsableAround(int64_t /*offset*/) const { return std::nullopt; }

  // Gives the memory back as far as that is possible while keeping its addresses from reuse.
  // Returns false if they cannot be kept, and the object should be destroyed.
  virtual bool Retire() const = 0;

 protected:
  uint8_t* data_ = nullptr;
};

// Memory from the heap or, if large, straight from the kernel in huge pages.
class OrdinaryPages final : public Pages {
 public:
  // Throws std::bad_alloc. If `apart`, it shares no page with other memory, however small it is.
  // It can then have `room` bytes, of which those past `size` cost nothing until they are used.
  OrdinaryPages(size_t size, bool apart, size_t room = 0);
  ~OrdinaryPages() override;

  bool Retire() const override;

 private:
  void* mapping_ = nullptr;
  size_t mapping_size_ = 0;
};

}  // namespace foothill
