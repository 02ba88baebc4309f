#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "acl/acl_options.h"
#include "base/settings.h"
#include "runtime/device.h"
#include "runtime/guard.h"
#include "runtime/stream_api.h"

namespace foothill {
namespace {

std::atomic<int64_t>& SystemOption(int option) {
  static constinit std::array<std::atomic<int64_t>, 8> values{};
  if (option < 0 || option >= std::ssize(values))
    Fail(ACL_ERROR_RT_PARAM_INVALID, "opt is {}; it must be from 0 to {}", option,
         values.size() - 1);
  return values[option];
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return Guard(__func__, [&] {
    if (mode != ACL_RT_OVERFLOW_MODE_INFNAN)
      Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
           "Foothill has only the mode ACL_RT_OVERFLOW_MODE_INFNAN");
  });
}

aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode) {
  return Guard(__func__, [&] { *NotNull(mode, "mode") = ACL_RT_OVERFLOW_MODE_INFNAN; });
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Guard(__func__, [&] { SystemOption(opt) = value; });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Guard(__func__, [&] { *NotNull(value, "value") = SystemOption(opt); });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Guard(__func__, [&] { SystemOption(opt) = value; });
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Guard(__func__, [&] { *NotNull(value, "value") = SystemOption(opt); });
}

aclError aclrtSetOpExecuteTimeOut(uint32_t /*timeout*/) { return ACL_SUCCESS; }

aclError aclrtSetOpWaitTimeout(uint32_t /*timeout*/) { return ACL_SUCCESS; }

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  return Guard(__func__, [&] {
    if (std::cmp_greater_equal(deviceId, DeviceCount()))
      Fail(ACL_ERROR_RT_INVALID_DEVICEID, "deviceId is {}, and there are {} devices", deviceId,
           DeviceCount());
    if (deviceInfo < ACL_DEVICE_INFO_AI_CORE_NUM || deviceInfo > ACL_DEVICE_INFO_L2_SIZE)
      Fail(ACL_ERROR_INVALID_PARAM, "deviceInfo is {}; it must be from 0 to 2",
           static_cast<int>(deviceInfo));
    const Soc& soc = *CurrentSettings().soc;
    const std::array<int64_t, 3> facts = {soc.cube_cores, soc.vector_cores,
                                          std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L)};
    *NotNull(value, "value") = facts[deviceInfo];
  });
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr /*stmAttrType*/,
                                 aclrtStreamAttrValue* value) {
  return Guard(__func__, [&] {
    StreamOf(stream);
    NotNull(value, "value");
  });
}

aclError aclsysGetCANNVersion(aclCANNPackageName /*name*/, aclCANNPackageVersion* version) {
  return Guard(__func__, [&] {
    // Told of an older one, torch_npu sends most p-norms to the graph compiler.
    constexpr std::string_view kVersion = "9.0.0";
    std::copy_n(kVersion.data(), kVersion.size() + 1, NotNull(version, "version")->version);
  });
}
