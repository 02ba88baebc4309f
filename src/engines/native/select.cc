// Packs the elements that a mask selects, or their coordinates.
#include <cstring>

#include "base/bytes.h"
#include "engines/native/primitives.h"
#include "runtime/descriptors.h"

namespace foothill::native {

void Run(const SelectStep& step, const BoundStep& bound) {
  const TensorView& mask = bound.views[SelectStep::kMask];
  const TensorView& values = bound.views[SelectStep::kValues];
  const TensorView& out = bound.views[SelectStep::kOut];
  const auto element = [](const TensorView& view, int64_t row, int64_t column = 0) {
    return view.data() + (row * view.strides[0] + column * view.strides[1]) * view.element_bytes;
  };
  int64_t total = 0;
  for (int64_t i = 0; step.is_by_dimension && i < mask.dims[0]; ++i)
    total += *element(mask, i) != 0 ? 1 : 0;
  int64_t selected = 0;
  for (int64_t i = 0; i < mask.dims[0]; ++i) {
    if (*element(mask, i) == 0) continue;
    if (values.Count() != 0)
      std::memcpy(element(out, selected), element(values, i), out.element_bytes);
    for (int64_t dim = std::ssize(step.shape), rest = i; dim-- > 0; rest /= step.shape[dim])
      StoreAs(rest % step.shape[dim], step.is_by_dimension ? element(out, dim * total + selected)
                                                           : element(out, selected, dim));
    ++selected;
  }
  if (step.resized != nullptr) SetLength(step.resized, step.is_by_dimension ? 1 : 0, selected);
}

}  // namespace foothill::native
