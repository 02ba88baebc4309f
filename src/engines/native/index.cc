// Gathers and scatters. Each index is checked as it is used.
#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/error.h"
#include "engines/native/primitives.h"
#include "simd/outer_loops.h"
#include "simd/prefetch.h"
#include "simd/team.h"

namespace foothill::native {
namespace {

using IndexKind = IndexStep::Kind;

// The order of the operands in the loops. The list comes first, so that its memory sets their order.
enum Picked : size_t { kListAt, kTableAt, kIndexAt };

// One pass of the innermost loop.
struct Picks {
  OuterLoops::Addresses first;
  OuterLoops::Loop loop;
  int64_t limit;       // of an index
  int64_t table_step;  // for each 1 of an index
  bool is_index_wide;

  uint8_t* InList(int64_t i) const { return first[kListAt] + i * loop.step[kListAt]; }

  uint8_t* InTable(int64_t i) const {
    const uint8_t* at = first[kIndexAt] + i * loop.step[kIndexAt];
    const int64_t index = is_index_wide ? LoadAs<int64_t>(at) : LoadAs<int32_t>(at);
    if (index < 0 || index >= limit) RefuseIndex(index, limit);
    return first[kTableAt] + i * loop.step[kTableAt] + index * table_step;
  }

  [[noreturn]] static void RefuseIndex(int64_t index, int64_t length) {
    FailInvalid("an index is {}, but the dimension that it picks from has length {}", index, length);
  }
};

template <class T, IndexKind kKind>
void MovePicks(const Picks& shared) {
  const Picks picks = shared;  // The stores cannot alias a copy.
  constexpr auto kSize = static_cast<int64_t>(sizeof(T));
  const auto& step = picks.loop.step;
  if (kKind <= IndexKind::kScatter && step[kIndexAt] == 0 && step[kListAt] == kSize &&
      step[kTableAt] == kSize) {
    uint8_t* to = picks.InList(0);
    uint8_t* from = picks.InTable(0);
    if (kKind == IndexKind::kScatter) std::swap(to, from);
    std::memcpy(to, from, static_cast<size_t>(picks.loop.length * kSize));
    return;
  }
  for (int64_t i = 0; i < picks.loop.length; ++i) {
    uint8_t* place = picks.InTable(i);
    if constexpr (kKind == IndexKind::kGather) {
      StoreAs(LoadAs<T>(place), picks.InList(i));
    } else if constexpr (kKind == IndexKind::kScatter) {
      StoreAs(LoadAs<T>(picks.InList(i)), place);
    } else if constexpr (kKind == IndexKind::kScatterAdd) {
      StoreAs<T>(LoadAs<T>(place) + LoadAs<T>(picks.InList(i)), place);
    } else {
      StoreAs<T>(LoadAs<T>(place) * LoadAs<T>(picks.InList(i)), place);
    }
  }
}

using PickMover = void (*)(const Picks& picks);

template <IndexKind kKind>
PickMover MoverOfBits(int64_t bytes) {
  return bytes == 1   ? MovePicks<uint8_t, kKind>
         : bytes == 2 ? MovePicks<uint16_t, kKind>
         : bytes == 4 ? MovePicks<uint32_t, kKind>
                      : MovePicks<uint64_t, kKind>;
}

// Arithmetic is done in fp32, fp64 or int64.
template <IndexKind kKind>
PickMover MoverOfNumbers(aclDataType dtype) {
  return dtype == ACL_FLOAT    ? MovePicks<float, kKind>
         : dtype == ACL_DOUBLE ? MovePicks<double, kKind>
                               : MovePicks<uint64_t, kKind>;
}

PickMover MoverFor(IndexKind kind, const TensorView& list) {
  if (kind == IndexKind::kGather) return MoverOfBits<IndexKind::kGather>(list.element_bytes);
  if (kind == IndexKind::kScatter) return MoverOfBits<IndexKind::kScatter>(list.element_bytes);
  return kind == IndexKind::kScatterAdd ? MoverOfNumbers<IndexKind::kScatterAdd>(list.dtype)
                                        : MoverOfNumbers<IndexKind::kScatterMultiply>(list.dtype);
}

// Returns the table's slice at index 0, repeated to the list's shape.
TensorView FirstSliceOf(const TensorView& table, const TensorView& list, const IndexStep& step) {
  TensorView slice{table.storage, table.offset, table.dtype, table.element_bytes, list.rank, list.dims};
  if (table.Count() == 0) return slice;
  for (size_t i = 0; i < table.rank; ++i) {
    if (i != step.dim) slice.strides[i < step.dim ? i : i + step.index_rank - 1] = table.strides[i];
  }
  return slice;
}

}  // namespace

void Run(const IndexStep& step, const BoundStep& bound) {
  constexpr int64_t kLeastSharedBytes = 1 << 16;
  constexpr int64_t kLongestPass = 1 << 14;
  const TensorView& table = bound.views[IndexStep::kTable];
  const TensorView& index = bound.views[IndexStep::kIndex];
  const TensorView& list = bound.views[IndexStep::kList];
  if (list.Count() == 0) return;
  const TensorView slice = FirstSliceOf(table, list, step);
  OuterLoops loops(std::array{&list, &slice, &index}, list.rank);
  const int64_t limit = table.dims[step.dim];
  const Picks shape{{}, loops.Remove(0), limit,
                    limit > 1 ? table.strides[step.dim] * table.element_bytes : 0,
                    index.element_bytes == 8};
  const PickMover move = MoverFor(step.kind, list);
  const int64_t length = std::min(shape.loop.length, kLongestPass);
  const int64_t pieces = DivideUp(shape.loop.length, length);
  const int64_t passes = loops.Count() * pieces;
  // Two picks of a scatter may meet in the table, so one thread takes them all.
  const int64_t grain = step.kind == IndexKind::kGather
                            ? DivideUp(kLeastSharedBytes, length * list.element_bytes)
                            : passes;
  ShareOut(passes, grain, [&](int64_t begin, int64_t end) {
    Picks picks = shape;
    for (int64_t pass = begin; pass < end; ++pass) {
      const int64_t first = pieces == 1 ? 0 : pass % pieces * length;
      picks.first = loops.At(pieces == 1 ? pass : pass / pieces);
      for (const size_t i : {kListAt, kTableAt, kIndexAt}) picks.first[i] += first * shape.loop.step[i];
      picks.loop.length = std::min(length, shape.loop.length - first);
      move(picks);
    }
  });
}

}  // namespace foothill::native
