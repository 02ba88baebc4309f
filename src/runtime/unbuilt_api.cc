// torch_npu links to these functions, so they must exist. No header declares them, and each refuses
// by name. C passes arguments so that a function may ignore them.
#include "runtime/guard.h"

namespace foothill {
namespace {

int RefuseUnbuiltFunction(const char* function, std::string_view feature) {
  return Guard(function, [&] {
    Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "{} is not built in Foothill", feature);
  });
}

}  // namespace
}  // namespace foothill

#define FOOTHILL_UNBUILT(FUNCTION, FEATURE)                    \
  extern "C" ACL_FUNC_VISIBILITY int FUNCTION() {              \
    return foothill::RefuseUnbuiltFunction(__func__, FEATURE); \
  }

FOOTHILL_UNBUILT(MsprofGetHashId, "profiling")
FOOTHILL_UNBUILT(MsprofRegisterCallback, "profiling")
FOOTHILL_UNBUILT(MsprofReportAdditionalInfo, "profiling")
FOOTHILL_UNBUILT(MsprofReportApi, "profiling")
FOOTHILL_UNBUILT(MsprofReportCompactInfo, "profiling")
FOOTHILL_UNBUILT(MsprofSysCycleTime, "profiling")
FOOTHILL_UNBUILT(aclSetTensorConst, "the graph compiler")
FOOTHILL_UNBUILT(aclmdlFinalizeDump, "dumping")
FOOTHILL_UNBUILT(aclmdlInitDump, "dumping")
FOOTHILL_UNBUILT(aclmdlSetDump, "dumping")
FOOTHILL_UNBUILT(aclrtDeviceGetBareTgid, "sharing memory between processes")
FOOTHILL_UNBUILT(aclrtMemExportToShareableHandle, "sharing memory between processes")
FOOTHILL_UNBUILT(aclrtMemImportFromShareableHandle, "sharing memory between processes")
FOOTHILL_UNBUILT(aclrtMemSetPidToShareableHandle, "sharing memory between processes")
FOOTHILL_UNBUILT(aclrtBinaryLoadFromData, "loading an NPU's binary")
FOOTHILL_UNBUILT(aclrtGetFunctionAddr, "loading an NPU's binary")
FOOTHILL_UNBUILT(rtDevBinaryRegister, "loading an NPU's binary")
FOOTHILL_UNBUILT(rtFunctionRegister, "loading an NPU's binary")
FOOTHILL_UNBUILT(rtGetC2cCtrlAddr, "loading an NPU's binary")
FOOTHILL_UNBUILT(rtKernelLaunch, "loading an NPU's binary")
