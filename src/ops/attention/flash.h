// Infer and Build for attention in training, and its gradients.
#pragma once

#include <algorithm>

#include "ops/attention/masks.h"
#include "ops/attention/rows.h"
#include "ops/term.h"

namespace foothill {

// The call's tensors as (batch, heads, length, depth), whatever their layout.
template <class Args>
class FlashCall {
 public:
  explicit FlashCall(const Args& args) : args_(args) {
    RefuseUnbuilt({args.realShift, args.dropMask, args.paddingMask});
    if (args.keepProb != 1)
      FailInvalid("keepProb is {}; dropout is not built in Foothill's attention", args.keepProb);
    RequireWithin("sparseMode", args.sparseMode, 0, 4);
    RequireWithin("headNum", args.headNum, 1, INT32_MAX);
    query = ByHeads(args.query, args.headNum);
    RequireWithin("the length of a head", query.dims[3], 1, kMaxViewSize);
    const int64_t key_heads = args.inputLayout.size() == 4 ? ByHeads(args.key, 1).dims[1]
                                                           : args.key.dims[2] / query.dims[3];
    key = ByHeads(args.key, std::max<int64_t>(key_heads, 1));
    value = ByHeads(args.value, std::max<int64_t>(key_heads, 1));
    if (query.dims[1] != args.headNum || key_heads == 0 || args.headNum % key_heads != 0 ||
        key.dims[0] != query.dims[0] || key.dims[3] != query.dims[3] ||
        !std::ranges::equal(key.shape().first(3), value.shape().first(3))) {
      FailInvalid(
          "query, key and value have the shapes {}, {} and {}, which do not suit {} heads in "
          "layout {}",
          ShapeText(args.query.shape()), ShapeText(args.key.shape()), ShapeText(args.value.shape()),
          args.headNum, args.inputLayout);
    }
    step = SparseStep(args, args.attenMask != nullptr, key.dims[2] - query.dims[2]);
    if (args.attenMask != nullptr && args.sparseMode < 2)
      mask = PairsOf(*args.attenMask, ForEachQuery(key.dims[2]), false);
  }

  Tensor ByHeads(const Argument& tensor, int64_t heads) const {
    const std::string& layout = args_.inputLayout;
    RequireRank(tensor, layout.size(), layout.size());
    if (layout.size() == 4) return layout == "BNSD" ? Tensor(tensor) : Transposed(tensor, 1, 2);
    if (tensor.dims[2] % heads != 0)
      FailInvalid("{} has shape {}, which does not have {} heads", tensor.Name(),
                  ShapeText(tensor.shape()), heads);
    const Tensor split = Split(tensor, 2, heads, tensor.dims[2] / heads);
    return Transposed(layout == "SBH" ? Transposed(split, 0, 1) : split, 1, 2);
  }

  Shape ForEachQuery(int64_t length) const {
    return {query.dims[0], query.dims[1], query.dims[2], length};
  }

  Shape OutShape() const {
    Shape shape(args_.query.shape());
    shape[shape.size() - 1] = CheckedProduct(value.dims[3], shape.size() == 3 ? args_.headNum : 1);
    return shape;
  }

  Tensor query;
  Tensor key;
  Tensor value;
  Tensor mask = kAbsent;
  AttentionStep step;

 private:
  const Args& args_;
};

inline constexpr int64_t kCopiesOfStatistic = 8;

inline void Infer(const FlashAttentionScoreArguments& args, Outputs& outputs) {
  const FlashCall call(args);
  for (const Argument* out : {&args.softmaxMax, &args.softmaxSum})
    outputs.Shaped(out, call.ForEachQuery(kCopiesOfStatistic), ACL_FLOAT);
  if (args.softmaxOut != nullptr) outputs.Accept(*args.softmaxOut);
  outputs.Expect(args.attentionOut, {.like = call.OutShape().AsView(),
                                     .dtype = args.query.dtype,
                                     .shape_reason = "a row for each query"});
}

inline void Build(const FlashAttentionScoreArguments& args, Plan& plan) {
  const FlashCall call(args);
  const Tensor logs = plan.PrivateTemporary(ACL_FLOAT, call.query.shape().first(3));
  plan.Add(call.step,
           {Read(call.query), Read(call.key), Read(call.value), Read(kAbsent), Read(call.mask),
            Write(call.ByHeads(args.attentionOut, args.headNum)), Write(logs)});
  plan.Copy(Inserted(logs, 3),
            Reshaped(plan, args.softmaxMax, call.ForEachQuery(kCopiesOfStatistic)));
  plan.Fill(args.softmaxSum, 1);
}

inline void Infer(const FlashAttentionScoreGradArguments& args, Outputs& outputs) {
  const FlashCall call(args);
  for (const Argument* given : {&args.dy, &args.attentionIn})
    RequireShape(*given, call.OutShape(), "a row for each query");
  for (const Argument* given : {&args.softmaxMax, &args.softmaxSum})
    RequireShape(*given, call.ForEachQuery(kCopiesOfStatistic), "as the forward call wrote it");
  outputs.Like(args.dq, args.query);
  outputs.Like(args.dk, args.key);
  outputs.Like(args.dv, args.value);
  if (args.dpse != nullptr) outputs.Accept(*args.dpse);
}

// Returns 1 where a query does not see a key because it is outside the band.
inline Tensor OutsideBand(Plan& plan, const AttentionStep& step, int64_t queries, int64_t keys) {
  std::vector<float> by_distance(queries + keys);
  for (int64_t distance = 1 - queries; distance < keys; ++distance)
    by_distance[distance + queries - 1] =
        distance < step.least_distance || distance > step.most_distance ? 1 : 0;
  return Flipped(Windows(plan.Constant(ACL_FLOAT, by_distance), 0, queries, 1, keys, 1), 0);
}

inline void Build(const FlashAttentionScoreGradArguments& args, Plan& plan) {
  const FlashCall call(args);
  const int64_t key_heads = call.key.dims[1];
  const int64_t sharers = args.headNum / key_heads;
  const int64_t queries = call.query.dims[2];
  const int64_t keys = call.key.dims[2];
  if (call.query.Count() == 0 || call.value.Count() == 0) {
    for (const Argument* out : {&args.dq, &args.dk, &args.dv}) plan.Fill(*out, 0);
    return;
  }
  const Term outside(plan, OutsideBand(plan, call.step, queries, keys));
  for (int64_t item = 0; item < call.query.dims[0] * key_heads; ++item) {
    const auto of_queries = [&](const Tensor& whole) {
      return Narrowed(Selected(whole, 0, item / key_heads), 0, item % key_heads * sharers, sharers);
    };
    const auto of_keys = [&](const Tensor& whole) {
      return Selected(Selected(whole, 0, item / key_heads), 0, item % key_heads);
    };
    const auto rows = [&](const Tensor& heads) {
      return Reshaped(plan, heads, Shape{sharers * queries, heads.dims[2]});
    };
    const auto by_key = [&](const Tensor& left, const Tensor& right) {
      const Tensor product = plan.PrivateTemporary(ACL_FLOAT, Shape{sharers, queries, keys});
      AddGemm(plan, left, Transposed(of_keys(right), 0, 1), kAbsent, product);
      return Term(plan, product);
    };
    const auto statistic = [&](const Tensor& whole) {
      return Term(plan, Narrowed(of_queries(whole), 2, 0, 1));
    };
    const Tensor q = of_queries(call.query);
    const Term g(plan, of_queries(call.ByHeads(args.dy, args.headNum)));
    const Term hidden = call.mask.Count() != 0 ? outside + g.Of(of_queries(call.mask)) : outside;
    const Term weights = hidden.Choose(
        g.Of(0), (by_key(q, call.key) * args.scaleValue - statistic(args.softmaxMax)).Exp() /
                     statistic(args.softmaxSum));
    const Term along_out = (g * g.Of(of_queries(call.ByHeads(args.attentionIn, args.headNum))))
                               .Reduce(DimensionsFrom(2, 3));
    const Tensor slopes =
        (weights * (by_key(g.Value(), call.value) - along_out) * args.scaleValue).Value();
    AddGemm(plan, slopes, of_keys(call.key), kAbsent,
            of_queries(call.ByHeads(args.dq, args.headNum)));
    AddGemm(plan, Transposed(rows(slopes), 0, 1), rows(q), kAbsent,
            of_keys(call.ByHeads(args.dk, key_heads)));
    AddGemm(plan, Transposed(rows(weights.Value()), 0, 1), rows(g.Value()), kAbsent,
            of_keys(call.ByHeads(args.dv, key_heads)));
  }
}

}  // namespace foothill
