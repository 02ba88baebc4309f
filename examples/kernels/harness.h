// The host side that the example kernels share: it makes inputs, launches, and checks each result.
#pragma once

#include <acl/acl.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr uint32_t kBlocks = 8;
constexpr uint32_t kTotalLength = 8 * 2048;
constexpr uint32_t kTileLength = 256;

inline void Check(aclError status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
  std::exit(1);
}

inline uint8_t* Upload(const std::vector<float>& values) {
  const size_t bytes = values.size() * sizeof(float);
  void* device = nullptr;
  Check(aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclrtMemcpy(device, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return static_cast<uint8_t*>(device);
}

// launch(stream, x, y, z) must make z[i] = expected(x[i], y[i]). Returns the exit status.
template <class Launch, class Expected>
int RunAndCheck(const char* name, Launch launch, Expected expected) {
  std::vector<float> x(kTotalLength);
  std::vector<float> y(kTotalLength);
  std::vector<float> z(kTotalLength);
  for (uint32_t i = 0; i < kTotalLength; ++i) {
    x[i] = static_cast<float>(i) / 1024 - 8;
    y[i] = static_cast<float>(i % 97) + 0.5F;
  }

  aclrtStream stream = nullptr;
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  Check(aclrtCreateStream(&stream));
  uint8_t* const device[] = {Upload(x), Upload(y), Upload(z)};
  launch(stream, device[0], device[1], device[2]);
  Check(aclrtSynchronizeStream(stream));
  const size_t bytes = z.size() * sizeof(float);
  Check(aclrtMemcpy(z.data(), bytes, device[2], bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  for (uint8_t* memory : device) Check(aclrtFree(memory));
  Check(aclrtDestroyStream(stream));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());

  for (uint32_t i = 0; i < kTotalLength; ++i) {
    const double want = expected(double{x[i]}, double{y[i]});
    if (__builtin_fabs(z[i] - want) <= 1e-6 * __builtin_fabs(want)) continue;
    std::printf("%s: FAIL: result %u is %g, not %g\n", name, i, z[i], want);
    return 1;
  }
  std::printf("%s: PASS: %u results from %u blocks\n", name, kTotalLength, kBlocks);
  return 0;
}
