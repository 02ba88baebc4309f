// The native engine: SIMD kernels on the thread pool. An Ascend C kernel has no other form, so it
// runs on the virtual core here too.
#pragma once

#include "engines/aicore/kernel.h"
#include "plan/engine.h"

namespace foothill {

class NativeEngine : public Engine {
 public:
  bool HasKernelsFor(const Operator& /*op*/) const override { return true; }
  void SetWork(Task& task, Launch launch) const override;
  void RunNow(const Arguments& arguments, const Plan& plan) const override;
};

// Runs a plan on this thread and the pool. With no launcher, what the checks find is reported, and
// an error is thrown.
void RunOnHost(const Plan& plan, uint8_t* workspace, const KernelLauncher* launcher = nullptr);

}  // namespace foothill
