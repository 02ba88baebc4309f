// The elementwise kernel that only converts. The families in ops/ register their own.
#include "engines/cuda/device/cast_step.h"
#include "engines/cuda/device/map_steps.h"

namespace foothill::cuda {
namespace {

[[maybe_unused]] const bool kHasCast = Register(gpu::kCastKernel, LaunchStep<CastStep>);

}  // namespace
}  // namespace foothill::cuda
