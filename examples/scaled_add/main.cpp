// Calls the operator through its aclnn functions, and checks the result.
#include <acl/acl.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "aclnn_scaled_add.h"

namespace {

constexpr int64_t kCount = 100003;
constexpr size_t kBytes = kCount * sizeof(float);

void Check(int status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "status %d: %s\n", status, aclGetRecentErrMsg());
  std::exit(1);
}

struct DeviceTensor {
  explicit DeviceTensor(const std::vector<float>& values) {
    Check(aclrtMalloc(&memory, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    Check(aclrtMemcpy(memory, kBytes, values.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
    tensor = aclCreateTensor(&kCount, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &kCount, 1, memory);
  }
  ~DeviceTensor() {
    aclDestroyTensor(tensor);
    aclrtFree(memory);
  }
  DeviceTensor(const DeviceTensor&) = delete;
  DeviceTensor& operator=(const DeviceTensor&) = delete;

  void* memory = nullptr;
  aclTensor* tensor = nullptr;
};

std::vector<float> ScaledAdd(const std::vector<float>& xs, const std::vector<float>& ys,
                             double alpha) {
  std::vector<float> zs(kCount);
  const DeviceTensor x(xs), y(ys), z(zs);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  Check(aclnnScaledAddGetWorkspaceSize(x.tensor, y.tensor, alpha, z.tensor, &bytes, &executor));
  void* workspace = nullptr;
  if (bytes > 0) Check(aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclnnScaledAdd(workspace, bytes, executor, nullptr));
  Check(aclrtSynchronizeStream(nullptr));
  Check(aclrtMemcpy(zs.data(), kBytes, z.memory, kBytes, ACL_MEMCPY_DEVICE_TO_HOST));
  if (bytes > 0) Check(aclrtFree(workspace));
  return zs;
}

}  // namespace

int main() {
  std::vector<float> xs(kCount), ys(kCount);
  for (int64_t i = 0; i < kCount; ++i) {
    xs[i] = static_cast<float>(i);
    ys[i] = static_cast<float>(i % 7);
  }
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  const std::vector<float> zs = ScaledAdd(xs, ys, 0.5);
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
  int wrong = 0;
  for (int64_t i = 0; i < kCount; ++i) wrong += zs[i] == xs[i] + 0.5F * ys[i] ? 0 : 1;
  std::printf("ScaledAdd: %d of %d results are wrong\n", wrong, static_cast<int>(kCount));
  return wrong == 0 ? 0 : 1;
}
