// A built operator's tiling function and Ascend C kernel, on the virtual core. Foothill's own run
// so under the aicore engine, and users' always.
#pragma once

#include <functional>
#include <memory>

#include "aicore/grid.h"
#include "aicore/launch/run.h"
#include "aicore/launch/tiling.h"
#include "ascendc/register/built_operator.h"
#include "base/settings.h"
#include "ops/operator.h"

namespace foothill {

// What a kernel gets for one input or output of the definition.
struct Slot {
  std::vector<size_t> tensors{};  // by their positions among the call's arguments
  // These two take the place of a tensor, for an input with ValueDepend.
  ge::DataType values_dtype = ge::DT_UNDEFINED;
  std::vector<uint8_t> values{};
  bool is_list = false;
  bool is_zeroed = false;
};

struct AicorePlan {
  const isa::BuiltOperator* built = nullptr;
  const Soc* soc = nullptr;
  std::vector<Slot> slots{};  // the inputs, then the outputs
  // Whether the kernel may touch only the tensors, rather than the allocations that they lie in.
  bool has_exact_bounds = false;
  std::string kernel_name{};
  Tiling tiling{};
  isa::Enter enter = nullptr;
};

// The slots' tensors as a tiling function sees them. It points into the slots.
TilingRequest RequestFor(const Definition& definition, const AicorePlan& plan,
                         const Arguments& arguments, std::vector<AttributeValue> attributes);

// Runs the tiling function and picks the kernel's instance, which fills in the rest of the plan.
void CompletePlan(AicorePlan& plan, const Definition& definition, const TilingRequest& request);

// For an operator of the table. Null if there is nothing to launch, or it is to run natively.
std::shared_ptr<const AicorePlan> PlanForAicore(const Operator& op, const Arguments& arguments,
                                                Engine engine);

uint64_t AicoreWorkspaceBytes(const Arguments& arguments, const AicorePlan& plan);

void RunOnAicore(const Operator& op, const Arguments& arguments, const AicorePlan& plan,
                 uint8_t* workspace,
                 const std::function<void(const aicore::Kernel&)>& run = RunAndReport);

}  // namespace foothill
