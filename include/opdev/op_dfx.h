// The macros that open the phases of a hand-written aclnn function.
#pragma once

#include <utility>

#include "opdev/op_arg_def.h"
#include "opdev/op_def.h"

namespace foothill::isa::op_api {

class InPhase {
 public:
  InPhase(const char* name, Values inputs, Values outputs)
      : phase_{name, std::move(inputs), std::move(outputs)}, status_(Enter(phase_)) {}
  ~InPhase() { Leave(phase_); }
  InPhase(const InPhase&) = delete;
  InPhase& operator=(const InPhase&) = delete;

  aclnnStatus status() const { return status_; }

 private:
  Phase phase_;
  aclnnStatus status_;
};

template <class... Given>
void Ignore(const Given&... /*given*/) {}

}  // namespace foothill::isa::op_api

#define DFX_IN(...) OP_INPUT(__VA_ARGS__)
#define DFX_OUT(...) OP_OUTPUT(__VA_ARGS__)

// It refuses a dead handle, and numbers the tensors for aclSetTensorAddr in this order.
#define L2_DFX_PHASE_1(name, inputs, outputs)                                    \
  const ::foothill::isa::op_api::InPhase foothill_phase(#name, inputs, outputs); \
  if (foothill_phase.status() != ACLNN_SUCCESS) return foothill_phase.status()

// These two only feed Ascend's profiler.
#define L2_DFX_PHASE_2(name) static_cast<void>(0)
#define L0_DFX(function, ...) ::foothill::isa::op_api::Ignore(__VA_ARGS__)
