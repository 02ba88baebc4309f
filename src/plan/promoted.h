// The `Infer` and `Build` of an elementwise row that has the key `promotion`.
#pragma once

#include "base/promotion.h"
#include "plan/plan.h"
#include "plan/validation.h"

namespace foothill {

inline Promotable PromotableOf(const Scalar& scalar) { return {scalar.dtype, Standing::kScalar}; }
inline Promotable PromotableOf(const TensorView& tensor) {
  return {tensor.dtype, tensor.rank == 0 ? Standing::kNoDimensions : Standing::kTensor};
}

// Returns the dtype that the row's inputs and operand scalars are promoted to.
aclDataType PromotedDtypeOf(const Arguments& arguments);

// Returns a view with the shape that the row's inputs broadcast to.
TensorView BroadcastInputsOf(const Arguments& arguments);

void InferPromoted(const Arguments& arguments, Outputs& outputs);

// Adds one Map step. Its inputs are the row's inputs and operand scalars, in their order, without
// those that are left out. The other scalars are its scalars.
void BuildPromoted(const Arguments& arguments, const MapFunction& function, Plan& plan);

}  // namespace foothill
