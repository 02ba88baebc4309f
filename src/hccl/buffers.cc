#include "hccl/buffers.h"

#include "acl/acl.h"
#include "hccl/guard.h"

namespace foothill::hccl {
namespace {

void CheckCopy(aclError status, const DeviceBytes& device) {
  if (status != ACL_SUCCESS) {
    Fail(HCCL_E_PARA, "{} does not have the {} bytes that are needed: {}", device.name, device.size,
         aclGetRecentErrMsg());
  }
}

}  // namespace

DeviceBytes DeviceBytes::Of(const void* buffer, std::string_view name, const ElementType& type,
                            uint64_t count, uint64_t first) {
  if (count == 0) return {nullptr, 0, name};
  constexpr uint64_t kMostBytes = uint64_t{1} << 40;
  if (const uint64_t most = kMostBytes / type.size; count >= most || first >= most - count) {
    Fail(HCCL_E_PARA, "{} would hold {} elements from element {}, but must span less than 1 TiB",
         name, count, first);
  }
  auto* bytes = static_cast<std::byte*>(const_cast<void*>(NotNull(buffer, name)));
  return {bytes + first * type.size, count * type.size, name};
}

void DeviceBytes::CopyTo(std::span<std::byte> host) const {
  CheckCopy(aclrtMemcpy(host.data(), host.size(), address, size, ACL_MEMCPY_DEVICE_TO_HOST), *this);
}

void DeviceBytes::CopyFrom(std::span<const std::byte> host) const {
  CheckCopy(aclrtMemcpy(address, size, host.data(), host.size(), ACL_MEMCPY_HOST_TO_DEVICE), *this);
}

}  // namespace foothill::hccl
