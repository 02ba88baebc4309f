#include "acl/acl_rt.h"
#include "runtime/device.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/memory.h"

namespace foothill {
namespace {

void AllocateOnDevice(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  *NotNull(pointer, "devPtr") = nullptr;
  CurrentDevice();
  const bool has_small_pages =
      policy == ACL_MEM_MALLOC_NORMAL_ONLY || policy == ACL_MEM_MALLOC_NORMAL_ONLY_P2P;
  *pointer = Allocate(Place::kDevice, size, has_small_pages ? Slack::kNone : Slack::kOfHugePage);
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return Guard(__func__, [&] { AllocateOnDevice(devPtr, size, policy); });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return Guard(__func__, [&] { AllocateOnDevice(devPtr, size, policy); });
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return Guard(__func__, [&] { AllocateOnDevice(devPtr, size, policy); });
}

aclError aclrtFree(void* devPtr) {
  return Guard(__func__, [&] { Free(Place::kDevice, NotNull(devPtr, "devPtr")); });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return Guard(__func__, [&] {
    *NotNull(hostPtr, "hostPtr") = nullptr;
    *hostPtr = Allocate(Place::kHost, size);
  });
}

aclError aclrtFreeHost(void* hostPtr) {
  return Guard(__func__, [&] { Free(Place::kHost, NotNull(hostPtr, "hostPtr")); });
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  return Guard(__func__, [&] {
    const MemoryTotals totals = CurrentDevices().Totals();
    *NotNull(free, "free") = totals.free;
    *NotNull(total, "total") = totals.total;
  });
}
