// Infer and Build for attention in training, and its gradients.
#pragma once

#include <algorithm>

#include "ops/attention/masks.h"
#include "ops/attention/rows.h"
#include "ops/dropout.h"
#include "ops/routine.h"
#include "ops/term.h"

namespace foothill {

// The call's tensors as (batch, heads, length, depth), whatever their layout.
template <class Args>
class FlashCall {
 public:
  explicit FlashCall(const Args& args) : args_(args) {
    RefuseUnbuilt({args.realShift, args.paddingMask});
    if (!(args.keepProb >= 0 && args.keepProb <= 1))
      FailInvalid("keepProb is {}; it must be from 0 to 1", args.keepProb);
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
    if (args.keepProb == 1) return;
    if (args.dropMask == nullptr)
      Fail(ACLNN_ERR_PARAM_NULLPTR, "dropMask is null, but keepProb is below 1");
    RequireBitFor(*args.dropMask, CheckedProduct(CountBefore(query, 3), key.dims[2]));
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

// Returns 1 where a query does not see a key because it is outside the band.
inline Tensor OutsideBand(Plan& plan, const AttentionStep& step, int64_t queries, int64_t keys) {
  std::vector<float> by_distance(queries + keys);
  for (int64_t distance = 1 - queries; distance < keys; ++distance)
    by_distance[distance + queries - 1] =
        distance < step.least_distance || distance > step.most_distance ? 1 : 0;
  return Flipped(Windows(plan.Constant(ACL_FLOAT, by_distance), 0, queries, 1, keys, 1), 0);
}

// Goes through the heads that share a key head, for work that needs all their scores in memory.
template <class Args>
class HeadGroup {
 public:
  HeadGroup(const Args& args, const FlashCall<Args>& call, Plan& plan)
      : call_(call),
        plan_(plan),
        keep_(args.keepProb),
        outside_(plan, OutsideBand(plan, call.step, call.query.dims[2], call.key.dims[2])),
        kept_(keep_ == 1
                  ? kAbsent
                  : UnpackedBits(plan, *args.dropMask, call.ForEachQuery(call.key.dims[2]))) {}

  bool Next() { return ++item_ < call_.key.dims[0] * call_.key.dims[1]; }

  Tensor OfKeys(const Tensor& whole) const {
    return Selected(Selected(whole, 0, item_ / whole.dims[1]), 0, item_ % whole.dims[1]);
  }

  Tensor OfQueries(const Tensor& whole) const {
    return OfKeys(Split(whole, 1, call_.key.dims[1], whole.dims[1] / call_.key.dims[1]));
  }

  // Multiplies each row of `left` by each of the group's rows of `keys`.
  Term ByKey(const Tensor& left, const Tensor& keys) const {
    const Tensor product =
        plan_.PrivateTemporary(ACL_FLOAT, Shape{left.dims[0], left.dims[1], keys.dims[2]});
    AddGemm(plan_, left, Transposed(OfKeys(keys), 0, 1), kAbsent, product);
    return {plan_, product};
  }

  Term Weights(const Tensor& maxima, const Tensor& sums) const {
    const auto statistic = [&](const Tensor& whole) {
      return outside_.Of(Narrowed(
          OfQueries(Reshaped(plan_, whole, call_.ForEachQuery(kCopiesOfStatistic))), 2, 0, 1));
    };
    const Term hidden =
        call_.mask.Count() != 0 ? outside_ + outside_.Of(OfQueries(call_.mask)) : outside_;
    const Term scores = ByKey(OfQueries(call_.query), call_.key) * call_.step.scale;
    return hidden.Choose(hidden.Of(0), (scores - statistic(maxima)).Exp() / statistic(sums));
  }

  // The term's value is worked out once, however often this is called.
  Term Dropped(const Term& pairs) const {
    if (keep_ == 1) return pairs.Of(pairs.Value());
    return pairs.Of(OfQueries(kept_)).Choose(pairs / keep_, pairs.Of(0));
  }

 private:
  const FlashCall<Args>& call_;
  Plan& plan_;
  double keep_;
  Term outside_;
  Tensor kept_;
  int64_t item_ = -1;
};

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
  if (args.keepProb == 1 || call.query.Count() == 0 || call.value.Count() == 0) return;
  for (HeadGroup group(args, call, plan); group.Next();)
    AddGemm(plan, group.Dropped(group.Weights(args.softmaxMax, args.softmaxSum)).Value(),
            group.OfKeys(call.value), kAbsent,
            group.OfQueries(call.ByHeads(args.attentionOut, args.headNum)));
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

inline void Build(const FlashAttentionScoreGradArguments& args, Plan& plan) {
  const FlashCall call(args);
  if (call.query.Count() == 0 || call.value.Count() == 0) {
    for (const Argument* out : {&args.dq, &args.dk, &args.dv}) plan.Fill(*out, 0);
    return;
  }
  const int64_t key_heads = call.key.dims[1];
  for (HeadGroup group(args, call, plan); group.Next();) {
    const Term g(plan, group.OfQueries(call.ByHeads(args.dy, args.headNum)));
    const Term weights = group.Weights(args.softmaxMax, args.softmaxSum);
    const Term along_out = (g * g.Of(group.OfQueries(call.ByHeads(args.attentionIn, args.headNum))))
                               .Reduce(DimensionsFrom(2, 3));
    const Tensor slopes =
        (weights * (group.Dropped(group.ByKey(g.Value(), call.value)) - along_out) *
         args.scaleValue)
            .Value();
    const auto rows = [&](const Tensor& heads) {
      return Reshaped(plan, heads, Shape{heads.dims[0] * heads.dims[1], heads.dims[2]});
    };
    AddGemm(plan, slopes, group.OfKeys(call.key), kAbsent,
            group.OfQueries(call.ByHeads(args.dq, args.headNum)));
    AddGemm(plan, Transposed(rows(slopes), 0, 1), rows(group.OfQueries(call.query)), kAbsent,
            group.OfKeys(call.ByHeads(args.dk, key_heads)));
    AddGemm(plan, Transposed(rows(group.Dropped(weights).Value()), 0, 1), rows(g.Value()), kAbsent,
            group.OfKeys(call.ByHeads(args.dv, key_heads)));
  }
}

}  // namespace foothill
