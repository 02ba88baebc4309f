#pragma once

#include <cstddef>

#include "base/tensor_view.h"

namespace foothill::checks {

// A view's bytes, as runs of consecutive addresses. The runs have one length, and no fixed order.
class ViewRuns {
 public:
  explicit ViewRuns(const TensorView& view);

  int64_t size() const { return count_; }
  ByteRange operator[](int64_t index) const;

  // The addresses from the lowest byte to one past the highest. The view must not be empty.
  ByteRange Hull() const { return hull_; }

 private:
  struct Step {
    int64_t bytes;
    int64_t count;
  };

  ByteRange hull_;
  int64_t run_bytes_;
  int64_t count_ = 0;
  std::array<Step, kMaxRank> steps_{};  // the dimensions that leave gaps between runs
  size_t step_count_ = 0;
};

}  // namespace foothill::checks
