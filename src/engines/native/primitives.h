// The native kernel of each primitive.
#pragma once

#include "plan/runner.h"

namespace foothill::native {

void Run(const MapStep& step, const BoundStep& bound);
void Run(const HansEncodeStep& step, const BoundStep& bound);
void Run(const HansDecodeStep& step, const BoundStep& bound);

}  // namespace foothill::native
