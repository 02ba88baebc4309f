#include "simd/loop_nest.h"

#include <algorithm>
#include <cstdlib>

namespace foothill {

LoopNest::LoopNest(std::span<const TensorView> inputs, const TensorView& out)
    : operands(1 + inputs.size()) {
  const auto view = [&](size_t operand) -> const TensorView& {
    return operand == 0 ? out : inputs[operand - 1];
  };
  for (size_t operand = 0; operand < operands; ++operand) {
    base[operand] = view(operand).data();
    element_bytes[operand] = view(operand).element_bytes;
  }
  for (size_t dim = 0; dim < out.rank; ++dim) {
    if (out.dims[dim] == 1) continue;
    Loop loop{out.dims[dim]};
    for (size_t operand = 0; operand < operands; ++operand) {
      loop.step[operand] = view(operand).strides[dim] * element_bytes[operand];
    }
    AddLoop(loop);
  }
  MergeLoops();
  BringTransposedLoopForward();
  if (depth == 0) loops[0] = {1, element_bytes};
  if (depth < 2) loops[1] = {};
  depth = std::max<size_t>(depth, 2);
}

// Keeps the loops in the order of the output's memory, and each running upwards in it.
void LoopNest::AddLoop(Loop loop) {
  if (loop.step[0] < 0) {
    for (size_t operand = 0; operand < operands; ++operand) {
      base[operand] += (loop.length - 1) * loop.step[operand];
      loop.step[operand] = -loop.step[operand];
    }
  }
  size_t at = depth++;
  for (; at > 0 && loops[at - 1].step[0] > loop.step[0]; --at) loops[at] = loops[at - 1];
  loops[at] = loop;
}

void LoopNest::MergeLoops() {
  size_t kept = std::min<size_t>(depth, 1);
  for (size_t i = 1; i < depth; ++i) {
    Loop& inner = loops[kept - 1];
    bool continues = true;
    for (size_t operand = 0; operand < operands; ++operand) {
      continues = continues && loops[i].step[operand] == inner.step[operand] * inner.length;
    }
    if (continues) {
      inner.length *= loops[i].length;
    } else {
      loops[kept++] = loops[i];
    }
  }
  depth = kept;
}

void LoopNest::BringTransposedLoopForward() {
  for (size_t operand = 1; operand < operands && !transposed; ++operand) {
    size_t densest = 0;
    for (size_t i = 1; i < depth; ++i) {
      const int64_t step = std::abs(loops[i].step[operand]);
      if (step != 0 && step < std::abs(loops[densest].step[operand])) densest = i;
    }
    transposed = densest != 0;
    for (; densest > 1; --densest) std::swap(loops[densest], loops[densest - 1]);
  }
}

}  // namespace foothill
