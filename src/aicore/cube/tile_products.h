// The SIMD under Mmad.
#pragma once

#include <cstdint>

namespace foothill::aicore {

// Each operand is a matrix of fractals of floats. A fractal has 16 rows of `width` elements, which
// run along K. The steps count floats.
struct FractalOperand {
  const float* data;
  int64_t count;  // of fractals along M or N
  int64_t step;
  int64_t depth_step;
};

// Sets the sums, which are in bands of 16 columns, to the product over the first `depth` of K.
void MultiplyFractals(const FractalOperand& a, const FractalOperand& b, int64_t width,
                      int64_t depth, float* sums);

}  // namespace foothill::aicore
