// A matrix product with many rows and columns. One operand is packed into panels that stay in the
// L2 cache, and lies along the vectors' lanes. The other is widened a few rows at a time.
#if defined(FOOTHILL_ENGINES_NATIVE_TILED_PRODUCT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_ENGINES_NATIVE_TILED_PRODUCT_INL_H_
#undef FOOTHILL_ENGINES_NATIVE_TILED_PRODUCT_INL_H_
#else
#define FOOTHILL_ENGINES_NATIVE_TILED_PRODUCT_INL_H_
#endif

#include "simd/matmul-inl.h"
#include "simd/scratch.h"
#include "simd/team.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

inline constexpr int64_t kBlockWidth = HWY_TARGET == HWY_AVX3 ? 256 : 128;
inline constexpr int64_t kMostDepth = HWY_TARGET == HWY_AVX3 ? 576 : 384;
inline constexpr int64_t kDepthMultiple = 32;
inline constexpr int64_t kStripRows = 48;  // a whole number of tiles, and of squares
inline constexpr int64_t kMostBlockRows = 43 * kStripRows;

// Rows that are a little apart do not compete for the same places in the cache.
inline constexpr int64_t kRowPadding = 16;

// With more rows than this, the tiles are faster than the loops for few rows.
inline constexpr int64_t kMostFewRows = 3 * kRowsAtOnce;

// A thread gets no less than this many multiplications, counting a read from memory as several.
inline constexpr int64_t kLeastSharedProducts = 1 << 18;
inline constexpr int64_t kProductsPerRead = 8;

struct Destination {
  Destination From(int64_t row, int64_t column) const {
    return {out.From(row, column), bias.From(row, column)};
  }
  Destination Transposed() const { return {out.Transposed(), bias.Transposed()}; }

  // Each row of the sums has room for whole vectors. The bias is added to them in place.
  void Store(float* sums, int64_t step, int64_t rows, int64_t columns) const {
    for (int64_t first = 0; bias.data != nullptr && first < columns; first += kBlockWidth) {
      const int64_t width = std::min(kBlockWidth, columns - first);
      HWY_ALIGN float terms[kBlockWidth];
      for (int64_t row = 0; row < rows; ++row) {
        if (row == 0 || bias.row_step != 0) WidenRows(bias.From(row, first), 1, width, terms, 0);
        float* to = sums + row * step + first;
        for (int64_t i = 0; i < width; i += kLanes)
          StoreFloats(LoadFloats(to + i) + LoadFloats(terms + i), to + i);
      }
    }
    NarrowRows(sums, step, rows, columns, out);
  }

  Matrix out;
  Matrix bias;
};

// An operand has a line for each of its rows or columns of the result, which runs along the depth.
class LineSource {
 public:
  // Writes parts of lines as floats, each filled up to a whole number of vectors.
  virtual void Widen(int64_t line, int64_t lines, int64_t k, int64_t depth, float* to,
                     int64_t to_step) const = 0;
  virtual void Prefetch(int64_t line, int64_t k, int64_t depth) const = 0;

  // Returns the operand with a row for each step along the depth, if it is dense that way round.
  virtual const Matrix* Across() const { return nullptr; }

 protected:
  ~LineSource() = default;
};

HWY_INLINE void PrefetchBytes(const uint8_t* from, int64_t distance, int64_t count) {
  asm volatile("");  // GCC drops the calls of a function that does nothing but prefetch.
  for (int64_t at = 0; at < count; at += int64_t{kCacheLine})
    PrefetchLines<kCacheLine>(from, distance + at);
}

class FloatLines final : public LineSource {
 public:
  explicit FloatLines(const Matrix& lines) : lines_(lines), across_(lines.Transposed()) {}

  void Widen(int64_t line, int64_t lines, int64_t k, int64_t depth, float* to,
             int64_t to_step) const override {
    WidenRows(lines_.From(line, k), lines, depth, to, to_step);
  }
  void Prefetch(int64_t line, int64_t k, int64_t depth) const override {
    if (lines_.HasDenseRows()) PrefetchBytes(lines_.At(line, k), 0, depth * lines_.element_bytes);
  }
  const Matrix* Across() const override {
    return across_.HasDenseRows() && !lines_.HasDenseRows() ? &across_ : nullptr;
  }

 private:
  Matrix lines_;
  Matrix across_;
};

// Cuts a product into blocks, which threads can take in any order without changing a bit.
class ProductBlocks {
 public:
  ProductBlocks(int64_t rows, int64_t columns, int64_t depth, int64_t products, int64_t threads)
      : rows_(rows),
        columns_(columns),
        depth_(depth),
        depth_step_(RoundUp(DivideUp(depth, DivideUp(depth, kMostDepth)), kDepthMultiple)),
        across_(DivideUp(columns, kBlockWidth)),
        width_(RoundUp(DivideUp(columns, across_), kPanelWidth)) {
    across_ = DivideUp(columns, width_);
    int64_t down = DivideUp(rows, kMostBlockRows);
    const auto is_uneven = [&] {
      const int64_t blocks = products * across_ * down;
      return blocks < 8 * threads && (blocks % threads != 0 || columns % width_ != 0) &&
             threads > 1;
    };
    while (is_uneven() && (down + 1) * kStripRows <= rows && down < threads) ++down;
    height_ = RoundUp(DivideUp(rows, down), kTileRows);
    down_ = DivideUp(rows, height_);
  }

  int64_t Count() const { return down_ * across_; }
  int64_t Grain() const { return DivideUp(kLeastSharedProducts / depth_ + 1, height_ * width_); }

  // The result has a row for each of left's lines, and a column for each of right's.
  void Multiply(int64_t block, const LineSource& left, const LineSource& right,
                const Destination& result) const {
    const int64_t top = block % down_ * height_;
    const int64_t bottom = std::min(top + height_, rows_);
    const int64_t first = block / down_ * width_;
    const int64_t width = std::min(width_, columns_ - first);
    const bool is_one_pass = depth_step_ >= depth_;
    const bool turns = result.out.HasDenseColumns() && !result.out.HasDenseRows();
    const int64_t strip_rows = turns || left.Across() != nullptr ? kStripRows : kTileRows;
    const int64_t sums_step = width_ + kRowPadding;
    const Scratch<float> panels(depth_step_ * width_);
    const Scratch<float> lines(kStripRows * (depth_step_ + kRowPadding));
    const Scratch<float> all_sums((is_one_pass ? kStripRows : height_ + kStripRows) * sums_step);

    for (int64_t k = 0; k < depth_; k += depth_step_) {
      const int64_t depth = std::min(depth_step_, depth_ - k);
      PackPanels(right, first, width, k, depth, lines.data(), panels.data());
      for (int64_t strip = top; strip < bottom; strip += strip_rows) {
        const int64_t rows = std::min(strip_rows, bottom - strip);
        float* sums = all_sums.data() + (is_one_pass ? 0 : (strip - top) * sums_step);
        MultiplyStrip(left, {strip, rows, k, depth}, lines.data(), panels.data(), width, sums,
                      sums_step);
        if (k + depth < depth_) continue;
        if (turns) {
          StoreTurned(sums, sums_step, rows, width, result.From(strip, first).Transposed());
        } else {
          result.From(strip, first).Store(sums, sums_step, rows, width);
        }
      }
    }
  }

 private:
  struct Strip {
    int64_t top;
    int64_t rows;
    int64_t k;
    int64_t depth;
  };

  void PackPanels(const LineSource& source, int64_t first, int64_t width, int64_t k, int64_t depth,
                  float* lines, float* panels) const {
    if (const Matrix* across = source.Across()) {
      constexpr int64_t kRowsTogether = 8;
      for (int64_t row = 0; row < depth; row += kRowsTogether) {
        const int64_t rows = std::min(kRowsTogether, depth - row);
        for (int64_t next = row + kRowsTogether; next < std::min(row + 2 * kRowsTogether, depth);
             ++next)
          PrefetchBytes(across->At(k + next, first), 0, width * across->element_bytes);
        for (int64_t at = 0; at < width; at += kPanelWidth) {
          WidenRows(across->From(k + row, first + at), rows, std::min(kPanelWidth, width - at),
                    panels + at * depth_step_ + row * kPanelWidth, kPanelWidth);
        }
      }
      return;
    }
    const int64_t step = depth_step_ + kRowPadding;
    for (int64_t at = 0; at < width; at += kLanes) {
      const int64_t count = std::min(kLanes, width - at);
      source.Widen(first + at, count, k, depth, lines, step);
      std::fill(lines + count * step, lines + kLanes * step, 0.0F);
      TransposeSquares(lines, step, kLanes, depth,
                       panels + (at - at % kPanelWidth) * depth_step_ + at % kPanelWidth,
                       kPanelWidth);
    }
  }

  // Rows that only fill up a tile are zeros, since stale subnormal values would slow some CPUs.
  void MultiplyStrip(const LineSource& source, const Strip& strip, float* lines,
                     const float* panels, int64_t width, float* sums, int64_t sums_step) const {
    const Matrix* across = source.Across();
    if (across != nullptr) {
      if (strip.rows < kStripRows) std::fill_n(lines, strip.depth * kStripRows, 0.0F);
      WidenRows(across->From(strip.k, strip.top), strip.depth, strip.rows, lines, kStripRows);
    }
    for (int64_t row = 0; row < strip.rows; row += kTileRows) {
      TileRows tile{lines + row, 1, kStripRows};
      if (across == nullptr) {
        const int64_t count = std::min(kTileRows, strip.rows - row);
        tile = {lines, depth_step_ + kRowPadding, 1};
        source.Widen(strip.top + row, count, strip.k, strip.depth, lines, tile.row_step);
        std::fill(lines + count * tile.row_step, lines + kTileRows * tile.row_step, 0.0F);
      }
      const int64_t next = strip.top + row + kTileRows;
      const int64_t panel_count = DivideUp(width, kPanelWidth);
      for (int64_t panel = 0, fetched = 0; panel < panel_count; ++panel) {
        for (; fetched * panel_count < (panel + 1) * kTileRows && next + fetched < rows_; ++fetched)
          source.Prefetch(next + fetched, strip.k, strip.depth);
        const int64_t at = panel * kPanelWidth;
        MultiplyTile(tile, panels + at * depth_step_, strip.depth, width - at,
                     sums + row * sums_step + at, sums_step, strip.k != 0);
      }
    }
  }

  static void StoreTurned(const float* sums, int64_t sums_step, int64_t rows, int64_t columns,
                          const Destination& turned) {
    HWY_ALIGN float squares[kLanes * kStripRows];
    for (int64_t at = 0; at < columns; at += kLanes) {
      TransposeSquares(sums + at, sums_step, rows, kLanes, squares, kStripRows);
      turned.From(at, 0).Store(squares, kStripRows, std::min(kLanes, columns - at), rows);
    }
  }

  int64_t rows_;
  int64_t columns_;
  int64_t depth_;
  int64_t depth_step_;
  int64_t across_;
  int64_t width_;
  int64_t height_ = 0;
  int64_t down_ = 0;
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
