// Multiplies two matrices through the aclnn functions, and checks each result.
#include <acl/acl.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "aclnn_matmul_leaky_relu.h"

#define CHECK(call)                                                \
  if ((call) != ACL_SUCCESS) {                                     \
    std::fprintf(stderr, "%s: %s\n", #call, aclGetRecentErrMsg()); \
    std::exit(1);                                                  \
  }

constexpr int64_t kM = 300, kN = 200, kK = 100;
constexpr float kSlope = 0.25F;

struct OnDevice {
  void* memory = nullptr;
  aclTensor* tensor = nullptr;
};

template <class T>
OnDevice Upload(const std::vector<T>& values, aclDataType dtype,
                const std::vector<int64_t>& shape) {
  OnDevice made;
  const size_t bytes = values.size() * sizeof(T);
  CHECK(aclrtMalloc(&made.memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST))
  CHECK(aclrtMemcpy(made.memory, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE))
  made.tensor = aclCreateTensor(shape.data(), shape.size(), dtype, nullptr, 0, ACL_FORMAT_ND,
                                shape.data(), shape.size(), made.memory);
  return made;
}

int main() {
  // Sums of small whole numbers are exact in any order.
  const auto number = [](int64_t i) { return static_cast<float>(i * i % 7 - 2); };
  std::vector<aclFloat16> a(kM * kK), b(kK * kN);
  std::vector<float> bias(kN), expected(kM * kN), c(kM * kN);
  for (int64_t i = 0; i < kM * kK; ++i) a[i] = aclFloatToFloat16(number(i));
  for (int64_t i = 0; i < kK * kN; ++i) b[i] = aclFloatToFloat16(number(i / 3));
  for (int64_t i = 0; i < kM * kN; ++i) {
    float sum = bias[i % kN] = number(i % kN);
    for (int64_t k = 0; k < kK; ++k) sum += number(i / kN * kK + k) * number((k * kN + i % kN) / 3);
    expected[i] = sum < 0 ? kSlope * sum : sum;
  }

  CHECK(aclInit(nullptr))
  CHECK(aclrtSetDevice(0))
  const OnDevice all[] = {Upload(a, ACL_FLOAT16, {kM, kK}), Upload(b, ACL_FLOAT16, {kK, kN}),
                          Upload(bias, ACL_FLOAT, {kN}), Upload(c, ACL_FLOAT, {kM, kN})};
  uint64_t workspace_bytes = 0;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;
  CHECK(aclnnMatmulLeakyReluGetWorkspaceSize(all[0].tensor, all[1].tensor, all[2].tensor, kSlope,
                                             all[3].tensor, &workspace_bytes, &executor))
  CHECK(aclrtMalloc(&workspace, workspace_bytes + 1, ACL_MEM_MALLOC_HUGE_FIRST))
  CHECK(aclnnMatmulLeakyRelu(workspace, workspace_bytes, executor, nullptr))
  CHECK(aclrtSynchronizeStream(nullptr))
  const size_t bytes = c.size() * sizeof(float);
  CHECK(aclrtMemcpy(c.data(), bytes, all[3].memory, bytes, ACL_MEMCPY_DEVICE_TO_HOST))

  for (const OnDevice& each : all) {
    CHECK(aclDestroyTensor(each.tensor))
    CHECK(aclrtFree(each.memory))
  }
  CHECK(aclrtFree(workspace))
  CHECK(aclrtResetDevice(0))
  CHECK(aclFinalize())
  std::printf("MatmulLeakyRelu: the results are %s\n", c == expected ? "right" : "wrong");
  return c == expected ? 0 : 1;
}
