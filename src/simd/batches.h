#pragma once

#include "simd/strided.h"

namespace foothill {

// A kernel whose runs count bytes, and must have whole batches of them.
struct BatchKernel {
  RunKernel kernel;
  size_t inputs = 0;
  size_t batch_bytes = 0;  // a power of two, up to kMostBatchBytes
};

// What is left over at either end goes through the same kernel, by way of a padded copy.
void RunInBatches(const Run& run, size_t element_bytes, const BatchKernel& batches);

}  // namespace foothill
