// Turns a call of an Ascend C operator into a step: it runs the tiling function, and picks the
// kernel's instance.
#pragma once

#include <string>
#include <vector>

#include "aicore/launch/tiling.h"
#include "ascendc/register/built_operator.h"
#include "plan/plan.h"

namespace foothill {

// A call in the terms of an OpDef.
struct KernelCall {
  std::string_view caller;  // the aclnn function, for reports; it must outlive the plan
  const isa::BuiltOperator& built;
  const Definition& definition;
  const Soc& soc;
  // For each input and then each output: its tensor, none if it is absent, or those of its list.
  std::vector<std::vector<Tensor>> tensors{};
  std::vector<AttributeValue> attributes{};  // every one, in the definition's order
  // Whether the kernel may touch only the tensors, and not the rest of their allocations.
  bool has_exact_bounds = false;
};

struct TiledKernel {
  // What the kernel gets for one input or output of its definition.
  struct Slot {
    std::vector<size_t> operands{};  // by their positions in the step
    bool is_list = false;
    bool is_zeroed = false;
    bool is_output = false;
  };

  std::string name;
  std::string_view caller;
  const Soc* soc = nullptr;
  bool has_exact_bounds = false;
  Tiling tiling{};
  isa::Enter enter = nullptr;
  std::vector<Slot> slots{};
};

// Fills in a call's tensors and attributes, for an operator whose parameters follow the definition.
// An array that stands for an input becomes a constant of the plan.
void TakeArguments(KernelCall& call, const Arguments& arguments, Plan& plan);

// Returns the call as inference and tiling functions see it. The outputs may be left out.
TilingRequest RequestFor(const KernelCall& call);

// Adds no step if every output is empty.
void AddKernelStep(const KernelCall& call, Plan& plan);

}  // namespace foothill
