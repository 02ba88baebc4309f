// Users' kernels and operators for Foothill's own front ends, as in direct.h. The memory is from
// isa::AllocateForCpu. What the checks find is returned, and is printed only by `foothill check`.
#pragma once

#include "aicore/launch/interruptible.h"
#include "ascendc/kernel/launch.h"
#include "plan/registered.h"

#pragma GCC visibility push(default)
namespace foothill::direct {

// For each of a RegisteredOperator's parameters in their order, its tensors or else its value.
struct GivenOperand {
  std::vector<TensorView> tensors{};
  Arguments::Value value{};
};
using GivenOperands = std::vector<GivenOperand>;

Definition Define(const isa::BuiltOperator& built);

// In each, `soc` is a product's name, or empty for the usual choice. `interruption` may be null.
const Soc& SocNamed(const std::string& soc);
bool Covers(const isa::BuiltOperator& built, const std::string& soc);
// The outputs are left out of the operands.
std::vector<TensorSpec> Infer(const isa::BuiltOperator& built, const GivenOperands& operands,
                              const std::string& soc, const Interruption& interruption);
std::vector<Finding> Run(const isa::BuiltOperator& built, const GivenOperands& operands,
                         const std::string& soc, const Interruption& interruption);

// The arguments are packed as for a loaded binary.
std::vector<Finding> Launch(const isa::BinaryEntry& entry, std::span<const uint8_t> arguments,
                            int64_t blocks, uint64_t tiling_key, const std::string& soc,
                            const Interruption& interruption);

}  // namespace foothill::direct
#pragma GCC visibility pop
