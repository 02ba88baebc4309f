// Whether strided views share memory. The answers are exact, also for interleaved views, unless
// the strides are so tangled that a bounded search gives up; then they err towards "yes".
#pragma once

#include "base/tensor_view.h"

namespace foothill {

// Whether two of the view's own elements lie at one address.
bool OverlapsItself(const TensorView& view);

// Whether any byte belongs to both. A view with no address yet overlaps nothing.
bool Overlap(const TensorView& a, const TensorView& b);

// Whether two views of one shape put every element at the same address.
bool SameElements(const TensorView& a, const TensorView& b);

}  // namespace foothill
