#include "foothill/info.h"

#include "base/error.h"
#include "base/settings.h"
#include "engines/cuda/host/module.h"
#include "ops/table.h"
#include "plan/engine.h"
#include "plan/validation.h"
#include "runtime/device_kind.h"
#include "simd/parallel.h"
#include "simd/targets.h"

namespace foothill {
namespace {

OperatorInfo Describe(const Operator& op) {
  OperatorInfo info;
  info.name = op.name;
  for (const EngineKind kind : kEngineKinds) {
    if (EngineOf(kind).HasKernelsFor(op)) info.engines.emplace_back(NameOf(kind));
  }
  for (const aclDataType dtype : SupportedDtypes(op)) info.dtypes.push_back(NameOf(dtype));
  return info;
}

}  // namespace

Info GetInfo() {
  const Settings& settings = CurrentSettings();
  Info info;
  info.version = fmt::format("{}.{}.{}", FOOTHILL_VERSION_MAJOR, FOOTHILL_VERSION_MINOR,
                             FOOTHILL_VERSION_PATCH);
  info.engine = NameOf(settings.engine);
  info.simd_target = SimdTargetName(CurrentSimdTarget());
  for (const int64_t target : SimdTargets()) info.simd_targets.push_back(SimdTargetName(target));
  info.threads = UsableThreads();
  info.devices = CurrentDevices().Count();
  info.has_cuda_module = gpu::HasModule();
  info.gpus = CurrentDevices().Names();
  info.soc = settings.soc->name;
  info.soc_is_set = settings.soc_is_set;
  info.vector_cores = settings.soc->vector_cores;
  info.unified_buffer_bytes = settings.soc->unified_buffer_bytes;
  for (const Operator* op : Operators()) info.operators.push_back(Describe(*op));
  return info;
}

}  // namespace foothill
