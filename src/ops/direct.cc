#include "ops/direct.h"

#include "base/float_environment.h"
#include "codec/hans_layout.h"
#include "engines/cuda/host/engine.h"
#include "ops/table.h"
#include "plan/validation.h"
#include "runtime/locks.h"
#include "runtime/scheduler.h"

namespace foothill::direct {
namespace {

Plan PlanOn(const Engine& engine, const Arguments& arguments) {
  Plan plan(engine);
  engine.Build(arguments, plan);
  plan.Finish();
  return plan;
}

}  // namespace

std::span<const Operator* const> Table() { return Operators(); }

std::vector<aclDataType> Dtypes(const Operator& op) { return SupportedDtypes(op); }

void Validate(Arguments& arguments) {
  const DefaultFloatEnvironment environment;
  for (const Argument& tensor : arguments.tensors) {
    if (!tensor.is_unshaped) RequireSoundView(tensor);
  }
  foothill::Validate(arguments);
}

Plan PlanOf(const Arguments& arguments) {
  const DefaultFloatEnvironment environment;
  return PlanOn(EngineOf(EngineKind::kNative), arguments);
}

void Run(const Arguments& arguments, std::optional<EngineKind> engine) {
  const DefaultFloatEnvironment environment;
  const Engine& chosen = engine ? EngineOf(*engine) : CurrentEngine().ForHostMemory();
  chosen.RunNow(arguments, PlanOn(chosen, arguments));
}

void RunOnStream(const Arguments& arguments, gpu::StreamId stream) {
  const DefaultFloatEnvironment environment;
  QueueOnStream(arguments, PlanOn(EngineOf(EngineKind::kCuda), arguments), stream);
}

int64_t HansBound(int64_t elements) {
  return codec::HansBound(elements,
                          codec::HansCores(elements, CurrentSettings().soc->vector_cores));
}

void ExpectSlowCaller() {
  const std::lock_guard lock(locks::streams);
  scheduler.inline_bytes = int64_t{512} << 10;
}

}  // namespace foothill::direct
