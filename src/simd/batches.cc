#include "simd/batches.h"

#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "simd/prefetch.h"

namespace foothill {
namespace {

void RunPartOfBatch(const Run& run, size_t at, size_t bytes, const BatchKernel& batches) {
  if (bytes == 0) return;
  alignas(kCacheLine) uint8_t padded[kMaxInputs][kMostBatchBytes];
  for (size_t i = 0; i < std::min(batches.inputs, kMaxInputs); ++i) {
    std::memset(padded[i], 0, batches.batch_bytes);
    std::memcpy(padded[i], run.in[i] + at, bytes);
  }
  batches.kernel.function({{padded[0], padded[1], padded[2]}, padded[0], batches.batch_bytes},
                          batches.kernel.context);
  std::memcpy(run.out + at, padded[0], bytes);
}

}  // namespace

void RunInBatches(const Run& run, size_t element_bytes, const BatchKernel& batches) {
  constexpr size_t kLeastWorthAligning = 8192;
  const size_t batch = batches.batch_bytes;
  const size_t bytes = run.count * element_bytes;
  if (run.rows != nullptr)
    return batches.kernel.function({run.in, run.out, bytes, run.stores, run.rows},
                                   batches.kernel.context);
  const size_t to_line = -AddressOf(run.out) & (std::min(batch, kCacheLine) - 1);
  const bool aligns =
      to_line == 0 || (bytes >= kLeastWorthAligning && (to_line & (element_bytes - 1)) == 0);
  const size_t head = aligns ? to_line : 0;
  Run body{.out = run.out + head,
           .count = (bytes - head) & ~(batch - 1),
           .stores = aligns ? run.stores : Stores::kCached};
  for (size_t i = 0; i < batches.inputs; ++i) body.in[i] = run.in[i] + head;
  RunPartOfBatch(run, 0, head, batches);
  if (body.count != 0) batches.kernel.function(body, batches.kernel.context);
  RunPartOfBatch(run, head + body.count, bytes - head - body.count, batches);
}

}  // namespace foothill
