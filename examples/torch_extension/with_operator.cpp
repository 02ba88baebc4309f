// torch.ops.example.scaled_add, which calls the custom aclnn operator of examples/scaled_add.
#include <torch/library.h>

#include "npu_cpp_extension.h"

at::Tensor ScaledAdd(const at::Tensor& x, const at::Tensor& y, double alpha) {
  at::Tensor out = at::empty_like(x);
  EXEC_NPU_CMD_EXT(aclnnScaledAdd, x, y, alpha, out);
  return out;
}

TORCH_LIBRARY_FRAGMENT(example, library) { library.def("scaled_add", ScaledAdd); }
