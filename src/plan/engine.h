// What runs plans. engines/ has the implementations, and nothing else asks which one is in use.
#pragma once

#include "base/settings.h"
#include "plan/executor.h"
#include "runtime/memory.h"
#include "runtime/task.h"

namespace foothill {

// A call, with all that it needs to stay valid while it waits on a stream.
struct Launch {
  std::shared_ptr<const Executor> executor;
  uint8_t* workspace = nullptr;
  SmallVector<MemoryPin, 4> pins{};
};

class Engine {
 public:
  // Whether the engine has kernels of its own for the operator.
  virtual bool HasKernelsFor(const Operator& op) const = 0;

  // Appends the steps of a call whose arguments are valid.
  virtual void Build(const Arguments& arguments, Plan& plan) const {
    arguments.op->build(arguments, plan);
  }

  // Returns the workspace that this engine's kernel needs for a step. Throws if it has no kernel.
  virtual uint64_t ScratchBytes(const Primitive& /*primitive*/,
                                std::span<const TensorView> /*operands*/) const {
    return 0;
  }

  // Returns the engine for a direct call on ordinary host memory.
  virtual const Engine& ForHostMemory() const { return *this; }

  virtual void SetWork(Task& task, Launch launch) const = 0;

  // Runs a plan on the caller's own memory, and returns when it is done. It needs no workspace.
  virtual void RunNow(const Arguments& arguments, const Plan& plan) const = 0;

 protected:
  ~Engine() = default;
};

const Engine& EngineOf(EngineKind kind);

// Returns the engine that FOOTHILL_ENGINE names.
inline const Engine& CurrentEngine() { return EngineOf(CurrentSettings().engine); }

}  // namespace foothill
