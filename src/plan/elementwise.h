// The `Infer` and `Build` of an elementwise row that has none of its own.
#pragma once

#include "plan/plan.h"
#include "plan/validation.h"

namespace foothill {

// All tensors have the shape of the first.
void InferElementwise(const Arguments& arguments, Outputs& outputs);

// Adds one Map step, which takes the row's inputs, and its scalars and flags, in their order.
void BuildElementwise(const Arguments& arguments, const MapFunction& function, Plan& plan);

// Returns the scalar as a function that works in `dtype` will have it.
Real ScalarIn(aclDataType dtype, const Scalar& scalar);

}  // namespace foothill
