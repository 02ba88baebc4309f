#pragma once

#include "base/tensor_view.h"
#include "opdev/library.h"

namespace foothill::l0op {

// Makes a descriptor describe that view, and keeps the references that its members have returned.
void Describe(const aclTensor* tensor, const TensorView& view);

}  // namespace foothill::l0op
