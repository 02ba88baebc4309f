#include "hccl/handles.h"

#include <bit>
#include <map>
#include <mutex>

#include "hccl/guard.h"

namespace foothill::hccl {
namespace {

struct Handles {
  std::mutex mutex;
  uintptr_t last = 0;
  std::map<HcclComm, std::shared_ptr<Communicator>> alive;
};

// The table is never destroyed, because streams may still use its communicators at the exit.
Handles& handles = *new Handles;

}  // namespace

HcclComm NewHandle(std::shared_ptr<Communicator> communicator) {
  const std::lock_guard lock(handles.mutex);
  auto* handle = std::bit_cast<HcclComm>(++handles.last);
  handles.alive.emplace(handle, std::move(communicator));
  return handle;
}

std::shared_ptr<Communicator> CommunicatorOf(HcclComm handle) {
  const std::lock_guard lock(handles.mutex);
  const auto found = handles.alive.find(NotNull(handle, "comm"));
  if (found == handles.alive.end()) Fail(HCCL_E_PARA, "comm was destroyed, or was never made");
  return found->second;
}

void EndHandle(HcclComm handle) {
  // This copy lets the connections close after the lock is released.
  const std::shared_ptr<Communicator> ended = CommunicatorOf(handle);
  const std::lock_guard lock(handles.mutex);
  handles.alive.erase(handle);
}

}  // namespace foothill::hccl
