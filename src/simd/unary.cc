#include "simd/unary.h"

#include "simd/result_table.h"

namespace foothill {

void MapUnary(UnaryKernel kernel, const Constants& constants, const TensorView& self,
              const TensorView& out) {
  const auto table =
      kernel.worth_a_table ? ResultTableFor(kernel, constants, out.Count()) : nullptr;
  ForEachRun({&self, 1}, out,
             table ? LookUpKernel(*table) : RunKernel{kernel.function, &constants});
}

}  // namespace foothill
