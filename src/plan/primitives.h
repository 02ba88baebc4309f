// The kinds of step that a plan can have. Only these have kernels.
#pragma once

#include <array>
#include <memory>
#include <variant>

#include "plan/map_function.h"

namespace foothill {

// Applies a function to each element. The operands are its inputs, and then its output.
struct MapStep {
  const MapFunction* function = nullptr;
  aclDataType dtype = ACL_FLOAT;  // that the function works in; other operands are converted
  std::array<long double, kMaxScalars> scalars{};

  // Returns the scalars as the functor's constructor takes them.
  Constants ToConstants() const;
};

struct HansEncodeStep {
  enum Position : size_t { kInput, kPdf, kMantissa, kFixed, kVar };

  bool statistic = false;
  bool reshuff = false;
};

struct HansDecodeStep {
  enum Position : size_t { kMantissa, kFixed, kVar, kPdf, kOut };

  bool reshuff = false;
};

// Runs an Ascend C kernel on the virtual core. plan/kernel_step.h makes such steps.
struct TiledKernel;
struct KernelStep {
  std::shared_ptr<const TiledKernel> kernel;
};

using Primitive = std::variant<MapStep, HansEncodeStep, HansDecodeStep, KernelStep>;

// Whether the primitive's kernels take any strides. Those of the others need contiguous operands.
inline bool TakesStrides(const Primitive& primitive) {
  return std::holds_alternative<MapStep>(primitive);
}

}  // namespace foothill
