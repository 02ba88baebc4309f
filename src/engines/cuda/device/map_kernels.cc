// Every elementwise kernel: the cast, and the functors of each folder in ops/.
#include "engines/cuda/device/cast_step.h"
#include "engines/cuda/device/map_steps.h"
// The build lists them.
#include "every_functor.inc"

namespace foothill::cuda {
namespace {

[[maybe_unused]] const bool kHasCast = Register(gpu::kCastKernel, LaunchStep<CastStep>);

}  // namespace
}  // namespace foothill::cuda
