#include "engines/cuda/host/map.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/overlap.h"
#include "simd/loop_nest.h"

namespace foothill::gpu {
namespace {

static_assert(kMostOperands == kMaxOperands && kMostLoops == kMaxRank);

bool FitsPackets(const LoopNest& nest, int64_t elements) {
  for (size_t i = 0; i < nest.operands; ++i) {
    if (nest.loops[0].step[i] == 0) continue;
    uint64_t offsets = AddressOf(nest.base[i]);
    for (size_t level = 1; level < nest.depth; ++level)
      offsets |= static_cast<uint64_t>(nest.loops[level].step[i]);
    if (nest.loops[0].step[i] != nest.element_bytes[i] ||
        offsets % static_cast<uint64_t>(elements * nest.element_bytes[i]) != 0)
      return false;
  }
  return nest.loops[0].length >= elements;
}

void LaunchMap(Queue& queue, const char* kernel, const Constants& constants,
               std::span<const TensorView> inputs, const TensorView& out) {
  // Far below CUDA's limit on a grid, so that tensors of a size that a test can afford pass it.
  constexpr uint64_t kMostItems = uint64_t{1} << 25;
  if (out.Count() == 0) return;
  MapJob job{LayOut(inputs, out), inputs[0].dtype, out.dtype, constants};
  for (uint64_t& first = job.layout.first_item; first < job.layout.items; first += kMostItems) {
    const uint64_t items = std::min(job.layout.items - first, kMostItems);
    queue.Launch(kernel, static_cast<uint32_t>(DivideUp<uint64_t>(items, kMapThreads)), job);
  }
}

TensorView ScratchLike(Queue& queue, const TensorView& view, aclDataType dtype) {
  TensorView dense = view.DenseAs(dtype);
  dense.storage = queue.Scratch(static_cast<size_t>(dense.Bytes()));
  return dense;
}

}  // namespace

MapLayout LayOut(std::span<const TensorView> inputs, const TensorView& out) {
  const LoopNest nest(inputs, out);
  MapLayout layout;
  for (size_t i = 0; i < nest.operands; ++i) {
    layout.base[i] = nest.base[i];
    layout.element_bytes[i] = static_cast<int>(nest.element_bytes[i]);
  }
  const int64_t in_packet = kPacketBytes / std::ranges::max(nest.element_bytes);
  if (FitsPackets(nest, in_packet)) layout.item_elements = static_cast<int>(in_packet);
  layout.depth = nest.depth == 2 && nest.loops[1].length == 1 ? 1 : static_cast<int>(nest.depth);
  layout.row_items =
      static_cast<uint64_t>(DivideUp<int64_t>(nest.loops[0].length, layout.item_elements));
  layout.items = layout.row_items * static_cast<uint64_t>(out.Count() / nest.loops[0].length);
  for (size_t level = 0; level < nest.depth; ++level) {
    layout.loops[level].length = static_cast<uint64_t>(nest.loops[level].length);
    std::ranges::copy(nest.loops[level].step, layout.loops[level].step);
  }
  bool is_dense = layout.item_elements > 1;
  for (size_t i = 0; i < nest.operands; ++i)
    is_dense = is_dense && nest.loops[0].step[i] * layout.item_elements == kPacketBytes;
  if (is_dense) layout.dense_items = layout.loops[0].length / static_cast<uint64_t>(in_packet);
  return layout;
}

void Convert(Queue& queue, const TensorView& from, const TensorView& to) {
  LaunchMap(queue, kCastKernel, {}, {&from, 1}, to);
}

TensorView ConvertedCopy(Queue& queue, const TensorView& view, aclDataType dtype) {
  TensorView distinct = view;
  for (size_t i = 0; i < view.rank; ++i) {
    if (view.strides[i] == 0) distinct.dims[i] = std::min<int64_t>(view.dims[i], 1);
  }
  const TensorView copy = ScratchLike(queue, distinct, dtype);
  Convert(queue, distinct, copy);
  return copy.BroadcastTo(view.shape());
}

void Map(Queue& queue, const char* kernel, const Constants& constants, aclDataType dtype,
         std::span<const TensorView> inputs, const TensorView& out) {
  if (out.Count() == 0) return;
  const bool writes_out = kernel == nullptr || out.dtype == dtype;
  std::array<TensorView, kMaxInputs> sources;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const TensorView& input = inputs[i];
    const aclDataType wanted = kernel == nullptr ? input.dtype : dtype;
    const bool is_in_the_way = writes_out && !SameElements(input, out) && Overlap(input, out);
    sources[i] =
        input.dtype != wanted || is_in_the_way ? ConvertedCopy(queue, input, wanted) : input;
  }
  const TensorView result = writes_out ? out : ScratchLike(queue, out, dtype);
  LaunchMap(queue, kernel == nullptr ? kCastKernel : kernel, constants,
            {sources.data(), inputs.size()}, result);
  if (!writes_out) Convert(queue, result, out);
}

}  // namespace foothill::gpu
