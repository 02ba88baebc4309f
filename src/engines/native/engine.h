// The native engine: SIMD kernels on the thread pool. An Ascend C kernel has no other form, so it
// runs on the virtual core here too.
#pragma once

#include "engines/aicore/kernel.h"
#include "plan/engine.h"
#include "plan/runner.h"

namespace foothill {

class NativeEngine : public Engine {
 public:
  bool HasKernelsFor(const Operator& /*op*/) const override { return true; }
  void SetWork(Task& task, Launch launch) const override;
  void RunNow(const Arguments& arguments, const Plan& plan) const override;
};

class HostRunner : public StepRunner {
 public:
  explicit HostRunner(const KernelLauncher* launcher = nullptr) : launcher_(launcher) {}
  virtual ~HostRunner() = default;

  void Run(const BoundStep& bound) override;
  bool CanUse(const BoundStep& bound, size_t operand) override;
  uint8_t* Allocate(size_t bytes) override;
  void Copy(const TensorView& from, const TensorView& to) override;

 private:
  const KernelLauncher* launcher_;
  std::vector<std::unique_ptr<uint8_t[]>> memory_;
};

// Runs a plan on this thread and the pool. With no launcher, what the checks find is reported, and
// an error is thrown.
void RunOnHost(const Plan& plan, uint8_t* workspace, const KernelLauncher* launcher = nullptr);

}  // namespace foothill
