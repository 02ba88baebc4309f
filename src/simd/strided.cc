#include "simd/strided.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/bytes.h"
#include "base/overlap.h"
#include "simd/loop_nest.h"
#include "simd/parallel.h"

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
      for (int64_t column = 0; column < columns; ++column) StoreAs(repeated, target + column * kSize);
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
    if (dense && (inner.length >= kShortestDirectRun || nest.loops[1].length == 1)) {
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
    ParallelFor(tiles_, DivideUp(kElementsPerTask, rows_ * columns_),
                [this](int64_t begin, int64_t end) {
                  for (int64_t tile = begin; tile < end; ++tile) RunTile(tile);
                  FinishStores(stores_);
                });
  }

 private:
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
    if (!in_place(0)) CopyGrid(nest_.element_bytes[0], packed(0), strided(0), rows, columns);
  }

  const LoopNest& nest_;
  RunKernel kernel_;
  Stores stores_;
  int64_t columns_ = 1;
  int64_t rows_ = 1;
  std::array<int64_t, kMaxRank> tiles_along_{};
  int64_t tiles_ = 1;
};

void CopyRun(const Run& run, const void* element_bytes) {
  std::memmove(run.out, run.in[0], run.count * static_cast<size_t>(LoadAs<int64_t>(element_bytes)));
}

}  // namespace

void ForEachRun(std::span<const TensorView> inputs, const TensorView& out, RunKernel kernel) {
  if (out.Count() == 0) return;
  Stores stores = StoresFor(out.Bytes());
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
