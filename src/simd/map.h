// Runs an elementwise functor over strided tensors of any dtypes.
#pragma once

#include <array>

#include "base/tensor_view.h"
#include "simd/strided.h"

namespace foothill {

inline constexpr size_t kMaxScalars = 4;

// An operator's scalars, as its functor's constructor takes them.
struct Constants {
  float operator[](size_t i) const { return floats[i]; }

  std::array<float, kMaxScalars> floats{};
  std::array<uint64_t, kMaxScalars>
      wide{};  // for a functor on integers or doubles: the bits of one
};

// One functor, compiled for one SIMD target. Its context is the Constants.
struct MapKernel {
  void (*function)(const Run& run, const void* context) = nullptr;  // null copies the input
  bool takes_floats = false;   // and so needs 16-bit elements to be converted
  bool worth_a_table = false;  // whether looking 16-bit results up beats computing them
};

// The kernel is the one for `dtype`. An operand of another is converted on the way.
void Map(MapKernel kernel, const Constants& constants, aclDataType dtype,
         std::span<const TensorView> inputs, const TensorView& out);

}  // namespace foothill
