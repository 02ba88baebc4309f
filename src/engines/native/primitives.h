// The native kernel of each primitive.
#pragma once

#include "plan/runner.h"

namespace foothill::native {

void Run(const MapStep& step, const BoundStep& bound);
void Run(const GemmStep& step, const BoundStep& bound);
void Run(const QuantizedGemmStep& step, const BoundStep& bound);
void Run(const AttentionStep& step, const BoundStep& bound);
void Run(const NormalizeStep& step, const BoundStep& bound);
void Run(const ReduceStep& step, const BoundStep& bound);
void Run(const ScanStep& step, const BoundStep& bound);
void Run(const SortStep& step, const BoundStep& bound);
void Run(const RotateStep& step, const BoundStep& bound);
void Run(const SolveStep& step, const BoundStep& bound);
void Run(const IndexStep& step, const BoundStep& bound);
void Run(const SelectStep& step, const BoundStep& bound);
void Run(const RandomStep& step, const BoundStep& bound);
void Run(const RoutineStep& step, const BoundStep& bound);
void Run(const HansEncodeStep& step, const BoundStep& bound);
void Run(const HansDecodeStep& step, const BoundStep& bound);

}  // namespace foothill::native
