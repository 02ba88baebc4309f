#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/tensor_view.h"
#include "simd/strided.h"

namespace foothill {

inline constexpr size_t kMaxOperands = 1 + kMaxInputs;

// Views of one shape, reduced to the fewest and most cache-friendly nested loops. Operand 0 is the
// output, and loop 0 the innermost. There are always at least two loops.
struct LoopNest {
  struct Loop {
    int64_t length = 1;
    std::array<int64_t, kMaxOperands> step{};  // in bytes
  };

  LoopNest(std::span<const TensorView> inputs, const TensorView& out);

  size_t operands = 0;
  std::array<uint8_t*, kMaxOperands> base{};
  std::array<int64_t, kMaxOperands> element_bytes{};
  size_t depth = 0;
  std::array<Loop, kMaxRank> loops{};
  bool transposed = false;  // some input is densest along loop 1, not loop 0

 private:
  void AddLoop(Loop loop);
  void MergeLoops();
  void BringTransposedLoopForward();
};

}  // namespace foothill
