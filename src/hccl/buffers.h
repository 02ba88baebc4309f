// The caller's device memory, and its copies on the host. Device memory is reached only through
// aclrtMemcpy, which checks its bounds, and which works where it is closed to the host.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "hccl/elements.h"

namespace foothill::hccl {

struct DeviceBytes {
  // Takes `count` elements, from the element `first` of the argument `name`, which is a literal.
  static DeviceBytes Of(const void* buffer, std::string_view name, const ElementType& type,
                        uint64_t count, uint64_t first = 0);

  bool operator==(const DeviceBytes&) const = default;

  void CopyTo(std::span<std::byte> host) const;
  void CopyFrom(std::span<const std::byte> host) const;

  std::byte* address = nullptr;
  size_t size = 0;
  std::string_view name;
};

// Unlike a vector, this does not clear its memory first.
class HostBytes {
 public:
  explicit HostBytes(size_t size) : bytes_(new std::byte[size]), size_(size) {}
  explicit HostBytes(const DeviceBytes& source) : HostBytes(source.size) { source.CopyTo(span()); }

  std::span<std::byte> span() const { return {bytes_.get(), size_}; }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  size_t size_;
};

}  // namespace foothill::hccl
