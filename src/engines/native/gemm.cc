// Products of float matrices.
#include "engines/native/primitives.h"
#include "simd/outer_loops.h"
#include "simd/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/native/gemm.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engines/native/tiled_product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

// Both operands have their lines, which run along the depth, as rows.
struct Product {
  Product Swapped() const { return {right, left, result.Transposed(), columns, rows, depth}; }

  Matrix left;
  Matrix right;
  Destination result;
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

// Products of one shape, at the addresses that the leading dimensions give.
class Batch {
 public:
  explicit Batch(std::span<const TensorView> views) : loops_(LoopsOf(views)) {
    const TensorView& left = views[GemmStep::kLeft];
    const TensorView& out = views[GemmStep::kOut];
    shape_ = {Matrix::Of(left),
              Matrix::Of(views[GemmStep::kRight]).Transposed(),
              {Matrix::Of(out), Matrix::Of(views[GemmStep::kBias])},
              out.dims[out.rank - 2],
              out.dims[out.rank - 1],
              left.dims[left.rank - 1]};
    for (size_t loop = 0; loop < loops_.loops().size(); ++loop) {
      if (TryToAddRows(loops_.loops()[loop])) loops_.Remove(loop--);
    }
  }

  void Swap() {
    shape_ = shape_.Swapped();
    is_swapped_ = !is_swapped_;
  }

  const Product& shape() const { return shape_; }
  int64_t Count() const { return loops_.Count(); }

  Product operator[](int64_t index) const {
    const OuterLoops::Addresses at = loops_.At(index);
    Product product = shape_;
    product.result.out.data = at[kOutAt];
    product.result.bias.data = at[kBiasAt];
    product.left.data = at[is_swapped_ ? kRightAt : kLeftAt];
    product.right.data = at[is_swapped_ ? kLeftAt : kRightAt];
    return product;
  }

 private:
  enum LoopOperand : size_t { kOutAt, kLeftAt, kRightAt, kBiasAt };

  static OuterLoops LoopsOf(std::span<const TensorView> views) {
    const TensorView& bias = views[GemmStep::kBias];
    const std::array operands = {&views[GemmStep::kOut], &views[GemmStep::kLeft],
                                 &views[GemmStep::kRight], bias.Count() != 0 ? &bias : nullptr};
    return {operands, views[GemmStep::kOut].rank - 2};
  }

  // Products that share their right operand are one product with more rows, which reads it once.
  bool TryToAddRows(const OuterLoops::Loop& loop) {
    if (loop.length == 1 || loop.step[kRightAt] != 0) return false;
    const std::array<std::pair<Matrix*, int64_t>, 3> steps = {
        {{&shape_.left, loop.step[kLeftAt]},
         {&shape_.result.out, loop.step[kOutAt]},
         {&shape_.result.bias, loop.step[kBiasAt]}}};
    for (const auto& [matrix, step] : steps) {
      if (shape_.rows == 1) matrix->row_step = step;
      if (shape_.rows != 1 && step != matrix->row_step * shape_.rows) return false;
    }
    shape_.rows *= loop.length;
    return true;
  }

  OuterLoops loops_;
  Product shape_{};
  bool is_swapped_ = false;
};

// A long row goes in stretches, so that no lane adds a long chain.
void DotsInStretches(const FewRows& few, const Matrix& right, int64_t count, int64_t depth) {
  constexpr int64_t kStretch = 576 * kLanes;
  Dots(few, right, count, std::min(depth, kStretch));
  if (depth <= kStretch) return;
  const Scratch<float> more(few.count * few.sums_step);
  for (int64_t k = kStretch; k < depth; k += kStretch) {
    Dots({few.factors + k, few.factors_step, more.data(), few.sums_step, few.count},
         right.From(0, k), count, std::min(depth - k, kStretch));
    for (int64_t row = 0; row < few.count; ++row) {
      for (int64_t at = row * few.sums_step; at < row * few.sums_step + count; ++at)
        few.sums[at] += more[at];
    }
  }
}

void MultiplyFewRows(const Product& product, int64_t begin, int64_t end) {
  constexpr int64_t kMostWidth = 1024;
  const int64_t step = RoundUp(product.depth, kLanes);
  const Scratch<float> room(product.rows * (step + kMostWidth));
  const FewRows few{room.data(), step, room.data() + product.rows * step, kMostWidth, product.rows};
  WidenRows(product.left, product.rows, product.depth, room.data(), step);
  const bool takes_dots = product.right.HasDenseRows() &&
                          (product.depth > product.columns || !product.right.HasDenseColumns());
  for (int64_t first = begin; first < end; first += kMostWidth) {
    const int64_t width = std::min(kMostWidth, end - first);
    if (takes_dots) {
      DotsInStretches(few, product.right.From(first, 0), width, product.depth);
    } else {
      for (int64_t row = 0; row < few.count; ++row)
        std::fill_n(few.sums + row * kMostWidth, RoundUp(width, kLanes), 0.0F);
      AddScaledRows(few, product.right.From(first, 0).Transposed(), product.depth, width);
    }
    product.result.From(0, first).Store(few.sums, kMostWidth, product.rows, width);
  }
}

void RunFewRows(const Batch& batch) {
  const Product& shape = batch.shape();
  const int64_t width = shape.right.HasDenseRows() ? kLanes : 256;
  const int64_t pieces = DivideUp(shape.columns, width);
  const int64_t work =
      std::min(width, shape.columns) * shape.depth * (shape.rows + kProductsPerRead);
  ShareOut(batch.Count() * pieces, DivideUp(kLeastSharedProducts, work),
           [&](int64_t begin, int64_t end) {
             while (begin < end) {
               const int64_t first = begin % pieces;
               const int64_t last = std::min(pieces, first + end - begin);
               MultiplyFewRows(batch[begin / pieces], first * width,
                               std::min(last * width, shape.columns));
               begin += last - first;
             }
           });
}

void RunTiles(const Batch& batch) {
  const Product& shape = batch.shape();
  const ProductBlocks blocks(shape.rows, shape.columns, shape.depth, batch.Count(),
                             UsableThreads());
  ShareOut(batch.Count() * blocks.Count(), blocks.Grain(), [&](int64_t begin, int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      const Product product = batch[block / blocks.Count()];
      blocks.Multiply(block % blocks.Count(), FloatLines(product.left), FloatLines(product.right),
                      product.result);
    }
  });
}

// The operand along the lanes must fill them, and is transposed unless it is dense across its
// lines.
bool PrefersLeftAlongLanes(const Product& product) {
  if (product.columns < kPanelWidth) return product.rows > product.columns;
  return product.right.HasDenseRows() && product.rows < product.columns &&
         product.rows < kBlockWidth;
}

void RunGemm(const GemmStep& /*step*/, std::span<const TensorView> views) {
  if (views[GemmStep::kOut].Count() == 0) return;
  Batch batch(views);
  const Product& shape = batch.shape();
  if (shape.columns <= kMostFewRows && shape.columns < shape.rows) batch.Swap();
  if (shape.rows <= kMostFewRows && (shape.right.HasDenseRows() || shape.right.HasDenseColumns()))
    return RunFewRows(batch);
  if (PrefersLeftAlongLanes(shape)) batch.Swap();
  RunTiles(batch);
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(RunGemm);

void native::Run(const GemmStep& step, const BoundStep& bound) {
  HWY_DYNAMIC_DISPATCH(RunGemm)(step, bound.views);
}

}  // namespace foothill
#endif
