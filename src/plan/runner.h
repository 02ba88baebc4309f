// Takes a plan through its steps. This is the one place that gives a kernel a contiguous stand-in
// for an operand, and copies the stand-in back.
#pragma once

#include "plan/plan.h"

namespace foothill {

// A step whose operands all have their addresses.
struct BoundStep {
  const Primitive& primitive;
  std::span<const TensorView> views;
  std::span<const Plan::Use> uses;
  std::span<uint8_t> scratch{};

  std::span<uint8_t> BytesOf(size_t operand) const {
    return {views[operand].data(), static_cast<size_t>(views[operand].Bytes())};
  }
};

// An engine's part in one run of a plan.
class StepRunner {
 public:
  virtual void Run(const BoundStep& step) = 0;

  // Whether the kernel can use that operand at the address that it has. If not, it gets a stand-in.
  virtual bool CanUse(const BoundStep& step, size_t operand) = 0;

  // Returns memory that kernels can use until the run ends.
  virtual uint8_t* Allocate(size_t bytes) = 0;

  // Copies between an operand and its stand-in, in either direction.
  virtual void Copy(const TensorView& from, const TensorView& to) = 0;

 protected:
  ~StepRunner() = default;
};

void RunPlan(const Plan& plan, uint8_t* workspace, StepRunner& runner);

}  // namespace foothill
