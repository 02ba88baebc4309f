// The aicore engine: an operator's own tiling function and Ascend C kernel, on the virtual core.
#pragma once

#include <memory>
#include <span>

#include "base/settings.h"
#include "ops/operator.h"

namespace foothill {

struct Tiling;

struct AicoreKernel {
  const char* type;              // as OP_ADD registered it
  const char* scalar_attribute;  // which takes the operator's scalar, if it has one
  // The addresses are those of the tensors, the workspace and the tiling data.
  void (*enter)(uint64_t tiling_key, std::span<uint8_t* const> addresses);
};

// Null if there is nothing to launch, or the operator is to run natively.
std::shared_ptr<const Tiling> TileForAicore(const Operator& op, const Arguments& arguments,
                                            Engine engine);

uint64_t AicoreWorkspaceBytes(const Arguments& arguments, const Tiling& tiling);

void RunOnAicore(const Operator& op, const Arguments& arguments, const Tiling& tiling,
                 uint8_t* workspace);

}  // namespace foothill
