#include "simd/strided.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/bytes.h"
#include "base/float_environment.h"
#include "base/overlap.h"
#include "simd/converters.h"
#include "simd/loop_nest.h"
#include "simd/parallel.h"
#include "simd/prefetch.h"
#include "simd/team.h"

namespace foothill {
namespace {

constexpr int64_t kTileBytes = 16384;  // of one operand's buffer; a few fit the L1 cache
constexpr int64_t kLongestRun = 1 << 15;
constexpr int64_t kShortestDirectRun = 256;
constexpr int64_t kTransposedColumns = 64;
constexpr int64_t kElementsPerTask = 1 << 16;

// Rows and columns of elements, with steps in bytes.
struct Grid {
  uint8_t* base;
  int64_t column_step;
  int64_t row_step;
};

template <class T>
void CopyGridOf(Grid from, Grid to, int64_t rows, int64_t columns) {
  constexpr auto kSize = static_cast<int64_t>(sizeof(T));
  if (from.column_step == kSize && to.column_step == kSize && columns >= 8) {
    for (int64_t row = 0; row < rows; ++row) {
      std::memcpy(to.base + row * to.row_step, from.base + row * from.row_step,
                  static_cast<size_t>(columns * kSize));
    }
    return;
  }
  if (from.column_step == 0 && to.column_step == kSize && columns >= 8) {
    for (int64_t row = 0; row < rows; ++row) {
      const auto repeated = LoadAs<T>(from.base + row * from.row_step);
      uint8_t* target = to.base + row * to.row_step;
#pragma GCC unroll 4
      for (int64_t column = 0; column < columns; ++column)
        StoreAs(repeated, target + column * kSize);
    }
    return;
  }
  // The inner loop should be a long one, and the one that reads nearby addresses.
  if (rows >= 8 && (columns < 8 || std::abs(from.row_step) < std::abs(from.column_step))) {
    std::swap(rows, columns);
    std::swap(from.row_step, from.column_step);
    std::swap(to.row_step, to.column_step);
  }
  for (int64_t row = 0; row < rows; ++row) {
    const uint8_t* source = from.base + row * from.row_step;
    uint8_t* target = to.base + row * to.row_step;
#pragma GCC unroll 4
    for (int64_t column = 0; column < columns; ++column) {
      StoreAs(LoadAs<T>(source + column * from.column_step), target + column * to.column_step);
    }
  }
}

void CopyGrid(int64_t element_bytes, Grid from, Grid to, int64_t rows, int64_t columns) {
  if (from.row_step == element_bytes && to.column_step == element_bytes &&
      rows % kTransposedSide == 0 && columns % kTransposedSide == 0 && from.column_step != 0) {
    return Transpose(element_bytes, from.base, from.column_step, to.base, to.row_step, rows,
                     columns);
  }
  if (element_bytes == 1) CopyGridOf<uint8_t>(from, to, rows, columns);
  if (element_bytes == 2) CopyGridOf<uint16_t>(from, to, rows, columns);
  if (element_bytes == 4) CopyGridOf<uint32_t>(from, to, rows, columns);
  if (element_bytes == 8) CopyGridOf<uint64_t>(from, to, rows, columns);
}

// Cuts the two innermost loops into tiles. An operand that is contiguous within a tile is used in
// place; another passes through a buffer on the stack.
class TiledLoop {
 public:
  TiledLoop(const LoopNest& nest, RunKernel kernel, Stores stores)
      : nest_(nest), kernel_(kernel), stores_(stores) {
    const LoopNest::Loop& inner = nest.loops[0];
    const bool dense = inner.step == nest.element_bytes;
    if (by_rows_ = kernel.takes_rows && FitsRows(); by_rows_) {
      columns_ = std::min(inner.length, kLongestRun);
      rows_ = std::min(nest.loops[1].length, kLongestRun / columns_);
    } else if (dense && (inner.length >= kShortestDirectRun || nest.loops[1].length == 1)) {
      columns_ = std::min(inner.length, kLongestRun);
    } else {
      const int64_t capacity = kTileBytes / std::ranges::max(nest.element_bytes);
      const int64_t widest = nest.transposed
                                 ? std::max(kTransposedColumns, capacity / nest.loops[1].length)
                                 : capacity;
      columns_ = std::min(inner.length, widest);
      rows_ = std::min(nest.loops[1].length, capacity / columns_);
    }
    for (size_t i = 0; i < nest.depth; ++i) {
      tiles_along_[i] = DivideUp(nest.loops[i].length, Extent(i));
      tiles_ *= tiles_along_[i];
    }
  }

  void RunAll() const {
    ShareOut(tiles_, DivideUp(kElementsPerTask / 2, rows_ * columns_),
             [this](int64_t begin, int64_t end) {
               for (int64_t tile = begin; tile < end; ++tile) RunTile(tile);
               FinishStores(stores_);
             });
  }

 private:
  bool FitsRows() const {
    const LoopNest::Loop& inner = nest_.loops[0];
    const int64_t size = nest_.element_bytes[0];
    const bool has_whole_batches =
        inner.step[0] == size && inner.length * size % static_cast<int64_t>(kMostBatchBytes) == 0;
    return has_whole_batches && (inner.step != nest_.element_bytes || nest_.loops[1].length > 1) &&
           std::ranges::all_of(inner.step, [&](int64_t step) { return step == 0 || step == size; });
  }

  void RunRowsOf(const std::array<uint8_t*, kMaxOperands>& corner, int64_t rows,
                 int64_t columns) const {
    RunRows shape{rows, nest_.element_bytes[0], nest_.loops[1].step[0]};
    const bool is_aligned =
        (AddressOf(corner[0]) | static_cast<uintptr_t>(shape.out_step)) % kCacheLine == 0;
    Run run{.out = corner[0],
            .count = static_cast<size_t>(columns),
            .stores = is_aligned ? stores_ : Stores::kCached,
            .rows = &shape};
    for (size_t input = 0; input + 1 < nest_.operands; ++input) {
      run.in[input] = corner[input + 1];
      shape.in_steps[input] = nest_.loops[1].step[input + 1];
      shape.repeats[input] = nest_.loops[0].step[input + 1] == 0;
    }
    kernel_.function(run, kernel_.context);
  }

  int64_t Extent(size_t loop) const { return loop == 0 ? columns_ : loop == 1 ? rows_ : 1; }

  void RunTile(int64_t tile) const {
    auto corner = nest_.base;
    std::array<int64_t, kMaxRank> first{};
    for (size_t i = 0; i < nest_.depth && tile != 0; tile /= tiles_along_[i++]) {
      first[i] = tile % tiles_along_[i] * Extent(i);
      for (size_t operand = 0; operand < nest_.operands; ++operand) {
        corner[operand] += first[i] * nest_.loops[i].step[operand];
      }
    }
    const int64_t columns = std::min(columns_, nest_.loops[0].length - first[0]);
    const int64_t rows = std::min(rows_, nest_.loops[1].length - first[1]);

    if (by_rows_) return RunRowsOf(corner, rows, columns);

    alignas(64) uint8_t buffers[kMaxOperands][kTileBytes];
    const auto strided = [&](size_t operand) {
      return Grid{corner[operand], nest_.loops[0].step[operand], nest_.loops[1].step[operand]};
    };
    const auto packed = [&](size_t operand) {
      return Grid{buffers[operand], nest_.element_bytes[operand],
                  columns * nest_.element_bytes[operand]};
    };
    const auto in_place = [&](size_t operand) {
      return strided(operand).column_step == packed(operand).column_step &&
             (rows == 1 || strided(operand).row_step == packed(operand).row_step);
    };

    Run run;
    run.count = static_cast<size_t>(rows * columns);
    for (size_t operand = 1; operand < nest_.operands; ++operand) {
      run.in[operand - 1] = in_place(operand) ? corner[operand] : buffers[operand];
      if (!in_place(operand))
        CopyGrid(nest_.element_bytes[operand], strided(operand), packed(operand), rows, columns);
    }
    run.out = in_place(0) ? corner[0] : buffers[0];
    if (in_place(0)) run.stores = stores_;
    kernel_.function(run, kernel_.context);
    if (in_place(0)) return;
    const Grid from = packed(0);
    const Grid to = strided(0);
    const bool has_whole_lines =
        (AddressOf(to.base) | static_cast<uintptr_t>(to.row_step | from.row_step)) % kCacheLine ==
        0;
    if (stores_ == Stores::kCached || to.column_step != from.column_step || !has_whole_lines)
      return CopyGrid(nest_.element_bytes[0], from, to, rows, columns);
    StreamRows(from.base, from.row_step, to.base, to.row_step, rows);
  }

  const LoopNest& nest_;
  RunKernel kernel_;
  Stores stores_;
  bool by_rows_ = false;
  int64_t columns_ = 1;
  int64_t rows_ = 1;
  std::array<int64_t, kMaxRank> tiles_along_{};
  int64_t tiles_ = 1;
};

void CopyRun(const Run& run, const void* element_bytes) {
  std::memmove(run.out, run.in[0], run.count * static_cast<size_t>(LoadAs<int64_t>(element_bytes)));
}

// The system clears a page as it is first written, which leaves it in the cache. Streaming would
// write it twice.
bool HasItsPages(const TensorView& view) {
  const auto page = static_cast<uintptr_t>(getpagesize());
  uint8_t* last = view.storage + view.Reach().end - 1;
  uint8_t* middle = view.data() + (last - view.data()) / 2;
  unsigned char state = 1;
  mincore(middle - AddressOf(middle) % page, 1, &state);
  return (state & 1) != 0;
}

// Most calls that stay on one thread need no loops at all.
bool TryAsOneRun(std::span<const TensorView> inputs, const TensorView& out, RunKernel kernel) {
  const int64_t count = out.Count();
  const bool is_worth_splitting =
      count > kElementsPerTask &&
      (UsableThreads() > 1 || StoresFor(out.Bytes()) != Stores::kCached);
  if (is_worth_splitting || !out.IsContiguous()) return false;
  Run run{.out = out.data(), .count = static_cast<size_t>(count)};
  for (size_t i = 0; i < inputs.size(); ++i) {
    run.in[i] = inputs[i].data();
    const auto ahead = static_cast<int64_t>(AddressOf(run.in[i]) - AddressOf(run.out));
    const bool is_apart =
        ahead >= count * out.element_bytes || -ahead >= count * inputs[i].element_bytes;
    if (!inputs[i].IsContiguous() ||
        !(is_apart || (ahead == 0 && inputs[i].element_bytes == out.element_bytes)))
      return false;
  }
  const DefaultFloatEnvironment environment;
  kernel.function(run, kernel.context);
  return true;
}

}  // namespace

void ForEachRun(std::span<const TensorView> inputs, const TensorView& out, RunKernel kernel) {
  if (out.Count() == 0 || TryAsOneRun(inputs, out, kernel)) return;
  Stores stores = StoresFor(out.Bytes());
  if (stores == Stores::kStreaming && !HasItsPages(out)) stores = Stores::kCached;
  std::array<TensorView, kMaxInputs> sources;
  std::array<std::unique_ptr<uint8_t[]>, kMaxInputs> copies;
  for (size_t i = 0; i < inputs.size(); ++i) {
    sources[i] = inputs[i];
    if (SameElements(inputs[i], out)) {
      stores = Stores::kCached;  // each line has just been read anyway
    } else if (Overlap(inputs[i], out)) {
      copies[i].reset(new uint8_t[static_cast<size_t>(inputs[i].Bytes())]);
      sources[i] = inputs[i].ContiguousAt(copies[i].get());
      CopyElements(inputs[i], sources[i]);
    }
  }
  const LoopNest nest({sources.data(), inputs.size()}, out);
  TiledLoop(nest, kernel, stores).RunAll();
}

void CopyElements(const TensorView& from, const TensorView& to) {
  ForEachRun({&from, 1}, to, {CopyRun, &from.element_bytes});
}

}  // namespace foothill
