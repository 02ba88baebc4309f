// The loops over the leading dimensions that several views share.
#pragma once

#include <array>
#include <span>

#include "base/tensor_view.h"

namespace foothill {

inline constexpr size_t kMostLoopOperands = 6;

// Loop 0 is the one along which the first view is densest. Dimensions of length 1 are dropped, and
// those that continue each other in every view are merged. There is always at least one loop.
class OuterLoops {
 public:
  using Addresses = std::array<uint8_t*, kMostLoopOperands>;

  struct Loop {
    int64_t length;
    std::array<int64_t, kMostLoopOperands> step;  // in bytes
  };

  // The first view gives the lengths. Any other may be null, and its addresses are then null.
  OuterLoops(std::span<const TensorView* const> views, size_t rank);

  const Loop& innermost() const { return loops_[0]; }
  std::span<const Loop> loops() const { return {loops_.data(), depth_}; }
  int64_t Count() const;

  // Takes a loop away, for the caller to run itself.
  Loop Remove(size_t loop);

  // Loop 0 counts fastest.
  Addresses At(int64_t position) const;

 private:
  size_t operands_;
  size_t depth_ = 0;
  Addresses base_{};
  std::array<Loop, kMaxRank> loops_;
};

}  // namespace foothill
