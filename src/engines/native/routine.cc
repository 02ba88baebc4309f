// Shares the parts of a family's own loop among threads.
#include <algorithm>
#include <cstring>

#include "engines/native/primitives.h"
#include "simd/team.h"

namespace foothill::native {

void Run(const RoutineStep& step, const BoundStep& bound) {
  constexpr int64_t kElementsWorthSharing = 1 << 13;
  int64_t largest_part = 1;
  for (const TensorView& view : bound.views)
    largest_part = std::max(largest_part, view.Count() / step.parts);
  ShareOut(step.parts, 1 + kElementsWorthSharing / largest_part, [&](int64_t begin, int64_t end) {
    for (int64_t part = begin; part < end; ++part) {
      for (size_t i = 0; i < bound.views.size(); ++i) {
        const int64_t bytes = bound.views[i].Bytes() / step.parts;
        if (bound.uses[i].access == Access::kWrite && bytes != 0)
          std::memset(bound.views[i].data() + part * bytes, 0, static_cast<size_t>(bytes));
      }
      step.run(bound.views, part);
    }
  });
}

}  // namespace foothill::native
