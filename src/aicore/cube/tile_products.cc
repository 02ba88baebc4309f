#include "aicore/cube/tile_products.h"

#include <cstring>
#include <vector>

#include "base/bytes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "aicore/cube/tile_products.cc"
#include <hwy/foreach_target.h>

#include "simd/matmul-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

void MultiplyInPanels(const aicore::FractalOperand& a, const aicore::FractalOperand& b,
                      int64_t width, int64_t depth, float* sums) {
  const int64_t rows = 16 * a.count;
  const int64_t padded_rows = RoundUp(rows, kTileRows);
  const int64_t pitch = RoundUp(depth, width);
  thread_local std::vector<float> scratch;
  scratch.resize(
      std::max<size_t>(scratch.size(), padded_rows * (pitch + kPanelWidth) + pitch * kPanelWidth));
  float* left = scratch.data();
  float* panel = left + padded_rows * pitch;
  float* results = panel + pitch * kPanelWidth;
  for (int64_t row = 0; row < rows; ++row) {
    const float* from = a.data + row / 16 * a.step + row % 16 * width;
    for (int64_t k = 0; k < depth; k += width, from += a.depth_step) {
      for (int64_t i = 0; i < width; i += 8) std::memcpy(left + row * pitch + k + i, from + i, 32);
    }
  }
  std::fill(left + rows * pitch, panel, 0.0F);
  for (int64_t first = 0; first < 16 * b.count; first += kPanelWidth) {
    const int64_t columns = std::min(kPanelWidth, 16 * b.count - first);
    for (int64_t column = 0; column < columns; ++column) {
      const float* from = b.data + (first + column) / 16 * b.step + (first + column) % 16 * width;
      for (int64_t k = 0; k < depth; k += width, from += b.depth_step) {
        for (int64_t i = 0; i < width; i += 8) {
#pragma GCC unroll 8
          for (int64_t j = 0; j < 8; ++j) panel[(k + i + j) * kPanelWidth + column] = from[i + j];
        }
      }
    }
    for (int64_t row = 0; row < rows; row += kTileRows) {
      MultiplyTile({left + row * pitch, pitch, 1}, panel, depth, columns,
                   results + row * kPanelWidth, kPanelWidth, /*adds=*/false);
    }
    for (int64_t column = 0; column < columns; column += 8) {
      float* band = sums + (first + column) / 16 * rows * 16 + (first + column) % 16;
      for (int64_t row = 0; row < rows; ++row)
        std::memcpy(band + row * 16, results + row * kPanelWidth + column, 32);
    }
  }
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(MultiplyInPanels);

void aicore::MultiplyFractals(const FractalOperand& a, const FractalOperand& b, int64_t width,
                              int64_t depth, float* sums) {
  HWY_DYNAMIC_DISPATCH(MultiplyInPanels)(a, b, width, depth, sums);
}

}  // namespace foothill
#endif
