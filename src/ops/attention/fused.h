// Infer and Build for fused attention.
#pragma once

#include <algorithm>
#include <cmath>

#include "ops/attention/masks.h"

namespace foothill {

// NOLINTBEGIN(readability-identifier-naming): these are the names of the rows' arguments.
struct AttentionForm {
  const Argument& query;
  std::span<const Argument> key;
  std::span<const Argument> value;
  const Argument* pseShift;
  const Argument* attenMask;
  const Argument& attentionOut;
  const std::vector<int64_t>* actualSeqLengthsKv;
  int64_t numHeads;
  int64_t numKeyValueHeads;
  double scaleValue;
  const std::string& inputLayout;
  const std::vector<int64_t>* actualSeqLengths = nullptr;
  int64_t sparseMode = 0;
  int64_t preTokens = kMaxViewSize;
  int64_t nextTokens = kMaxViewSize;
  const Argument* softmaxLse = nullptr;
  bool softmaxLseFlag = false;
};
// NOLINTEND(readability-identifier-naming)

// The call's tensors as (batch, heads, length, depth), whatever their layout.
class AttentionCall {
 public:
  explicit AttentionCall(const AttentionForm& args) : args_(args) {
    RequireWithin("numHeads", args.numHeads, 1, INT32_MAX);
    RequireWithin("numKeyValueHeads", args.numKeyValueHeads, 0, args.numHeads);
    key_heads_ = args.numKeyValueHeads == 0 ? args.numHeads : args.numKeyValueHeads;
    if (args.numHeads % key_heads_ != 0)
      FailInvalid("numHeads is {}; it must be a multiple of numKeyValueHeads, which is {}",
                  args.numHeads, key_heads_);
    query_ = ByHeads(args.query, args.numHeads);
    if (args.key.size() != args.value.size() || args.key.empty() ||
        (args.key.size() != 1 && std::ssize(args.key) != batches())) {
      FailInvalid(
          "key has {} tensors and value has {}; both must have one, or one for each of {} batches",
          args.key.size(), args.value.size(), batches());
    }
  }

  void Infer(Outputs& outputs) const {
    RequireWithin("sparseMode", args_.sparseMode, 0, 4);
    if (query_.dims[3] == 0)
      FailInvalid("query has shape {}; its heads must not be empty",
                  ShapeText(args_.query.shape()));
    const int64_t width = ByHeads(args_.value[0], key_heads_).dims[3];
    for (size_t i = 0; i < args_.key.size(); ++i) {
      const int64_t keys = ByHeads(args_.key[i], key_heads_).dims[2];
      const int64_t own = args_.key.size() == 1 ? batches() : 1;
      RequireShape(args_.key[i], InLayout({own, key_heads_, keys, query_.dims[3]}),
                   "to suit query");
      RequireShape(args_.value[i], InLayout({own, key_heads_, keys, width}), "to suit key");
      if (args_.pseShift != nullptr) PerPair(*args_.pseShift, keys);
      if (ReadsMask()) PerPair(*args_.attenMask, keys);
    }
    for (int64_t batch = 0; IsRagged() && batch < batches(); ++batch) {
      QueriesOf(batch);
      KeysOf(batch);
    }
    if (args_.sparseMode != 0 && queries() > 1 && args_.attenMask == nullptr)
      Fail(ACLNN_ERR_PARAM_NULLPTR, "attenMask is null, but sparseMode {} needs it",
           args_.sparseMode);
    Shape out{batches(), args_.numHeads, queries(), width};
    out = args_.inputLayout == "BNSD_BSND" ? Shape{out[0], out[2], out[1], out[3]} : InLayout(out);
    outputs.Expect(
        args_.attentionOut,
        {.like = out.AsView(), .dtype = args_.query.dtype, .shape_reason = "a row for each query"});
    if (args_.softmaxLse == nullptr) {
      if (args_.softmaxLseFlag)
        Fail(ACLNN_ERR_PARAM_NULLPTR, "softmaxLse is null, but softmaxLseFlag is set");
    } else if (args_.softmaxLseFlag) {
      outputs.Expect(*args_.softmaxLse,
                     {.like = Shape{batches(), args_.numHeads, queries(), 1}.AsView(),
                      .dtype = ACL_FLOAT,
                      .shape_reason = "one for each query of each head"});
    } else {
      outputs.Accept(*args_.softmaxLse);
    }
  }

  void Build(Plan& plan) const {
    if (query_.Count() == 0) return;
    if (!IsRagged()) return AddBatches(plan, 0, batches());
    for (int64_t batch = 0; batch < batches(); ++batch) AddBatches(plan, batch, 1);
  }

 private:
  int64_t batches() const { return query_.dims[0]; }
  int64_t queries() const { return query_.dims[2]; }
  bool HasHeadsFirst() const { return args_.inputLayout.starts_with("BNSD"); }

  bool IsRagged() const {
    return args_.key.size() > 1 || args_.actualSeqLengths != nullptr ||
           args_.actualSeqLengthsKv != nullptr;
  }
  bool ReadsMask() const {
    return args_.attenMask != nullptr && (args_.sparseMode < 2 || queries() == 1);
  }

  Shape InLayout(Shape shape) const {
    if (HasHeadsFirst()) return shape;
    if (args_.inputLayout == "BSH") return {shape[0], shape[2], CheckedProduct(shape[1], shape[3])};
    return {shape[0], shape[2], shape[1], shape[3]};
  }

  Tensor ByHeads(const Argument& tensor, int64_t heads) const {
    const size_t rank = args_.inputLayout == "BSH" ? 3 : 4;
    RequireRank(tensor, rank, rank);
    Tensor view = rank == 3 ? Split(tensor, 2, heads, tensor.dims[2] / heads) : Tensor(tensor);
    const bool is_turned_out = &tensor == &args_.attentionOut && args_.inputLayout == "BNSD_BSND";
    if (!HasHeadsFirst() || is_turned_out) view = Transposed(view, 1, 2);
    if (view.dims[1] == heads && view.Count() == tensor.Count()) return view;
    FailInvalid("{} has shape {}, which in layout {} does not have {} heads", tensor.Name(),
                ShapeText(tensor.shape()), args_.inputLayout, heads);
  }

  Tensor PerPair(const Argument& given, int64_t keys) const {
    return PairsOf(given, {batches(), args_.numHeads, queries(), keys}, queries() == 1);
  }

  int64_t ActualLength(const std::vector<int64_t>* lengths, std::string_view name, int64_t batch,
                       int64_t whole) const {
    if (lengths == nullptr || lengths->empty()) return whole;
    if (lengths->size() != 1 && std::ssize(*lengths) < batches())
      FailInvalid("{} has {} elements; it must have one, or one for each of {} batches", name,
                  lengths->size(), batches());
    const int64_t length = (*lengths)[lengths->size() == 1 ? 0 : batch];
    if (length < 0 || length > whole)
      FailInvalid("{} has a length of {}; it must be from 0 to {}", name, length, whole);
    return length;
  }

  // Ascend ignores the actual length of a single query.
  int64_t QueriesOf(int64_t batch) const {
    return queries() == 1
               ? 1
               : ActualLength(args_.actualSeqLengths, "actualSeqLengths", batch, queries());
  }

  int64_t KeysOf(int64_t batch) const {
    const Tensor keys = ByHeads(args_.key[args_.key.size() == 1 ? 0 : batch], key_heads_);
    return ActualLength(args_.actualSeqLengthsKv, "actualSeqLengthsKv", batch, keys.dims[2]);
  }

  AttentionStep StepFor(int64_t query_count, int64_t key_count) const {
    return SparseStep(args_, args_.attenMask != nullptr && queries() != 1, key_count - query_count);
  }

  // These batches all have the same lengths.
  void AddBatches(Plan& plan, int64_t first, int64_t count) const {
    const int64_t query_count = QueriesOf(first);
    const int64_t key_count = KeysOf(first);
    const auto of_queries = [&](const Tensor& whole) {
      return Narrowed(Narrowed(whole, 0, first, count), 2, 0, query_count);
    };
    const auto of_keys = [&](std::span<const Argument> list) {
      const Tensor whole = ByHeads(list[list.size() == 1 ? 0 : first], key_heads_);
      return Narrowed(Narrowed(whole, 0, list.size() == 1 ? first : 0, count), 2, 0, key_count);
    };
    const auto written = [&](const Tensor& whole, Real unused) {
      const Tensor own = Narrowed(whole, 0, first, count);
      if (query_count < queries())
        plan.Fill(Narrowed(own, 2, query_count, queries() - query_count), unused);
      return of_queries(whole);
    };
    plan.Add(StepFor(query_count, key_count),
             {Read(of_queries(query_)), Read(of_keys(args_.key)), Read(of_keys(args_.value)),
              Read(args_.pseShift != nullptr ? of_queries(PerPair(*args_.pseShift, key_count))
                                             : kAbsent),
              Read(ReadsMask() ? of_queries(PerPair(*args_.attenMask, key_count)) : kAbsent),
              Write(written(ByHeads(args_.attentionOut, args_.numHeads), 0)),
              Write(args_.softmaxLseFlag ? written(Selected(*args_.softmaxLse, 3, 0), -INFINITY)
                                         : kAbsent)});
  }

  AttentionForm args_;
  int64_t key_heads_ = 1;
  Tensor query_;
};

template <class Args>
concept InferenceRow = NameHas<Args>("FusedInferAttention") || NameHas<Args>(
    "PromptFlash") || NameHas<Args>("IncreFlash");

template <InferenceRow Args>
AttentionForm FormOf(const Args& args) {
  AttentionForm form{args.query,
                     args.all.List(1),
                     args.all.List(2),
                     args.pseShift,
                     args.attenMask,
                     args.attentionOut,
                     args.actualSeqLengthsKv,
                     args.numHeads,
                     args.numKeyValueHeads,
                     args.scaleValue,
                     args.inputLayout};
  if constexpr (requires { args.sparseMode; }) {
    form.actualSeqLengths = args.actualSeqLengths;
    form.sparseMode = args.sparseMode;
    form.preTokens = args.preTokens;
    form.nextTokens = args.nextTokens;
  }
  if constexpr (requires { args.softmaxLse; }) {
    form.softmaxLse = args.softmaxLse;
    form.softmaxLseFlag = args.softmaxLseFlag;
  }
  return form;
}

template <InferenceRow Args>
void Infer(const Args& args, Outputs& outputs) {
  // The optional inputs after the mask are for quantising, paging and the like.
  for (size_t i = 5; i < args.all.values.size(); ++i) {
    if (args.all.op->parameters[i].IsRead()) RefuseUnbuilt({args.all.OptionalTensor(i)});
  }
  AttentionCall(FormOf(args)).Infer(outputs);
}

template <InferenceRow Args>
void Build(const Args& args, Plan& plan) {
  AttentionCall(FormOf(args)).Build(plan);
}

}  // namespace foothill
