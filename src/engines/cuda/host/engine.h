// The cuda engine: each primitive's CUDA kernels, on a GPU's stream.
#pragma once

#include "engines/cuda/host/driver.h"
#include "plan/engine.h"

namespace foothill {

// An operand in ordinary host memory is copied to the GPU and back, and the call then waits for the
// stream. An operator that has no CUDA kernels runs on the host, through copies, and waits too.
class CudaEngine final : public Engine {
 public:
  bool HasKernelsFor(const Operator& op) const override { return op.runs_on_gpu; }
  uint64_t ScratchBytes(const Primitive& primitive,
                        std::span<const TensorView> operands) const override;
  const Engine& ForHostMemory() const override { return EngineOf(EngineKind::kNative); }
  void SetWork(Task& task, Launch launch) const override;
  void RunNow(const Arguments& arguments, const Plan& plan) const override;
};

// Only queues the work on the caller's stream. It does wait for a step that can fail there, and for
// an operand on the host, which the caller is free to read or release without regard to the stream.
void QueueOnStream(const Arguments& arguments, const Plan& plan, gpu::StreamId stream);

}  // namespace foothill
