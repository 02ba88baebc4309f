#include "base/tensor_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/dtype.h"

namespace foothill {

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
  if (dtype == ACL_INT4) return {lowest >> 1, (highest >> 1) + 1};
  return {lowest * element_bytes, (highest + 1) * element_bytes};
}

TensorView TensorView::SpannedBytes() const {
  const ByteRange reach = Count() == 0 ? ByteRange() : Reach();
  return {storage, reach.begin, ACL_UINT8, 1, 1, {reach.end - reach.begin}, {1}};
}

TensorView TensorView::ContiguousAt(uint8_t* address) const {
  TensorView view = *this;
  view.storage = address;
  view.offset = 0;
  int64_t stride = 1;
  for (size_t i = rank; i-- > 0; stride *= dims[i]) view.strides[i] = stride;
  return view;
}

TensorView TensorView::DenseAs(aclDataType other_dtype) const {
  TensorView view{nullptr, 0, other_dtype, SizeOf(other_dtype), rank, dims};
  std::array<size_t, kMaxRank> order{};  // from the outermost
  std::iota(order.begin(), order.end(), 0);
  bool repeats = false;
  for (size_t i = 0; i < rank; ++i) repeats = repeats || (dims[i] > 1 && strides[i] == 0);
  if (!repeats && !IsContiguous()) {
    std::stable_sort(
        order.begin(), order.begin() + static_cast<ptrdiff_t>(rank),
        [&](size_t a, size_t b) { return std::abs(strides[a]) > std::abs(strides[b]); });
  }
  uint64_t stride = 1;  // unsigned, as in Count
  for (size_t i = rank; i-- > 0;
       stride *= static_cast<uint64_t>(std::max<int64_t>(dims[order[i]], 1)))
    view.strides[order[i]] = static_cast<int64_t>(stride);
  return view;
}

TensorView TensorView::BroadcastTo(std::span<const int64_t> wider) const {
  TensorView view{storage, offset, dtype, element_bytes, wider.size()};
  std::ranges::copy(wider, view.dims.begin());
  for (size_t i = 0; i < rank; ++i) {
    const size_t place = wider.size() - rank + i;
    if (dims[i] == wider[place]) view.strides[place] = strides[i];
  }
  return view;
}

std::optional<TensorView> Broadcast(const TensorView& a, const TensorView& b) {
  const size_t rank = std::max(a.rank, b.rank);
  std::array<int64_t, kMaxRank> dims{};
  for (size_t from_end = 1; from_end <= rank; ++from_end) {
    const int64_t in_a = from_end <= a.rank ? a.dims[a.rank - from_end] : 1;
    const int64_t in_b = from_end <= b.rank ? b.dims[b.rank - from_end] : 1;
    if (in_a != in_b && in_a != 1 && in_b != 1) return std::nullopt;
    dims[rank - from_end] = in_a == 1 ? in_b : in_a;
  }
  return (a.Count() >= b.Count() ? a : b).BroadcastTo({dims.data(), rank});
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
