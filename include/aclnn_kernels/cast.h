#pragma once

#include "opdev/op_executor.h"

namespace l0op {

// Returns x itself if it has that dtype, and else a converted copy in the workspace.
inline const aclTensor* Cast(const aclTensor* x, op::DataType dtype, aclOpExecutor* executor) {
  return foothill::isa::op_api::Cast(x, dtype, executor);
}

}  // namespace l0op
