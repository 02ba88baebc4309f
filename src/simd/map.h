// Runs an elementwise functor over strided tensors of any dtypes.
#pragma once

#include <array>

#include "base/tensor_view.h"
#include "simd/constants.h"
#include "simd/strided.h"

namespace foothill {

// One functor, compiled for one SIMD target. Its context is the Constants.
struct MapKernel {
  void (*function)(const Run& run, const void* context) = nullptr;  // null copies the input
  bool takes_floats = false;   // and so needs 16-bit elements to be converted
  bool worth_a_table = false;  // whether looking 16-bit results up beats computing them
  const char* name = nullptr;  // as FOOTHILL_KERNEL has it, which is its name on the GPU too
  bool takes_rows = true;
  bool is_on_gpu = true;

  MapKernel Named(const char* text) const {
    return {function, takes_floats, worth_a_table, text, takes_rows, is_on_gpu};
  }
};

// The kernel is the one for `dtype`. An operand of another is converted on the way.
void Map(MapKernel kernel, const Constants& constants, aclDataType dtype,
         std::span<const TensorView> inputs, const TensorView& out);

}  // namespace foothill
