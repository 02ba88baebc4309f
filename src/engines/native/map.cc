#include "engines/native/primitives.h"

namespace foothill::native {

void Run(const MapStep& step, const BoundStep& bound) {
  Map(step.function->kernel(step.dtype), step.ToConstants(), step.dtype,
      bound.views.first(bound.views.size() - 1), bound.views.back());
}

}  // namespace foothill::native
