// The three engines that FOOTHILL_ENGINE can name.
#include "aicore/launch/registry.h"
#include "engines/cuda/host/devices.h"
#include "engines/cuda/host/engine.h"
#include "engines/native/engine.h"
#include "plan/kernel_step.h"

namespace foothill {
namespace {

// Runs an operator's own tiling function and Ascend C kernel, and the others natively.
class AicoreEngine final : public NativeEngine {
 public:
  bool HasKernelsFor(const Operator& op) const override { return op.aicore != nullptr; }

  void Build(const Arguments& arguments, Plan& plan) const override {
    const Operator& op = *arguments.op;
    if (op.aicore == nullptr || arguments.tensors[0].Count() == 0) return op.build(arguments, plan);
    const Definition definition = DefinitionOf(*op.aicore);
    KernelCall call{.caller = op.name,
                    .built = *op.aicore,
                    .definition = definition,
                    .soc = *CurrentSettings().soc,
                    .has_exact_bounds = true};
    TakeArguments(call, arguments, plan);
    AddKernelStep(call, plan);
  }
};

constinit const NativeEngine kNativeEngine{};
constinit const AicoreEngine kAicoreEngine{};
constinit const CudaEngine kCudaEngine{};

}  // namespace

const Engine& EngineOf(EngineKind kind) {
  if (kind == EngineKind::kCuda) return kCudaEngine;
  return kind == EngineKind::kAicore ? kAicoreEngine : kNativeEngine;
}

const DeviceKind& CurrentDevices() {
  return CurrentSettings().engine == EngineKind::kCuda ? CudaDevices() : CpuDevices();
}

}  // namespace foothill
