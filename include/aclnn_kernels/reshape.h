#pragma once

#include "opdev/op_executor.h"
#include "opdev/shape_utils.h"

namespace l0op {

// Returns a view of x, which must be contiguous. One dimension may be -1.
inline const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape,
                                aclOpExecutor* executor) {
  return foothill::isa::op_api::Reshape(x, shape, executor);
}

inline const aclTensor* Reshape(const aclTensor* x, const aclIntArray* dims,
                                aclOpExecutor* executor) {
  if (dims == nullptr) return nullptr;
  op::Shape shape;
  op::ToShape(dims->GetData(), dims->Size(), shape);
  return Reshape(x, shape, executor);
}

}  // namespace l0op
