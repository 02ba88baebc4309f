#include "engines/native/engine.h"

#include "aicore/launch/run.h"
#include "engines/native/primitives.h"
#include "runtime/process.h"
#include "simd/strided.h"

namespace foothill {
namespace {

class HostRunner final : public StepRunner {
 public:
  explicit HostRunner(const KernelLauncher* launcher) : launcher_(launcher) {}

  void Run(const BoundStep& bound) override {
    std::visit([&](const auto& step) { RunOne(step, bound); }, bound.primitive);
  }

  bool CanUse(const BoundStep& bound, size_t operand) override {
    const auto* step = std::get_if<KernelStep>(&bound.primitive);
    return step == nullptr || KernelCanUse(*step, bound, operand);
  }

  uint8_t* Allocate(size_t bytes) override {
    return memory_.emplace_back(std::unique_ptr<uint8_t[]>(new uint8_t[bytes])).get();
  }

  void Copy(const TensorView& from, const TensorView& to) override { CopyElements(from, to); }

 private:
  void RunOne(const auto& step, const BoundStep& bound) const { native::Run(step, bound); }
  void RunOne(const KernelStep& step, const BoundStep& bound) const {
    RunKernelStep(step, bound, launcher_ != nullptr ? *launcher_ : RunAndReport);
  }

  const KernelLauncher* launcher_;
  std::vector<std::unique_ptr<uint8_t[]>> memory_;
};

}  // namespace

void RunOnHost(const Plan& plan, uint8_t* workspace, const KernelLauncher* launcher) {
  HostRunner runner(launcher);
  RunPlan(plan, workspace, runner);
}

void NativeEngine::SetWork(Task& task, Launch launch) const {
  task.work = [launch = std::move(launch)] { RunOnHost(launch.executor->plan, launch.workspace); };
}

void NativeEngine::RunNow(const Arguments& /*arguments*/, const Plan& plan) const {
  const ForkDelay delay;
  HostRunner runner(nullptr);
  RunPlan(plan, plan.workspace_bytes() == 0 ? nullptr : runner.Allocate(plan.workspace_bytes()),
          runner);
}

}  // namespace foothill
