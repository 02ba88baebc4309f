// Like every l0op function, these return null if they fail.
#pragma once

#include "opdev/op_executor.h"

namespace l0op {

// Returns x itself if it is contiguous, and else a copy in the workspace.
inline const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
  return foothill::isa::op_api::Contiguous(x, executor);
}

// Copies x into y, which has the same shape and dtype but any strides, and returns y.
inline const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return foothill::isa::op_api::ViewCopy(x, y, executor);
}

}  // namespace l0op
