// Running sums. Those of floats are kept in a double, as PyTorch keeps them.
#include "engines/native/primitives.h"
#include "simd/lines.h"

namespace foothill::native {
namespace {

template <class T, class Sum>
void SumAlong(const Lines& lines, int64_t length) {
  for (int64_t line = 0; line < lines.count; ++line) {
    const T* in = lines.Of<T>(0, line);
    T* out = lines.Of<T>(1, line);
    Sum sum = 0;
    for (int64_t i = 0; i < length; ++i) out[i] = static_cast<T>(sum += in[i]);
  }
}

}  // namespace

void Run(const ScanStep& step, const BoundStep& bound) {
  const TensorView& in = bound.views[0];
  const auto sum = step.dtype == ACL_FLOAT    ? SumAlong<float, double>
                   : step.dtype == ACL_DOUBLE ? SumAlong<double, double>
                                              : SumAlong<uint64_t, uint64_t>;
  ForEachLine({{in, step.dtype}, {bound.views[1], step.dtype, true}}, in.rank - 1, 4,
              [&](const Lines& lines) { sum(lines, in.dims[in.rank - 1]); });
}

}  // namespace foothill::native
