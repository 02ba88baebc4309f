#include "ops/direct.h"

#include "base/error.h"
#include "base/float_environment.h"
#include "codec/hans_layout.h"
#include "engines/cuda/host/module.h"
#include "ops/aicore_engine.h"
#include "ops/cuda_engine.h"
#include "ops/operands.h"
#include "ops/validation.h"
#include "runtime/process.h"

namespace foothill::direct {
namespace {

void RequireSoundViews(const Operator& op, const Arguments& arguments) {
  for (size_t i = 0; i < arguments.values.size(); ++i) {
    if (op.parameters[i].IsTensor()) RequireSoundView(arguments.Tensor(i), op.parameters[i]);
  }
}

}  // namespace

std::span<const Operator* const> Table() { return Operators(); }

std::vector<aclDataType> Dtypes(const Operator& op) { return SupportedDtypes(op); }

TensorView ResultOf(const Operator& op, const Arguments& arguments) {
  if (op.result == nullptr) FailInvalid("{} must be given", op.parameters.back().name);
  RequireSoundViews(op, arguments);
  return op.result(op, arguments);
}

void Run(const Operator& op, const Arguments& arguments, std::optional<Engine> engine) {
  if (engine == Engine::kCuda)
    return RunOnStream(op, arguments, gpu::TheDriver().ThreadsOwnStream(0));
  const DefaultFloatEnvironment environment;
  RequireSoundViews(op, arguments);
  RequireOnSoc(op);
  const uint64_t native_bytes = op.validate(op, arguments);
  const ForkDelay delay;
  const std::shared_ptr<const AicorePlan> plan =
      PlanForAicore(op, arguments, engine.value_or(CurrentSettings().engine));
  const uint64_t bytes = plan == nullptr ? native_bytes : AicoreWorkspaceBytes(arguments, *plan);
  const std::unique_ptr<uint8_t[]> workspace(bytes == 0 ? nullptr : new uint8_t[bytes]);
  if (plan != nullptr) return RunOnAicore(op, arguments, *plan, workspace.get());
  op.native(op, arguments, workspace.get());
}

void RunOnStream(const Operator& op, const Arguments& arguments, gpu::StreamId stream) {
  const DefaultFloatEnvironment environment;
  RequireSoundViews(op, arguments);
  RequireOnSoc(op);
  op.validate(op, arguments);
  gpu::Queue queue(stream);
  RunOnGpu(op, arguments, nullptr, queue);
  const std::function<void()> verdict = queue.TakeVerdict();
  if (verdict || queue.UsesHostMemory()) queue.Wait();
  if (verdict) verdict();
}

int64_t HansBound(int64_t elements) {
  return codec::HansBound(elements,
                          codec::HansCores(elements, CurrentSettings().soc->vector_cores));
}

}  // namespace foothill::direct
