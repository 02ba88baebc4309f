// Calls an activation from C, so that short calls are not timed through ctypes. It is handed the
// entry points, as the benchmark loads the library once for each thread count.
#include "aclnn/aclnn_base.h"

extern "C" {

using PlanPlain = aclnnStatus(const aclTensor*, aclTensor*, uint64_t*, aclOpExecutor**);
using PlanWithScalar = aclnnStatus(const aclTensor*, const aclScalar*, aclTensor*, uint64_t*,
                                   aclOpExecutor**);
using Launch = aclnnStatus(void*, uint64_t, aclOpExecutor*, aclrtStream);
using Synchronize = aclError(aclrtStream);

// Both phases and a synchronise, `times` times. Returns the first status that is not 0.
ACL_FUNC_VISIBILITY int RepeatActivation(void* plan, Launch* launch, Synchronize* synchronize,
                                         const aclTensor* self, const aclScalar* scalar,
                                         aclTensor* out, int times) {
  int status = 0;
  for (int i = 0; i < times && status == 0; ++i) {
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    status = scalar == nullptr
                 ? reinterpret_cast<PlanPlain*>(plan)(self, out, &bytes, &executor)
                 : reinterpret_cast<PlanWithScalar*>(plan)(self, scalar, out, &bytes, &executor);
    if (status == 0) status = launch(nullptr, bytes, executor, nullptr);
    if (status == 0) status = synchronize(nullptr);
  }
  return status;
}

struct Descriptors {
  decltype(&aclCreateTensor) create;
  decltype(&aclDestroyTensor) destroy;
};

// Runs both phases on 16 floats as llama.cpp would: with new descriptors, and with no synchronise.
ACL_FUNC_VISIBILITY int RepeatWithDescriptors(PlanPlain* plan, Launch* launch,
                                              const Descriptors* descriptors, void* from, void* to,
                                              int times) {
  const int64_t dims[] = {4, 4};
  const int64_t strides[] = {4, 1};
  const auto describe = [&](void* address) {
    return descriptors->create(dims, 2, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, dims, 2, address);
  };
  int status = 0;
  for (int i = 0; i < times && status == 0; ++i) {
    aclTensor* self = describe(from);
    aclTensor* out = describe(to);
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    status = plan(self, out, &bytes, &executor);
    if (status == 0) status = launch(nullptr, bytes, executor, nullptr);
    descriptors->destroy(self);
    descriptors->destroy(out);
  }
  return status;
}

}  // extern "C"
