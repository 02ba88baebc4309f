// Sums the rows of a matrix through the aclnn functions, and checks each sum.
#include <acl/acl.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "aclnn_row_sum.h"

#define CHECK(call)                                                \
  if ((call) != ACL_SUCCESS) {                                     \
    std::fprintf(stderr, "%s: %s\n", #call, aclGetRecentErrMsg()); \
    std::exit(1);                                                  \
  }

int main() {
  constexpr int64_t kRows = 101;
  constexpr int64_t kColumns = 5003;
  constexpr int64_t kShape[] = {kRows, kColumns};
  std::vector<float> matrix(kRows * kColumns), expected(kRows), sums(kRows);
  for (size_t i = 0; i < matrix.size(); ++i) {
    matrix[i] = static_cast<float>(i % 7);
    expected[i / kColumns] += matrix[i];
  }

  CHECK(aclInit(nullptr))
  CHECK(aclrtSetDevice(0))
  void* memory[2] = {};
  const size_t bytes[] = {matrix.size() * sizeof(float), sums.size() * sizeof(float)};
  for (const int i : {0, 1}) CHECK(aclrtMalloc(&memory[i], bytes[i], ACL_MEM_MALLOC_HUGE_FIRST))
  CHECK(aclrtMemcpy(memory[0], bytes[0], matrix.data(), bytes[0], ACL_MEMCPY_HOST_TO_DEVICE))
  aclTensor* x =
      aclCreateTensor(kShape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, kShape, 2, memory[0]);
  aclTensor* y =
      aclCreateTensor(kShape, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, kShape, 1, memory[1]);

  uint64_t workspace_bytes = 0;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;
  CHECK(aclnnRowSumGetWorkspaceSize(x, y, &workspace_bytes, &executor))
  CHECK(aclrtMalloc(&workspace, workspace_bytes + 1, ACL_MEM_MALLOC_HUGE_FIRST))
  CHECK(aclnnRowSum(workspace, workspace_bytes, executor, nullptr))
  CHECK(aclrtSynchronizeStream(nullptr))
  CHECK(aclrtMemcpy(sums.data(), bytes[1], memory[1], bytes[1], ACL_MEMCPY_DEVICE_TO_HOST))

  for (const aclTensor* tensor : {x, y}) CHECK(aclDestroyTensor(tensor))
  for (void* each : {memory[0], memory[1], workspace}) CHECK(aclrtFree(each))
  CHECK(aclrtResetDevice(0))
  CHECK(aclFinalize())
  std::printf("RowSum: the sums are %s\n", sums == expected ? "right" : "wrong");
  return sums == expected ? 0 : 1;
}
