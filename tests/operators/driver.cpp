// Calls the operators beside it through their generated interface, and prints what comes of it.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "acl/acl_op_compiler.h"
#include "aclnn_accumulate.h"
#include "aclnn_affine.h"
#include "aclnn_repeat.h"

namespace {

template <class T>
struct Tensor {
  Tensor(aclDataType dtype, std::vector<T> given, int64_t stride = 1) : values(std::move(given)) {
    aclrtMalloc(&memory, Bytes(), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(memory, Bytes(), values.data(), Bytes(), ACL_MEMCPY_HOST_TO_DEVICE);
    const auto stored = static_cast<int64_t>(values.size());
    const int64_t count = stored / stride;
    handle = aclCreateTensor(&count, 1, dtype, &stride, 0, ACL_FORMAT_ND, &stored, 1, memory);
  }
  ~Tensor() {
    aclDestroyTensor(handle);
    aclrtFree(memory);
  }
  Tensor(const Tensor&) = delete;
  Tensor& operator=(const Tensor&) = delete;

  size_t Bytes() const { return values.size() * sizeof(T); }

  void Print() {
    aclrtMemcpy(values.data(), Bytes(), memory, Bytes(), ACL_MEMCPY_DEVICE_TO_HOST);
    for (const T value : values) std::printf("%g ", static_cast<double>(value));
    std::puts("");
  }

  std::vector<T> values;
  void* memory = nullptr;
  aclTensor* handle = nullptr;
};

template <class Plan, class Launch, class... Operands>
void Call(Plan plan, Launch launch, Operands... operands) {
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;
  int status = plan(operands..., &bytes, &executor);
  if (status == 0 && bytes > 0) status = aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  if (status == 0) status = launch(workspace, bytes, executor, nullptr);
  if (status == 0) status = aclrtSynchronizeDevice();
  if (status != 0) std::printf("%d %s\n", status, aclGetRecentErrMsg());
  if (workspace != nullptr) aclrtFree(workspace);
}

void TryAffine() {
  const auto affine = [](auto... operands) {
    Call(aclnnAffineGetWorkspaceSize, aclnnAffine, operands...);
  };
  Tensor<float> x(ACL_FLOAT, {0.5, 1, 2}), y(ACL_FLOAT, {9, 9, 9, 9, 9, 9}, 2);
  Tensor<int32_t> i(ACL_INT32, {1, 2, 3}), bias(ACL_INT32, {10, 20, 30});
  const int64_t numbers[] = {100, 200, 300};
  const aclIntArray* shifts = aclCreateIntArray(numbers, 2);
  const aclIntArray* too_many = aclCreateIntArray(numbers, 3);
  affine(x.handle, nullptr, 3, nullptr, nullptr, y.handle);
  y.Print();
  affine(i.handle, bias.handle, -1, shifts, "reversed", i.handle);
  i.Print();
  affine(nullptr, nullptr, 3, nullptr, nullptr, y.handle);
  affine(x.handle, bias.handle, 3, nullptr, nullptr, y.handle);
  affine(x.handle, nullptr, 3, too_many, nullptr, y.handle);
  aclDestroyIntArray(shifts);
  aclDestroyIntArray(too_many);
}

void TryAccumulate() {
  Tensor<float> total(ACL_FLOAT, {1, 2}), a(ACL_FLOAT, {10, 20}), b(ACL_FLOAT, {100, 200});
  Tensor<float> last(ACL_FLOAT, {9, 9});
  const aclTensor* handles[] = {a.handle, b.handle};
  const float numbers[] = {0.5, 4};
  const aclTensorList* terms = aclCreateTensorList(handles, 2);
  const aclFloatArray* weights = aclCreateFloatArray(numbers, 2);
  Call(aclnnAccumulateGetWorkspaceSize, aclnnAccumulate, total.handle, terms, weights, last.handle);
  total.Print();
  last.Print();
  aclDestroyFloatArray(weights);
  aclDestroyTensorList(terms);
  a.handle = b.handle = nullptr;  // they ended with their list
}

void TryRepeat() {
  Tensor<uint16_t> x(ACL_UINT16, {7, 8}), y(ACL_UINT16, {0, 0, 0, 0, 0, 0});
  for (const bool thrice : {false, true}) {
    Call(aclnnRepeatGetWorkspaceSize, aclnnRepeat, x.handle, thrice, y.handle);
    y.Print();
  }
}

}  // namespace

int main() {
  aclrtSetDevice(0);
  TryAffine();
  TryAccumulate();
  TryRepeat();
}
