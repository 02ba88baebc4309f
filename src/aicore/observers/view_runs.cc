#include "aicore/observers/view_runs.h"

#include <algorithm>
#include <cstdlib>

#include "base/bytes.h"

namespace foothill::checks {

ViewRuns::ViewRuns(const TensorView& view) : run_bytes_(view.element_bytes) {
  if (view.storage == nullptr || view.Count() == 0) return;
  const auto storage = static_cast<int64_t>(AddressOf(view.storage));
  hull_ = {storage + view.Reach().begin, storage + view.Reach().end};
  count_ = 1;
  std::array<Step, kMaxRank> dimensions{};
  for (size_t i = 0; i < view.rank; ++i) {
    if (view.dims[i] > 1)
      dimensions[i] = {std::abs(view.strides[i]) * view.element_bytes, view.dims[i]};
  }
  std::ranges::sort(dimensions, {}, &Step::bytes);
  for (const Step& step : dimensions) {
    if (step.bytes <= run_bytes_) {
      run_bytes_ += step.bytes * (step.count - 1);
    } else {
      steps_[step_count_++] = step;
      count_ *= step.count;
    }
  }
}

ByteRange ViewRuns::operator[](int64_t index) const {
  int64_t begin = hull_.begin;
  for (const Step& step : std::span(steps_.data(), step_count_)) {
    begin += index % step.count * step.bytes;
    index /= step.count;
  }
  return {begin, begin + run_bytes_};
}

}  // namespace foothill::checks
