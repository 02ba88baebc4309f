#include <cstdio>

#include "acl/acl.h"
#include "foothill/tiling.h"
#include "tiling.h"
#include "tiling/platform/platform_ascendc.h"

#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"
extern "C" __global__ __aicore__ void squares(GM_ADDR out, SquaresTiling tiling);
#elif defined(STYLE_library)
#include "aclrtlaunch_squares.h"
#endif

int main() {
  SquaresTiling tiling{8};
  int32_t result[8] = {};
  void* out = nullptr;
  bool ran =
      aclrtSetDevice(0) == 0 && aclrtMalloc(&out, sizeof result, ACL_MEM_MALLOC_HUGE_FIRST) == 0;
#ifdef ASCENDC_CPU_DEBUG
  out = AscendC::GmAlloc(sizeof result);
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(squares, 1, out, tiling);
#elif defined(STYLE_library)
  ran = ran && ACLRT_LAUNCH_KERNEL(squares)(1, nullptr, out, &tiling) == 0;
#else
  aclrtBinHandle binary = nullptr;
  aclrtFuncHandle function = nullptr;
  aclrtArgsHandle arguments = nullptr;
  aclrtParamHandle parameter = nullptr;
  ran = ran && aclrtBinaryLoadFromFile("kernels.o", nullptr, &binary) == ACL_ERROR_INVALID_FILE &&
        aclrtBinaryLoadFromFile("fatbin/kernels/kernels.o", nullptr, &binary) == 0 &&
        aclrtBinaryGetFunction(binary, "cubes", &function) != 0 &&
        aclrtBinaryGetFunction(binary, "squares", &function) == 0 &&
        aclrtKernelArgsInit(function, &arguments) == 0 &&
        aclrtKernelArgsAppend(arguments, &out, sizeof out, &parameter) == 0 &&
        aclrtKernelArgsFinalize(arguments) != 0 &&
        aclrtKernelArgsAppend(arguments, &tiling, 2, &parameter) != 0 &&
        aclrtKernelArgsAppend(arguments, &tiling, sizeof tiling, &parameter) == 0 &&
        aclrtKernelArgsFinalize(arguments) == 0 &&
        aclrtLaunchKernelWithConfig(function, 1, nullptr, nullptr, arguments, nullptr) == 0 &&
        aclrtBinaryUnLoad(binary) == 0 &&
        aclrtLaunchKernelWithConfig(function, 1, nullptr, nullptr, arguments, nullptr) ==
            ACL_ERROR_RT_INVALID_HANDLE;
#endif
  ran = ran && aclrtSynchronizeDevice() == 0 &&
        aclrtMemcpy(result, sizeof result, out, sizeof result, ACL_MEMCPY_DEVICE_TO_HOST) == 0;
  const bool tiles =
      platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv() == 8 &&
      foothill::Tile("Sigmoid", {{ge::DT_FLOAT, {8, 2048}}}).blocks == 8;
  std::puts(ran && tiles && result[7] == 49 ? "PASS" : "FAIL");
}
