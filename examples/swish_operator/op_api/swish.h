#pragma once

#include "opdev/op_executor.h"

namespace l0op {

// Adds the kernel to the executor, and returns its result, or null. x must be contiguous.
const aclTensor* Swish(const aclTensor* x, float scale, aclOpExecutor* executor);

}  // namespace l0op
