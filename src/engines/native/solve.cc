// Forward substitution, in doubles.
#include <algorithm>

#include "engines/native/primitives.h"
#include "simd/lines.h"

namespace foothill::native {

void Run(const SolveStep& step, const BoundStep& bound) {
  const TensorView& out = bound.views[SolveStep::kX];
  const int64_t size = out.dims[out.rank - 2];
  const int64_t width = out.dims[out.rank - 1];
  const auto solve = [&](const Lines& lines) {
    for (int64_t line = 0; line < lines.count; ++line) {
      const double* a = lines.Of<double>(SolveStep::kA, line);
      auto* x = lines.Of<double>(SolveStep::kX, line);
      std::copy_n(lines.Of<double>(SolveStep::kB, line), size * width, x);
      for (int64_t i = 0; i < size; ++i, a += size) {
        double* row = x + i * width;
        for (int64_t j = 0; j < i; ++j) {
          const double factor = a[j];
          for (int64_t k = 0; k < width; ++k) row[k] -= factor * x[j * width + k];
        }
        const double diagonal = step.has_unit_diagonal ? 1 : a[i];
        for (int64_t k = 0; k < width; ++k) row[k] /= diagonal;
      }
    }
  };
  ForEachLine({{bound.views[SolveStep::kB], ACL_DOUBLE},
               {bound.views[SolveStep::kA], ACL_DOUBLE},
               {out, ACL_DOUBLE, true}},
              out.rank - 2, std::max<int64_t>(width, 1), solve);
}

}  // namespace foothill::native
