#include "simd/outer_loops.h"

#include <algorithm>
#include <cstdlib>

namespace foothill {

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only depth_ loops are ever read
OuterLoops::OuterLoops(std::span<const TensorView* const> views, size_t rank)
    : operands_(views.size()) {
  for (size_t i = 0; i < operands_; ++i)
    base_[i] = views[i] != nullptr ? views[i]->data() : nullptr;
  for (size_t dim = rank; dim-- > 0;) {
    Loop loop{views[0]->dims[dim], {}};
    if (loop.length == 1) continue;
    for (size_t i = 0; i < operands_; ++i) {
      if (views[i] != nullptr) loop.step[i] = views[i]->strides[dim] * views[i]->element_bytes;
    }
    size_t at = depth_++;
    for (; at > 0 && std::abs(loops_[at - 1].step[0]) > std::abs(loop.step[0]); --at)
      loops_[at] = loops_[at - 1];
    loops_[at] = loop;
  }
  if (depth_ == 0) loops_[depth_++] = {1, {}};
  for (size_t outer = depth_; outer-- > 1;) {
    Loop& inner = loops_[outer - 1];
    bool continues = true;
    for (size_t i = 0; i < operands_; ++i)
      continues = continues && loops_[outer].step[i] == inner.step[i] * inner.length;
    if (continues) inner.length *= Remove(outer).length;
  }
}

int64_t OuterLoops::Count() const {
  int64_t count = 1;
  for (const Loop& loop : loops()) count *= loop.length;
  return count;
}

OuterLoops::Loop OuterLoops::Remove(size_t loop) {
  const Loop removed = loops_[loop];
  for (--depth_; loop < depth_; ++loop) loops_[loop] = loops_[loop + 1];
  if (depth_ == 0) loops_[depth_++] = {1, {}};
  return removed;
}

OuterLoops::Addresses OuterLoops::At(int64_t position) const {
  Addresses addresses = base_;
  for (size_t loop = 0; position != 0; ++loop) {
    const bool is_last = loop + 1 == depth_;
    const int64_t index = is_last ? position : position % loops_[loop].length;
    position = is_last ? 0 : position / loops_[loop].length;
    for (size_t i = 0; i < operands_; ++i) addresses[i] += index * loops_[loop].step[i];
  }
  return addresses;
}

}  // namespace foothill
