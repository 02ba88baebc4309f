// The masks and sparse modes that both kinds of attention have.
#pragma once

#include <algorithm>

#include "ops/attention/rows.h"

namespace foothill {

// Returns a mask or a bias as (batch, heads, queries, keys). It may have more of the last two. With
// `may_be_by_batch`, two dimensions may be (batch, keys).
inline Tensor PairsOf(const Argument& given, Shape pairs, bool may_be_by_batch) {
  RequireRank(given, 2, 4);
  Tensor view = given;
  if (view.rank == 2) view = Inserted(view, may_be_by_batch && given.dims[0] == pairs[0] ? 1 : 0);
  if (view.rank == 3) view = Inserted(view, 1);
  const auto fits = [&](size_t dim) {
    return view.dims[dim] == 1 ||
           (dim < 2 ? view.dims[dim] == pairs[dim] : view.dims[dim] >= pairs[dim]);
  };
  if (!fits(0) || !fits(1) || !fits(2) || view.dims[3] < pairs[3]) {
    FailInvalid(
        "{} has shape {}, which does not cover {} batches of {} heads, {} queries and {} keys",
        given.Name(), ShapeText(given.shape()), pairs[0], pairs[1], pairs[2], pairs[3]);
  }
  view.dims[2] = std::min(view.dims[2], pairs[2]);
  view.dims[3] = pairs[3];
  return Expanded(view, pairs);
}

// `more_keys` is the number of keys less that of the queries.
template <class Args>
AttentionStep SparseStep(const Args& args, bool has_band, int64_t more_keys) {
  AttentionStep step{.scale = static_cast<float>(args.scaleValue)};
  const int64_t mode = args.sparseMode;
  if (!has_band || mode == 1) return step;
  const auto bounded = [](int64_t tokens) {
    return std::clamp(tokens, -kMaxViewSize, kMaxViewSize);
  };
  const int64_t shift = mode >= 3 ? more_keys : 0;
  const bool is_band = mode == 0 || mode == 4;
  if (is_band) step.least_distance = shift - bounded(args.preTokens);
  step.most_distance = shift + (is_band ? bounded(args.nextTokens) : 0);
  return step;
}

}  // namespace foothill
