// Runs an elementwise functor of one input over strided float tensors.
#pragma once

#include <array>

#include "base/tensor_view.h"
#include "simd/strided.h"

namespace foothill {

// An operator's scalars, as its functor's constructor takes them.
using Constants = std::array<float, 4>;

// One functor, compiled for one dtype and one SIMD target. Its context is the Constants.
struct UnaryKernel {
  void (*function)(const Run& run, const void* context) = nullptr;
  bool worth_a_table = false;  // whether looking 16-bit results up beats computing them
};

void MapUnary(UnaryKernel kernel, const Constants& constants, const TensorView& self,
              const TensorView& out);

}  // namespace foothill
