#include "runtime/device.h"

#include <algorithm>
#include <array>

#include "acl/acl_rt.h"
#include "base/settings.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"

namespace foothill {
namespace {

struct Context {
  int device = 0;
  std::shared_ptr<Stream> default_stream;
  bool made_by_caller = false;
};

auto& contexts = HandleTable<void, const Context>::Make("context", ACL_ERROR_RT_CONTEXT_NULL,
                                                        ACL_ERROR_RT_CONTEXT_NULL);

// Made on first use and kept, so that a reset by one thread cannot strand another.
std::array<aclrtContext, kMaxDevices> default_contexts{};  // guarded by locks::devices

struct ThreadState {
  aclrtContext context = nullptr;
  int device = -1;
};
thread_local ThreadState current;

aclrtContext OpenContext(int device, bool made_by_caller) {
  return contexts.Add(std::make_shared<const Context>(
                          Context{device, CurrentDevices().OpenStream(device), made_by_caller}),
                      made_by_caller);
}

aclrtContext DefaultContext(int device) {
  const std::lock_guard lock(locks::devices);
  aclrtContext& context = default_contexts[static_cast<size_t>(device)];
  if (context == nullptr) context = OpenContext(device, false);
  return context;
}

int CheckedDevice(int32_t device) {
  const int count = DeviceCount();
  if (device < 0 || device >= count) {
    Fail(ACL_ERROR_RT_INVALID_DEVICEID,
         "there is no device {}; the ids go from 0 to {} ({} sets the count)", device, count - 1,
         CurrentDevices().SourceOfCount());
  }
  return device;
}

[[noreturn]] void FailWithoutContext() {
  Fail(ACL_ERROR_RT_CONTEXT_NULL,
       "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext on it first");
}

aclrtContext CurrentContext() {
  if (current.context == nullptr) FailWithoutContext();
  contexts.Get(current.context, "this thread's context");
  return current.context;
}

void CheckPeer(int32_t peer) {
  if (CheckedDevice(peer) == CurrentDevice())
    Fail(ACL_ERROR_INVALID_PARAM, "device {} cannot be its own peer", peer);
}

}  // namespace

int CurrentDevice() {
  if (current.device < 0) FailWithoutContext();
  return current.device;
}

int CurrentOrFirstDevice() { return std::max(current.device, 0); }

int DeviceCount() { return CurrentDevices().Count(); }

std::shared_ptr<Stream> DefaultStream() {
  aclrtContext context =
      current.context != nullptr ? current.context : DefaultContext(CurrentDevice());
  return contexts.Get(context, "this thread's context")->default_stream;
}

}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtSetDevice(int32_t deviceId) {
  return Guard(__func__, [&] { current = {DefaultContext(CheckedDevice(deviceId)), deviceId}; });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return Guard(__func__, [&] {
    if (CheckedDevice(deviceId) == current.device) current.context = nullptr;
    Stream::FinishAll(deviceId);
  });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return Guard(__func__, [&] {
    NotNull(deviceId, "deviceId");
    CurrentContext();
    *deviceId = current.device;
  });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Guard(__func__, [&] { *NotNull(count, "count") = static_cast<uint32_t>(DeviceCount()); });
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return Guard(__func__, [&] { *NotNull(runMode, "runMode") = ACL_HOST; });
}

aclError aclrtSynchronizeDevice() {
  return Guard(__func__, [] { Stream::SynchronizeAll(CurrentDevice()); });
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  return Guard(__func__, [&] {
    *NotNull(canAccessPeer, "canAccessPeer") =
        CheckedDevice(deviceId) != CheckedDevice(peerDeviceId) &&
                CurrentDevices().Connect(deviceId, peerDeviceId)
            ? 1
            : 0;
  });
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t /*flags*/) {
  return Guard(__func__, [&] {
    CheckPeer(peerDeviceId);
    if (!CurrentDevices().Connect(CurrentDevice(), peerDeviceId)) {
      Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "GPU {} cannot reach the memory of GPU {}",
           CurrentDevice(), peerDeviceId);
    }
  });
}

aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId) {
  return Guard(__func__, [&] { CheckPeer(peerDeviceId); });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return Guard(__func__, [&] {
    NotNull(context, "context");
    *context = OpenContext(CheckedDevice(deviceId), true);
    current = {*context, deviceId};
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Guard(__func__, [&] {
    if (!contexts.Get(context, "context")->made_by_caller) {
      Fail(ACL_ERROR_INVALID_PARAM, "context is a device's default one; use aclrtResetDevice");
    }
    if (current.context == context) current.context = nullptr;
    contexts.Remove(context, "context")->default_stream->Close(Stream::Pending::kRun);
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Guard(__func__, [&] { current = {context, contexts.Get(context, "context")->device}; });
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
  return Guard(__func__, [&] {
    const auto device = static_cast<size_t>(CheckedDevice(deviceId));
    if (flags != nullptr) *flags = 0;
    const std::lock_guard lock(locks::devices);
    *NotNull(active, "active") = default_contexts[device] != nullptr ? 1 : 0;
  });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return Guard(__func__, [&] { *NotNull(context, "context") = CurrentContext(); });
}
