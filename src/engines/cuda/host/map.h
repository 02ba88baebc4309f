// Plans the elementwise kernel's launches. The twin of simd/map.h.
#pragma once

#include <span>

#include "base/tensor_view.h"
#include "engines/cuda/host/map_job.h"
#include "engines/cuda/host/queue.h"

namespace foothill::gpu {

// For views of one shape that are not empty.
MapLayout LayOut(std::span<const TensorView> inputs, const TensorView& out);

// A null kernel only converts. An input that partly overlaps `out`, and an operand whose dtype is
// not the kernel's, goes through scratch memory.
void Map(Queue& queue, const char* kernel, const Constants& constants, aclDataType dtype,
         std::span<const TensorView> inputs, const TensorView& out);

// Between views of one shape that do not overlap.
void Convert(Queue& queue, const TensorView& from, const TensorView& to);

// In scratch memory. A dimension that only repeats elements still does.
TensorView ConvertedCopy(Queue& queue, const TensorView& view, aclDataType dtype);

}  // namespace foothill::gpu
