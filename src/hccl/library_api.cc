// The functions that need no communicator, and so never load Gloo.
#include <atomic>

#include "hccl/guard.h"
#include "hccl/hccl.h"

namespace foothill::hccl {
namespace {

// Results are always deterministic, so this is kept only to be read back.
std::atomic<int32_t> deterministic_setting = 0;

std::atomic<int32_t>& SettingOf(HcclConfig config) {
  if (config != HCCL_DETERMINISTIC)
    Fail(HCCL_E_PARA, "config is {}, but must be HCCL_DETERMINISTIC", static_cast<int>(config));
  return deterministic_setting;
}

}  // namespace
}  // namespace foothill::hccl

using namespace foothill::hccl;  // NOLINT(google-build-using-namespace): the C names must be global

HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue) {
  return Guard(__func__, [&] { SettingOf(config) = configValue.value; });
}

HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue) {
  return Guard(__func__, [&] { NotNull(configValue, "configValue")->value = SettingOf(config); });
}

uint32_t HcclGetCommConfigCapability() { return 0; }

void HcclCommConfigInit(HcclCommConfig* config) {
  if (config != nullptr) *config = {};
}

const char* HcclGetErrorString(HcclResult code) {
  switch (code) {
    case HCCL_SUCCESS:
      return "success";
    case HCCL_E_PARA:
      return "an argument or a setting is invalid";
    case HCCL_E_PTR:
      return "a pointer is null";
    case HCCL_E_MEMORY:
      return "out of memory";
    case HCCL_E_INTERNAL:
      return "an internal error";
    case HCCL_E_NOT_SUPPORT:
      return "not supported";
    case HCCL_E_UNAVAIL:
      return "the communicator is not available in this process";
    case HCCL_E_SYSCALL:
      return "a system call failed";
    case HCCL_E_TIMEOUT:
      return "a rank did not take part in time";
    case HCCL_E_TCP_CONNECT:
      return "the ranks could not connect";
    case HCCL_E_RUNTIME:
      return "a call of the runtime failed";
    case HCCL_E_REMOTE:
      return "another rank has ended or failed";
    default:
      return "a status that Foothill does not return";
  }
}
