// Attention goes through the keys a block at a time, and keeps only a running maximum, a sum and an
// output for each query. Heads that share their keys are taken together.
#include <cmath>

#include "engines/native/primitives.h"
#include "simd/scratch.h"
#include "simd/team.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/native/attention.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/matmul-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

constexpr int64_t kKeysInBlock = 96;  // a whole number of tiles, and of squares
constexpr int64_t kMostFewQueries = 2 * kRowsAtOnce;
constexpr int64_t kLeastSharedAttention = 1 << 16;  // multiplications

// One query of one head. Each matrix has one row.
struct Query {
  Matrix query;
  Matrix bias;
  Matrix mask;
  Matrix out;
  uint8_t* log_sum_exp;
  int64_t first_key;
  int64_t end_key;
};

Matrix HeadOf(const TensorView& view, int64_t batch, int64_t head) {
  if (view.Count() == 0) return {};
  const int64_t offset = batch * view.strides[0] + head * view.strides[1];
  return Matrix::Of(view, view.data() + offset * view.element_bytes);
}

// Up to kPanelWidth queries that have the same keys and values.
class QueryGroup {
 public:
  QueryGroup(const AttentionStep& step, std::span<const TensorView> views, int64_t batch,
             int64_t key_head, int64_t first, int64_t count)
      : scale_(step.scale),
        count_(count),
        depth_(views[AttentionStep::kQuery].dims[3]),
        width_(views[AttentionStep::kOut].dims[3]),
        keys_(HeadOf(views[AttentionStep::kKey], batch, key_head)),
        values_(HeadOf(views[AttentionStep::kValue], batch, key_head)) {
    const int64_t key_count = views[AttentionStep::kKey].dims[2];
    const int64_t sharers =
        views[AttentionStep::kQuery].dims[1] / views[AttentionStep::kKey].dims[1];
    const TensorView& sums = views[AttentionStep::kLogSumExp];
    for (int64_t i = 0; i < count; ++i) {
      const int64_t head = key_head * sharers + (first + i) % sharers;
      const int64_t place = (first + i) / sharers;
      const auto row = [&](size_t operand) {
        return HeadOf(views[operand], batch, head).From(place, 0);
      };
      const int64_t sum_at =
          batch * sums.strides[0] + head * sums.strides[1] + place * sums.strides[2];
      queries_[i] = {row(AttentionStep::kQuery),
                     row(AttentionStep::kBias),
                     row(AttentionStep::kMask),
                     row(AttentionStep::kOut),
                     sums.Count() == 0 ? nullptr : sums.data() + sum_at * sums.element_bytes,
                     std::clamp<int64_t>(place + step.least_distance, 0, key_count),
                     std::clamp<int64_t>(place + step.most_distance + 1, 0, key_count)};
    }
  }

  void Run() const {
    const bool are_dense = keys_.HasDenseRows() && values_.HasDenseRows();
    return count_ <= kMostFewQueries && are_dense ? RunByRows() : RunByPanel();
  }

 private:
  struct KeyRange {
    int64_t begin;
    int64_t end;
  };

  // Writes a row of kKeysInBlock for each query, with -infinity where it does not see the key, and
  // one more row that has -infinity where none of them does. Returns the part that any sees.
  KeyRange WriteBiases(int64_t first, int64_t count, float* biases) const {
    float* seen = biases + RoundUp(count_, kLanes) * kKeysInBlock;
    std::fill_n(seen, kKeysInBlock, -INFINITY);
    for (int64_t i = 0; i < count_; ++i) {
      const Query& query = queries_[i];
      float* row = biases + i * kKeysInBlock;
      if (query.bias.data != nullptr) {
        WidenRows(query.bias.From(0, first), 1, count, row, 0);
      } else {
        std::fill_n(row, kKeysInBlock, 0.0F);
      }
      if (const Matrix mask = query.mask; mask.data != nullptr) {
        for (int64_t key = 0; key < count; ++key)
          row[key] = *mask.At(0, first + key) != 0 ? -INFINITY : row[key];
      }
      std::fill(row, row + std::clamp<int64_t>(query.first_key - first, 0, count), -INFINITY);
      std::fill(row + std::clamp<int64_t>(query.end_key - first, 0, count), row + kKeysInBlock,
                -INFINITY);
      for (int64_t at = 0; at < kKeysInBlock; at += kLanes) {
        const auto is_hidden = LoadFloats(row + at) == Splat(-INFINITY);
        StoreFloats(hn::IfThenElseZero(is_hidden, LoadFloats(seen + at)), seen + at);
      }
    }
    KeyRange range{0, count};
    if (MaxOfRow(seen) != 0) return {0, 0};
    while (seen[range.begin] != 0) ++range.begin;
    while (seen[range.end - 1] != 0) --range.end;
    return range;
  }

  static float MaxOfRow(const float* row) {
    Floats greatest = LoadFloats(row);
    for (int64_t at = kLanes; at < kKeysInBlock; at += kLanes)
      greatest = hn::Max(greatest, LoadFloats(row + at));
    return MaxOf(greatest);
  }

  // A query that has seen nothing yet must not subtract -infinity from itself.
  static HWY_INLINE Floats Finite(Floats greatest) {
    return hn::IfThenZeroElse(greatest == Splat(-INFINITY), greatest);
  }

  HWY_INLINE Floats Scores(Floats products, Floats biases) const {
    return hn::IfThenElse(biases == Splat(-INFINITY), biases,
                          hn::MulAdd(products, Splat(scale_), biases));
  }

  void Finish(int64_t i, float greatest, float sum, float* out) const {
    const Floats factor = Splat(sum == 0 ? 0 : 1 / sum);
    for (int64_t at = 0; at < width_; at += kLanes)
      StoreFloats(sum == 0 ? factor : LoadFloats(out + at) * factor, out + at);
    NarrowRows(out, 0, 1, width_, queries_[i].out);
    if (queries_[i].log_sum_exp != nullptr)
      StoreAs(greatest + std::log(sum), queries_[i].log_sum_exp);
  }

  // With few queries, the keys lie along the lanes, and are read where they are.
  void RunByRows() const {
    const int64_t query_step = RoundUp(depth_, kLanes);
    const int64_t out_step = RoundUp(width_, kLanes);
    constexpr int64_t kScoresStep = kKeysInBlock + kLanes;
    const Scratch<float> room(count_ * (query_step + out_step + kScoresStep));
    const Scratch<float> biases((RoundUp(count_, kLanes) + 1) * kKeysInBlock);
    const float* seen = &biases[RoundUp(count_, kLanes) * kKeysInBlock];
    float* outs = room.data() + count_ * query_step;
    float* scores = outs + count_ * out_step;
    std::fill_n(outs, count_ * (out_step + kScoresStep), 0.0F);
    std::array<float, kMostFewQueries> greatest{};
    std::array<float, kMostFewQueries> sums{};
    greatest.fill(-INFINITY);
    for (int64_t i = 0; i < count_; ++i)
      WidenRows(queries_[i].query, 1, depth_, &room[i * query_step], 0);

    const int64_t end_key = queries_[count_ - 1].end_key;
    for (int64_t first = queries_[0].first_key; first < end_key; first += kKeysInBlock) {
      const KeyRange range =
          WriteBiases(first, std::min(kKeysInBlock, end_key - first), biases.data());
      if (range.end == 0) continue;
      Dots({room.data(), query_step, scores + range.begin, kScoresStep, count_},
           keys_.From(first + range.begin, 0), range.end - range.begin, depth_);
      for (int64_t i = 0; i < count_; ++i) {
        float* row = scores + i * kScoresStep;
        for (int64_t at = 0; at < kKeysInBlock; at += kLanes)
          StoreFloats(Scores(LoadFloats(row + at), LoadFloats(&biases[i * kKeysInBlock + at])),
                      row + at);
        const float before = std::exchange(greatest[i], std::max(greatest[i], MaxOfRow(row)));
        const Floats top = Finite(Splat(greatest[i]));
        const Floats fade = Fade(top - Splat(before));
        Floats sum = hn::Zero(df);
        for (int64_t at = 0; at < kKeysInBlock; at += kLanes) {
          const Floats weights = Fade(top - LoadFloats(row + at));
          StoreFloats(weights, row + at);
          sum += weights;
        }
        sums[i] = sums[i] * hn::GetLane(fade) + SumOf(sum);
        for (float* out = outs + i * out_step; out != outs + (i + 1) * out_step; out += kLanes)
          StoreFloats(LoadFloats(out) * fade, out);
      }
      // A value that no query sees may be anything, so it must not be multiplied even by 0.
      for (int64_t begin = range.begin, end = 0; begin < range.end; begin = end + 1) {
        for (end = begin; end < range.end && seen[end] == 0;) ++end;
        AddScaledRows({scores + begin, kScoresStep, outs, out_step, count_},
                      values_.From(first + begin, 0), end - begin, width_);
      }
    }
    for (int64_t i = 0; i < count_; ++i) Finish(i, greatest[i], sums[i], outs + i * out_step);
  }

  // With many, the queries lie along the lanes, so that the softmax needs no sums across them.
  void RunByPanel() const {
    const int64_t lanes = RoundUp(count_, kLanes);
    const int64_t line_step = RoundUp(std::max(depth_, width_ + kTileRows), kLanes);
    const Scratch<float> lines((kKeysInBlock + kTileRows) * line_step);
    const Scratch<float> biases((kPanelWidth + 1) * kKeysInBlock);
    const Scratch<float> panels((2 * line_step + 2 * kKeysInBlock + kTileRows + 2) * kPanelWidth);
    const float* seen = &biases[lanes * kKeysInBlock];
    float* queries = panels.data();
    float* outs = queries + line_step * kPanelWidth;
    float* sums = outs + line_step * kPanelWidth;
    float* greatest = sums + kPanelWidth;
    float* turned_biases = greatest + kPanelWidth;
    float* scores = turned_biases + kKeysInBlock * kPanelWidth;
    std::fill(outs, greatest, 0.0F);
    std::fill_n(greatest, kPanelWidth, -INFINITY);
    std::fill(&biases[count_ * kKeysInBlock], &biases[lanes * kKeysInBlock], -INFINITY);
    std::fill_n(lines.data(), (kKeysInBlock + kTileRows) * line_step, 0.0F);
    for (int64_t i = 0; i < count_; ++i)
      WidenRows(queries_[i].query, 1, depth_, &lines[i * line_step], 0);
    TransposeSquares(lines.data(), line_step, lanes, depth_, queries, kPanelWidth);

    const int64_t end_key = queries_[count_ - 1].end_key;
    for (int64_t first = queries_[0].first_key; first < end_key; first += kKeysInBlock) {
      const KeyRange range =
          WriteBiases(first, std::min(kKeysInBlock, end_key - first), biases.data());
      const int64_t keys = range.end - range.begin;
      if (keys == 0) continue;
      TransposeSquares(biases.data(), kKeysInBlock, lanes, range.end, turned_biases, kPanelWidth);
      WidenRows(keys_.From(first + range.begin, 0), keys, depth_, lines.data(), line_step);
      for (int64_t key = 0; key < keys; key += kTileRows) {
        MultiplyTile({&lines[key * line_step], line_step, 1}, queries, depth_, lanes,
                     scores + key * kPanelWidth, kPanelWidth, false);
      }
      for (int64_t at = 0; at < lanes; at += kLanes) {
        const Floats fade = Weigh(scores + at, turned_biases + range.begin * kPanelWidth + at, keys,
                                  greatest + at, sums + at);
        if (hn::AllTrue(df, fade == Splat(1))) continue;
        for (float* out = outs + at; out < outs + width_ * kPanelWidth; out += kPanelWidth)
          StoreFloats(LoadFloats(out) * fade, out);
      }
      WidenRows(values_.From(first + range.begin, 0), keys, width_, lines.data(), line_step);
      for (int64_t key = 0; key < keys; ++key) {
        if (seen[range.begin + key] != 0) std::fill_n(&lines[key * line_step], width_, 0.0F);
      }
      for (int64_t row = 0; row < width_; row += kTileRows) {
        MultiplyTile({&lines[row], 1, line_step}, scores, keys, lanes, outs + row * kPanelWidth,
                     kPanelWidth, true);
      }
    }
    TransposeSquares(outs, kPanelWidth, width_, lanes, lines.data(), line_step);
    for (int64_t i = 0; i < count_; ++i) Finish(i, greatest[i], sums[i], &lines[i * line_step]);
  }

  // Turns the products of a vector of queries into weights. Returns the factor of the earlier ones.
  HWY_INLINE Floats Weigh(float* scores, const float* biases, int64_t keys, float* greatest,
                          float* sums) const {
    const Floats before = LoadFloats(greatest);
    Floats top = before;
    for (int64_t at = 0; at < keys * kPanelWidth; at += kPanelWidth) {
      const Floats score = Scores(LoadFloats(scores + at), LoadFloats(biases + at));
      StoreFloats(score, scores + at);
      top = hn::Max(top, score);
    }
    StoreFloats(top, greatest);
    top = Finite(top);
    Floats sum = hn::Zero(df);
    for (int64_t at = 0; at < keys * kPanelWidth; at += kPanelWidth) {
      const Floats weights = Fade(top - LoadFloats(scores + at));
      StoreFloats(weights, scores + at);
      sum += weights;
    }
    const Floats fade = Fade(top - before);
    StoreFloats(hn::MulAdd(LoadFloats(sums), fade, sum), sums);
    return fade;
  }

  float scale_;
  int64_t count_;
  int64_t depth_;  // of a query or a key
  int64_t width_;  // of a value or an output
  Matrix keys_;
  Matrix values_;
  union {
    // Only the first count_ are ever set, as clearing the rest would cost a short call much.
    Query queries_[kPanelWidth];
  };
};

void RunAttention(const AttentionStep& step, std::span<const TensorView> views) {
  const TensorView& query = views[AttentionStep::kQuery];
  const TensorView& key = views[AttentionStep::kKey];
  if (query.Count() == 0) return;
  const int64_t key_heads = key.dims[1];
  const int64_t queries = query.dims[1] / key_heads * query.dims[2];
  const int64_t groups = DivideUp(queries, kPanelWidth);
  const int64_t work = std::min(queries, kPanelWidth) * (key.dims[2] + 1) * query.dims[3];
  const int64_t heads = query.dims[0] * key_heads;
  ShareOut(heads * groups, DivideUp(kLeastSharedAttention, work), [&](int64_t begin, int64_t end) {
    for (int64_t item = begin; item < end; ++item) {
      // Under a causal mask the later queries cost more, so early and late ones alternate.
      const int64_t turn = item % groups;
      const int64_t first = (turn % 2 == 0 ? groups - 1 - turn / 2 : turn / 2) * kPanelWidth;
      const int64_t head = item / groups;
      QueryGroup(step, views, head / key_heads, head % key_heads, first,
                 std::min(kPanelWidth, queries - first))
          .Run();
    }
  });
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(RunAttention);

void native::Run(const AttentionStep& step, const BoundStep& bound) {
  HWY_DYNAMIC_DISPATCH(RunAttention)(step, bound.views);
}

}  // namespace foothill
#endif
