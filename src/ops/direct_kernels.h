// Users' kernels and operators for Foothill's own front ends, as in direct.h. The memory is from
// isa::AllocateForCpu. What the checks find is returned, not reported.
#pragma once

#include "ascendc/kernel/launch.h"
#include "ops/custom.h"

#pragma GCC visibility push(default)
namespace foothill::direct {

// In each, `soc` is a product's name, or empty for the usual choice.
const Soc& SocNamed(const std::string& soc);
bool Covers(const isa::BuiltOperator& built, const std::string& soc);
std::vector<TensorSpec> Infer(const isa::BuiltOperator& built, const CustomOperands& operands,
                              const std::string& soc);
std::vector<Finding> Run(const isa::BuiltOperator& built, const CustomOperands& operands,
                         const std::string& soc);

// The arguments are packed as for a loaded binary.
std::vector<Finding> Launch(const isa::BinaryEntry& entry, std::span<const uint8_t> arguments,
                            int64_t blocks, uint64_t tiling_key, const std::string& soc);

}  // namespace foothill::direct
#pragma GCC visibility pop
