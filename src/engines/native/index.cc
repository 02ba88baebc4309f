// Gathers and scatters. Each index is checked as it is used.
#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/error.h"
#include "engines/native/primitives.h"
#include "simd/outer_loops.h"
#include "simd/team.h"

namespace foothill::native {
namespace {

using IndexKind = IndexStep::Kind;

// The order of the operands in the loops. The list comes first, so that its memory sets their
// order.
enum Picked : size_t { kListAt, kTableAt, kIndexAt };

// Some passes of the innermost loop, which are the rows of the loop around it.
struct Picks {
  OuterLoops::Addresses first;
  OuterLoops::Loop columns;
  OuterLoops::Loop rows;
  int64_t limit;       // of an index
  int64_t table_step;  // for each 1 of an index
};

[[noreturn, gnu::noinline]] void RefuseIndex(int64_t index, int64_t limit) {
  FailInvalid("an index is {}, but the dimension that it picks from has length {}", index, limit);
}

template <class Index>
int64_t CheckedIndexAt(const uint8_t* at, int64_t limit) {
  const int64_t index = LoadAs<Index>(at);
  if (static_cast<uint64_t>(index) >= static_cast<uint64_t>(limit)) RefuseIndex(index, limit);
  return index;
}

template <class T, IndexKind kKind>
void MovePick(uint8_t* in_table, uint8_t* in_list) {
  if constexpr (kKind == IndexKind::kGather) {
    StoreAs(LoadAs<T>(in_table), in_list);
  } else if constexpr (kKind == IndexKind::kScatter) {
    StoreAs(LoadAs<T>(in_list), in_table);
  } else if constexpr (kKind == IndexKind::kScatterAdd) {
    StoreAs<T>(LoadAs<T>(in_table) + LoadAs<T>(in_list), in_table);
  } else {
    StoreAs<T>(LoadAs<T>(in_table) * LoadAs<T>(in_list), in_table);
  }
}

template <class T, IndexKind kKind, class Index>
void MovePicksBy(const Picks& picks) {
  // The stores cannot alias these copies.
  const auto [first, columns, rows, limit, table_step] = picks;
  constexpr auto kSize = static_cast<int64_t>(sizeof(T));
  const bool moves_rows = kKind <= IndexKind::kScatter && columns.step[kIndexAt] == 0 &&
                          columns.step[kListAt] == kSize && columns.step[kTableAt] == kSize;
  for (int64_t row = 0; row < rows.length; ++row) {
    uint8_t* list = first[kListAt] + row * rows.step[kListAt];
    uint8_t* table = first[kTableAt] + row * rows.step[kTableAt];
    const uint8_t* index = first[kIndexAt] + row * rows.step[kIndexAt];
    if (moves_rows) {
      table += CheckedIndexAt<Index>(index, limit) * table_step;
      if (kKind == IndexKind::kScatter) std::swap(list, table);
      std::memcpy(list, table, static_cast<size_t>(columns.length * kSize));
      continue;
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < columns.length; ++i) {
      const int64_t picked = CheckedIndexAt<Index>(index + i * columns.step[kIndexAt], limit);
      MovePick<T, kKind>(table + i * columns.step[kTableAt] + picked * table_step,
                         list + i * columns.step[kListAt]);
    }
  }
}

template <class T, IndexKind kKind>
void MovePicks(const Picks& picks, bool is_index_wide) {
  return is_index_wide ? MovePicksBy<T, kKind, int64_t>(picks)
                       : MovePicksBy<T, kKind, int32_t>(picks);
}

using PickMover = void (*)(const Picks& picks, bool is_index_wide);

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
  TensorView slice{table.storage,       table.offset, table.dtype,
                   table.element_bytes, list.rank,    list.dims};
  if (table.Count() == 0) return slice;
  for (size_t i = 0; i < table.rank; ++i) {
    if (i != step.dim) slice.strides[i < step.dim ? i : i + step.index_rank - 1] = table.strides[i];
  }
  return slice;
}

}  // namespace

void Run(const IndexStep& step, const BoundStep& bound) {
  constexpr int64_t kElementsInTile = 1 << 14;
  const TensorView& table = bound.views[IndexStep::kTable];
  const TensorView& index = bound.views[IndexStep::kIndex];
  const TensorView& list = bound.views[IndexStep::kList];
  if (list.Count() == 0) return;
  const TensorView slice = FirstSliceOf(table, list, step);
  OuterLoops loops(std::array{&list, &slice, &index}, list.rank);
  const int64_t limit = table.dims[step.dim];
  const int64_t table_step = limit > 1 ? table.strides[step.dim] * table.element_bytes : 0;
  const Picks whole{{}, loops.Remove(0), loops.Remove(0), limit, table_step};
  const PickMover move = MoverFor(step.kind, list);
  const int64_t columns = std::min(whole.columns.length, kElementsInTile);
  const int64_t rows = std::min(whole.rows.length, kElementsInTile / columns);
  const int64_t across = DivideUp(whole.columns.length, columns);
  const int64_t down = DivideUp(whole.rows.length, rows);
  const int64_t tiles = across * down * loops.Count();
  // Two picks of a scatter may meet in the table, so one thread takes them all.
  const int64_t grain =
      step.kind == IndexKind::kGather ? kElementsInTile / (rows * columns) : tiles;
  ShareOut(tiles, grain, [&](int64_t begin, int64_t end) {
    for (int64_t tile = begin; tile < end; ++tile) {
      const int64_t column = tile % across * columns;
      const int64_t row = tile / across % down * rows;
      Picks picks = whole;
      picks.first = loops.At(tile / across / down);
      for (const size_t i : {kListAt, kTableAt, kIndexAt})
        picks.first[i] += column * whole.columns.step[i] + row * whole.rows.step[i];
      picks.columns.length = std::min(columns, whole.columns.length - column);
      picks.rows.length = std::min(rows, whole.rows.length - row);
      move(picks, index.element_bytes == 8);
    }
  });
}

}  // namespace foothill::native
