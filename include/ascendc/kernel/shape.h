// The shape that a tensor may carry with it.
#pragma once

#include <cstdint>

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC };

// The original shape is the one before padding.
struct ShapeInfo {
  static constexpr uint8_t kMaxDims = 8;

  ShapeInfo() = default;
  ShapeInfo(uint8_t dims, const uint32_t* sizes, DataFormat format = DataFormat::ND)
      : ShapeInfo(dims, sizes, dims, sizes, format) {}
  ShapeInfo(uint8_t dims, const uint32_t* sizes, uint8_t original_dims,
            const uint32_t* original_sizes, DataFormat format)
      : shapeDim(dims < kMaxDims ? dims : kMaxDims),
        originalShapeDim(original_dims < kMaxDims ? original_dims : kMaxDims),
        dataFormat(format) {
    for (uint8_t i = 0; i < shapeDim; ++i) shape[i] = sizes[i];
    for (uint8_t i = 0; i < originalShapeDim; ++i) originalShape[i] = original_sizes[i];
  }

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint32_t shape[kMaxDims] = {};
  uint32_t originalShape[kMaxDims] = {};
};

// Returns 0 if there is no shape.
inline int GetShapeSize(const ShapeInfo& info) {
  uint32_t size = info.shapeDim == 0 ? 0 : 1;
  for (uint8_t i = 0; i < info.shapeDim && i < ShapeInfo::kMaxDims; ++i) size *= info.shape[i];
  return static_cast<int>(size);
}

}  // namespace AscendC
