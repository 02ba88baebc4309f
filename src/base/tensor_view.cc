#include "base/tensor_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace foothill {

int64_t TensorView::Count() const {
  uint64_t count = 1;  // unsigned, as huge dimensions may come before a zero
  for (const int64_t dim : shape()) count *= static_cast<uint64_t>(dim);
  return static_cast<int64_t>(count);
}

bool TensorView::IsContiguous() const {
  if (Count() == 0) return true;
  int64_t expected = 1;
  for (size_t i = rank; i-- > 0;) {
    if (dims[i] != 1 && strides[i] != expected) return false;
    expected *= dims[i];
  }
  return true;
}

ByteRange TensorView::Reach() const {
  int64_t lowest = offset;
  int64_t highest = offset;
  for (size_t i = 0; i < rank; ++i) {
    (strides[i] < 0 ? lowest : highest) += (dims[i] - 1) * strides[i];
  }
  return {lowest * element_bytes, (highest + 1) * element_bytes};
}

TensorView TensorView::ContiguousAt(uint8_t* address) const {
  TensorView view = *this;
  view.storage = address;
  view.offset = 0;
  int64_t stride = 1;
  for (size_t i = rank; i-- > 0; stride *= dims[i]) view.strides[i] = stride;
  return view;
}

bool FitsSizeLimit(const TensorView& view) {
  if (std::ranges::count(view.shape(), 0) != 0) return true;
  // In doubles, which cannot overflow here; the limit is far enough from 2^63 for their rounding.
  double count = 1;
  double reach = std::abs(static_cast<double>(view.offset)) + 1;
  for (size_t i = 0; i < view.rank; ++i) {
    const auto dim = static_cast<double>(view.dims[i]);
    count *= dim;
    reach += (dim - 1) * std::abs(static_cast<double>(view.strides[i]));
  }
  return std::max(count, reach) * static_cast<double>(std::max<int64_t>(view.element_bytes, 1)) <=
         static_cast<double>(kMaxViewSize);
}

std::string ShapeText(std::span<const int64_t> shape) {
  return fmt::format("({})", fmt::join(shape, ", "));
}

}  // namespace foothill
