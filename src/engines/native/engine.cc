#include "engines/native/engine.h"

#include "aicore/launch/run.h"
#include "base/bytes.h"
#include "base/overlap.h"
#include "engines/native/primitives.h"
#include "runtime/process.h"
#include "simd/strided.h"

namespace foothill {
namespace {

bool IsSpoiledByOutput(const BoundStep& bound, size_t operand) {
  if (bound.uses[operand].access != Access::kRead) return false;
  const TensorView& input = bound.views[operand];
  for (size_t i = 0; i < bound.views.size(); ++i) {
    const TensorView& output = bound.views[i];
    if (bound.uses[i].access == Access::kRead || output.Count() == 0) continue;
    const bool is_in_place = operand == 0 && WorksInPlace(bound.primitive) &&
                             std::ranges::equal(input.shape(), output.shape()) &&
                             SameElements(input, output);
    if (!is_in_place && Overlap(input, output)) return true;
  }
  return false;
}

}  // namespace

void HostRunner::Run(const BoundStep& bound) {
  std::visit(
      [&]<class Step>(const Step& step) {
        if constexpr (std::is_same_v<Step, KernelStep>) {
          RunKernelStep(step, bound, launcher_ != nullptr ? *launcher_ : RunAndReport);
        } else {
          native::Run(step, bound);
        }
      },
      bound.primitive);
}

bool HostRunner::CanUse(const BoundStep& bound, size_t operand) {
  if (const auto* step = std::get_if<KernelStep>(&bound.primitive))
    return KernelCanUse(*step, bound, operand);
  const TensorView& view = bound.views[operand];
  if (IsAnyOf<RoutineStep>(bound.primitive) && view.Count() != 0 &&
      AddressOf(view.data()) % static_cast<uintptr_t>(view.element_bytes) != 0)
    return false;
  // Map sees to overlap itself, and HANS refuses it.
  return IsAnyOf<MapStep, HansEncodeStep, HansDecodeStep>(bound.primitive) ||
         !IsSpoiledByOutput(bound, operand);
}

uint8_t* HostRunner::Allocate(size_t bytes) {
  return memory_.emplace_back(std::unique_ptr<uint8_t[]>(new uint8_t[bytes])).get();
}

void HostRunner::Copy(const TensorView& from, const TensorView& to) { CopyElements(from, to); }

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
