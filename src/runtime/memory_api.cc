#include "acl/acl_rt.h"
#include "runtime/device.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/memory.h"

namespace foothill {
namespace {

void AllocateOnDevice(void** pointer, size_t size) {
  *NotNull(pointer, "devPtr") = nullptr;
  CurrentDevice();
  *pointer = Allocate(Place::kDevice, size);
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Guard(__func__, [&] { AllocateOnDevice(devPtr, size); });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Guard(__func__, [&] { AllocateOnDevice(devPtr, size); });
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Guard(__func__, [&] { AllocateOnDevice(devPtr, size); });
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
