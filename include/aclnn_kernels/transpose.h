#pragma once

#include "opdev/op_executor.h"

namespace l0op {

// Returns a contiguous copy whose dimension i is dimension perm[i] of x.
inline const aclTensor* Transpose(const aclTensor* x, const aclIntArray* perm,
                                  aclOpExecutor* executor) {
  return foothill::isa::op_api::Transpose(x, perm, executor);
}

}  // namespace l0op
