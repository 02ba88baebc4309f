#include "plan/views.h"

#include <algorithm>

#include "base/error.h"

namespace foothill {
namespace {

void RequireRoomForDimension(size_t rank) {
  if (rank == kMaxRank)
    FailInvalid("the work needs a tensor of more than the limit of {} dimensions", kMaxRank);
}

// Nothing bounds a stride that is never taken, so it must not be multiplied.
int64_t StrideOf(const TensorView& view, size_t dim) {
  return view.dims[dim] == 1 || view.Count() == 0 ? 0 : view.strides[dim];
}

}  // namespace

Shape& Shape::Append(int64_t length) {
  RequireRoomForDimension(rank_);
  dims_[rank_++] = length;
  return *this;
}

Shape& Shape::Append(std::span<const int64_t> dims) {
  for (const int64_t length : dims) Append(length);
  return *this;
}

Tensor Transposed(Tensor tensor, size_t a, size_t b) {
  std::swap(tensor.dims[a], tensor.dims[b]);
  std::swap(tensor.strides[a], tensor.strides[b]);
  return tensor;
}

Tensor Moved(Tensor tensor, size_t from, size_t to) {
  while (from != to) {
    const size_t next = from < to ? from + 1 : from - 1;
    std::swap(tensor.dims[from], tensor.dims[next]);
    std::swap(tensor.strides[from], tensor.strides[next]);
    from = next;
  }
  return tensor;
}

Tensor Flipped(Tensor tensor, size_t dim) {
  return Narrowed(tensor, dim, tensor.dims[dim] - 1, tensor.dims[dim], -1);
}

Tensor Narrowed(Tensor tensor, size_t dim, int64_t start, int64_t length, int64_t step) {
  const int64_t stride = StrideOf(tensor, dim);
  if (length > 0) tensor.offset += start * stride;
  tensor.dims[dim] = length;
  tensor.strides[dim] = length > 1 ? stride * step : stride;
  return tensor;
}

Tensor Selected(Tensor tensor, size_t dim, int64_t index) {
  tensor.offset += index * StrideOf(tensor, dim);
  tensor = Moved(tensor, dim, tensor.rank - 1);
  --tensor.rank;
  return tensor;
}

Tensor Inserted(Tensor tensor, size_t dim, int64_t length) {
  RequireRoomForDimension(tensor.rank);
  tensor.dims[tensor.rank] = length;
  tensor.strides[tensor.rank++] = 0;
  return Moved(tensor, tensor.rank - 1, dim);
}

Tensor Split(Tensor tensor, size_t dim, int64_t outer, int64_t inner) {
  const int64_t stride = StrideOf(tensor, dim);
  tensor = Inserted(tensor, dim, outer);
  tensor.strides[dim] = stride * inner;
  tensor.dims[dim + 1] = inner;
  return tensor;
}

Tensor Windows(Tensor tensor, size_t dim, int64_t count, int64_t stride, int64_t size,
               int64_t dilation) {
  const int64_t own = StrideOf(tensor, dim);
  tensor = Inserted(Narrowed(tensor, dim, 0, count, stride), tensor.rank, size);
  tensor.strides[tensor.rank - 1] = size > 1 ? own * dilation : 0;
  return tensor;
}

Tensor Expanded(const Tensor& tensor, std::span<const int64_t> shape) {
  return {tensor.BroadcastTo(shape), tensor.buffer};
}

Tensor Diagonal(Tensor tensor) {
  tensor.dims[0] = std::ranges::min(tensor.shape());
  for (size_t dim = 1; dim < tensor.rank && tensor.dims[0] > 1; ++dim)
    tensor.strides[0] += tensor.strides[dim];
  tensor.rank = 1;
  return tensor;
}

Tensor AsIntegers(Tensor tensor) {
  const int64_t bytes = tensor.element_bytes;
  tensor.dtype = bytes == 1   ? ACL_UINT8
                 : bytes == 2 ? ACL_INT16
                 : bytes == 4 ? ACL_INT32
                              : ACL_INT64;
  return tensor;
}

// From the end, each new dimension takes its length out of a run of old ones that continue each
// other.
std::optional<Tensor> TryToReshape(const Tensor& tensor, std::span<const int64_t> shape) {
  Tensor result = tensor;
  result.rank = shape.size();
  std::ranges::copy(shape, result.dims.begin());
  result.strides = {};
  if (tensor.Count() == 0) return result;
  size_t old = tensor.rank;
  int64_t left = 1;  // of the run, in steps of `stride`
  int64_t stride = 0;
  for (size_t dim = shape.size(); dim-- > 0;) {
    if (shape[dim] == 1) continue;
    while (left % shape[dim] != 0) {
      if (tensor.dims[--old] == 1) continue;
      if (left == 1) stride = tensor.strides[old];
      if (tensor.strides[old] != stride * left) return std::nullopt;
      left *= tensor.dims[old];
    }
    result.strides[dim] = stride;
    stride *= shape[dim];
    left /= shape[dim];
  }
  return result;
}

Tensor Reshaped(Plan& plan, const Tensor& input, std::span<const int64_t> shape) {
  if (const std::optional<Tensor> view = TryToReshape(input, shape)) return *view;
  return Reshaped(plan, Copied(plan, input, input.dtype), shape);
}

void WriteReshaped(Plan& plan, const Tensor& out, std::span<const int64_t> shape,
                   FunctionRef<void(const Tensor&)> write) {
  if (const std::optional<Tensor> view = TryToReshape(out, shape)) return write(*view);
  const Tensor result = plan.PrivateTemporary(out.dtype, shape);
  write(result);
  plan.Copy(Reshaped(plan, result, out.shape()), out);
}

Tensor Copied(Plan& plan, const Tensor& input, aclDataType dtype) {
  const Tensor copy = plan.PrivateTemporary(dtype, input.shape());
  plan.Copy(input, copy);
  return copy;
}

}  // namespace foothill
