// The cuda engine: an operator's CUDA kernels, on a GPU's stream.
#pragma once

#include "engines/cuda/host/queue.h"
#include "ops/operator.h"

namespace foothill {

// For an operator that is not elementwise.
struct CudaKernel {
  uint64_t (*workspace_bytes)(const Arguments& arguments);
  void (*queue)(const Arguments& arguments, uint8_t* workspace, gpu::Queue& queue);
};

inline bool HasCudaKernel(const Operator& op) { return op.split != nullptr || op.cuda != nullptr; }

// Throws for an operator that the engine lacks.
uint64_t CudaWorkspaceBytes(const Operator& op, const Arguments& arguments);

// An operand in ordinary host memory is copied to the GPU and back, and the call then waits for the
// stream. Scratch memory stands in for a workspace that is there, or is null.
void RunOnGpu(const Operator& op, const Arguments& arguments, uint8_t* workspace,
              gpu::Queue& queue);

}  // namespace foothill
