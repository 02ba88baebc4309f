// The loop for kernels that work on whole lines, such as the rows of a softmax. The operands share
// their leading dimensions, and each one's other dimensions make its line.
#pragma once

#include <initializer_list>

#include "base/function_ref.h"
#include "simd/outer_loops.h"

namespace foothill {

struct LineOperand {
  const TensorView& view;  // An empty one is left out, and its lines are null.
  aclDataType dtype;       // The kernel sees this dtype.
  bool is_written = false;
};

// Each line is dense, aligned to its elements, and of the dtype that was asked for.
struct Lines {
  template <class T>
  T* Of(size_t operand, int64_t line) const {
    return reinterpret_cast<T*>(first[operand] + line * step[operand]);
  }

  int64_t count = 0;
  OuterLoops::Addresses first{};
  std::array<int64_t, kMostLoopOperands> step{};
};

// Covers each line once, in any order and on any threads. An operand that is not as the kernel
// needs it passes through a buffer. `cost` is an element's work, in units of a plain copy's.
void ForEachLine(std::initializer_list<LineOperand> operands, size_t outer_rank, int64_t cost,
                 FunctionRef<void(const Lines&)> kernel);

// Returns the number of elements in a line.
int64_t LineLength(const TensorView& view, size_t outer_rank);

}  // namespace foothill
