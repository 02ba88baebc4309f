// Infer and Build for the indexing family.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/comparison/rows.h"
#include "ops/indexing/rows.h"
#include "ops/term.h"

namespace foothill {

// Returns the shape of `table` with `dims` in place of one dimension.
inline Shape PickedShape(const TensorView& table, size_t dim, std::span<const int64_t> dims) {
  return Shape(table.shape().first(dim)).Append(dims).Append(table.shape().subspan(dim + 1));
}

inline void ExpectPicks(const Argument& table, int64_t dim, const TensorView& index,
                        const Argument& out, Outputs& outputs) {
  const Shape shape = PickedShape(WithDimensions(table), DimensionOf(table, dim), index.shape());
  outputs.Expect(
      out, {.like = shape.AsView(),
            .dtype = table.dtype,
            .shape_reason = "with the index's shape in place of the dimension that it picks from"});
}

inline void Infer(const GatherV2Arguments& args, Outputs& outputs) {
  ExpectPicks(args.self, args.dim, args.index, args.out, outputs);
}

inline void Build(const GatherV2Arguments& args, Plan& plan) {
  AddGather(plan, WithDimensions(args.self), DimensionOf(args.self, args.dim), args.index,
            args.out);
}

inline void Infer(const IndexSelectArguments& args, Outputs& outputs) {
  RequireRank(args.index, 0, 1);
  const bool is_single = args.self.rank == 0 && args.index.Count() == 1;
  ExpectPicks(args.self, args.dim, is_single ? TensorView() : WithDimensions(args.index), args.out,
              outputs);
}

inline void Build(const IndexSelectArguments& args, Plan& plan) {
  AddGather(plan, WithDimensions(args.self), DimensionOf(args.self, args.dim),
            WithDimensions(args.index), WithDimensions(args.out));
}

inline void Infer(const EmbeddingArguments& args, Outputs& outputs) {
  RequireRank(args.weight, 2, 2);
  ExpectPicks(args.weight, 0, args.indices, args.out, outputs);
}

inline void Build(const EmbeddingArguments& args, Plan& plan) {
  AddGather(plan, args.weight, 0, args.indices, args.out);
}

// Along every dimension but `dim`, if there is one, the index must be no longer than the tensor.
inline void RequireIndexWithin(const Argument& index, const Argument& tensor,
                               std::optional<size_t> dim) {
  const Tensor inner = WithDimensions(index);
  const Tensor outer = WithDimensions(tensor);
  bool fits = inner.rank == outer.rank;
  for (size_t i = 0; i < inner.rank; ++i)
    fits = fits && (i == dim || inner.dims[i] <= outer.dims[i]);
  if (fits || index.Count() == 0) return;
  FailInvalid("index has shape {}, which does not fit within {}'s {}", ShapeText(index.shape()),
              tensor.Name(), ShapeText(tensor.shape()));
}

// Returns the part of a tensor that the index covers, which is all of it along `dim`.
inline Tensor CoveredBy(const Tensor& index, const Tensor& tensor, std::optional<size_t> dim) {
  Tensor part = WithDimensions(tensor);
  for (size_t i = 0; i < part.rank; ++i) {
    if (i != dim) part.dims[i] = index.dims[i];
  }
  return part;
}

inline void Infer(const GatherArguments& args, Outputs& outputs) {
  RequireIndexWithin(args.index, args.self, DimensionOf(args.self, args.dim));
  outputs.Expect(args.out,
                 {.like = args.index, .dtype = args.self.dtype, .shape_reason = "like index"});
}

inline void Build(const GatherArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const size_t dim = DimensionOf(args.self, args.dim);
  const Tensor index = WithDimensions(args.index);
  plan.Add(IndexStep{IndexStep::Kind::kGather, dim},
           {Read(CoveredBy(index, args.self, dim)), Read(index), Write(WithDimensions(args.out))});
}

// Returns the output, once it holds the elements of self.
template <class Args>
Tensor StartedFromSelf(const Args& args, Plan& plan) {
  if (!args.all.op->is_in_place) plan.Copy(args.self, args.out);
  return WithDimensions(args.out);
}

template <class Args>
void InferReplacement(const Args& args, Outputs& outputs) {
  RequireRank(args.index, 0, 1);
  const Shape shape = PickedShape(WithDimensions(args.self), DimensionOf(args.self, args.dim),
                                  WithDimensions(args.index).shape());
  if (!std::ranges::equal(WithDimensions(args.source).shape(), shape))
    RequireShape(args.source, shape, "self's shape with the index's length along dim");
  outputs.Like(args.out, args.self);
}

inline void Infer(const IndexCopyArguments& args, Outputs& outputs) {
  InferReplacement(args, outputs);
}

inline void Build(const IndexCopyArguments& args, Plan& plan) {
  const size_t dim = DimensionOf(args.self, args.dim);
  const Tensor list = WithDimensions(args.source);
  AddScatter(plan, StartedFromSelf(args, plan), dim,
             SpreadIndex(WithDimensions(args.index), dim, list), list);
}

inline void Infer(const IndexFillTensorArguments& args, Outputs& outputs) {
  const int64_t length = WithDimensions(args.self).dims[DimensionOf(args.self, args.dim)];
  for (const int64_t index : args.index)
    RequireWithin("an element of index", index, -length, length - 1);
  outputs.Like(args.out, args.self);
}

inline void Build(const IndexFillTensorArguments& args, Plan& plan) {
  const Tensor table = StartedFromSelf(args, plan);
  const size_t dim = DimensionOf(args.self, args.dim);
  std::vector<int64_t> places = args.index;
  for (int64_t& place : places) place += place < 0 ? table.dims[dim] : 0;
  const Tensor index = plan.Constant(ACL_INT64, places);
  const Tensor list = Expanded(plan.Number(table.dtype, args.value.Exactly()),
                               PickedShape(table, dim, index.shape()));
  AddScatter(plan, table, dim, SpreadIndex(index, dim, list), list);
}

// Returns the number that says whether a scatter replaces, adds or multiplies.
template <class Args>
int64_t ReduceOf(const Args& args) {
  if constexpr (requires { args.reduce; }) return args.reduce;
  return 1;
}

template <OneOf<ScatterArguments, ScatterValueArguments, ScatterAddArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireWithin("reduce", ReduceOf(args), 0, 2);
  RequireIndexWithin(args.index, args.self, DimensionOf(args.self, args.dim));
  if constexpr (requires { args.src; }) RequireIndexWithin(args.index, args.src, std::nullopt);
  outputs.Like(args.out, args.self);
}

template <OneOf<ScatterArguments, ScatterValueArguments, ScatterAddArguments> Args>
void Build(const Args& args, Plan& plan) {
  using Kind = IndexStep::Kind;
  const Tensor table = StartedFromSelf(args, plan);
  if (args.index.Count() == 0) return;
  const size_t dim = DimensionOf(args.self, args.dim);
  const Tensor index = WithDimensions(args.index);
  Tensor list;
  if constexpr (requires { args.src; }) {
    list = CoveredBy(index, args.src, std::nullopt);
  } else {
    list = Expanded(plan.Number(table.dtype, args.value.Exactly()), index.shape());
  }
  const Kind kind =
      std::array{Kind::kScatter, Kind::kScatterAdd, Kind::kScatterMultiply}[ReduceOf(args)];
  AddScatter(plan, CoveredBy(index, table, dim), dim, index, list, kind);
}

inline void Infer(const IndexAddArguments& args, Outputs& outputs) {
  InferReplacement(args, outputs);
  if (!IsFloating(args.self.dtype)) RequireWhole(args.alpha, "alpha");
}

inline void Build(const IndexAddArguments& args, Plan& plan) {
  const Tensor terms =
      plan.PrivateTemporary(SumDtypeFor(args.self.dtype), WithDimensions(args.source).shape());
  plan.Map({&kMulsFunction, terms.dtype, {args.alpha.Exactly()}}, {args.source}, terms);
  const size_t dim = DimensionOf(args.self, args.dim);
  AddScatter(plan, StartedFromSelf(args, plan), dim,
             SpreadIndex(WithDimensions(args.index), dim, terms), terms,
             IndexStep::Kind::kScatterAdd);
}

inline void Infer(const EmbeddingDenseBackwardArguments& args, Outputs& outputs) {
  RequireRank(args.grad, 1);
  const int64_t width = args.grad.dims[args.grad.rank - 1];
  RequireShape(args.grad, Shape(args.indices.shape()).Append(width), "a row for each index");
  RequireWithin("numWeights", args.numWeights, 0, kMaxViewSize);
  outputs.Expect(args.out, {.like = Shape{args.numWeights, width}.AsView(),
                            .dtype = args.grad.dtype,
                            .shape_reason = "a row for each weight"});
}

inline void Build(const EmbeddingDenseBackwardArguments& args, Plan& plan) {
  const Tensor index = Reshaped(plan, args.indices, Shape{args.indices.Count()});
  Tensor terms = Reshaped(plan, args.grad, Shape{index.dims[0], args.out.dims[1]});
  if (args.scaleGradByFreq) {
    const Tensor counts = plan.PrivateTemporary(ACL_INT64, Shape{args.numWeights});
    const Tensor own = plan.PrivateTemporary(ACL_INT64, index.shape());
    plan.Fill(counts, 0);
    AddScatter(plan, counts, 0, index, Expanded(plan.Number(ACL_INT64, 1), index.shape()),
               IndexStep::Kind::kScatterAdd);
    AddGather(plan, counts, 0, index, own);
    terms = (Term(plan, terms) / Term(plan, Inserted(own, 1))).Value();
  }
  plan.Fill(args.out, 0);
  AddScatter(plan, args.out, 0, SpreadIndex(index, 0, terms), terms, IndexStep::Kind::kScatterAdd);
  if (args.paddingIdx >= 0 && args.paddingIdx < args.numWeights)
    plan.Fill(Selected(args.out, 0, args.paddingIdx), 0);
}

inline void RequireRoom(const Argument& out, const Shape& most) {
  RequireShape(out, most, "with room for every element");
}

inline void Infer(const MaskedSelectArguments& args, Outputs& /*outputs*/) {
  const std::optional<TensorView> both = Broadcast(args.self, args.mask);
  if (!both || !FitsSizeLimit(*both)) RequireBroadcastsTo(args.mask, args.self.shape());
  RequireRoom(args.out, {both.value().Count()});
}

inline void Build(const MaskedSelectArguments& args, Plan& plan) {
  const TensorView both = Broadcast(args.self, args.mask).value();
  const auto row = [&](const Tensor& tensor) {
    return Reshaped(plan, Expanded(tensor, both.shape()), args.out.shape());
  };
  plan.Add(SelectStep{.resized = args.out.handle},
           {Read(row(args.mask)), Read(row(args.self)),
            Modify(Reshaped(plan, args.out, args.out.shape()))});
}

inline void Infer(const NonzeroArguments& args, Outputs& /*outputs*/) {
  // For a zero with no dimensions, torch_npu knows that no row is needed.
  if (args.self.rank == 0 && args.out.rank == 2 && args.out.dims[1] == 0) return;
  RequireRoom(args.out, {args.self.Count(), static_cast<int64_t>(args.self.rank)});
}

inline void Build(const NonzeroArguments& args, Plan& plan) {
  const std::span<const int64_t> shape = args.self.shape();
  plan.Add(SelectStep{{shape.begin(), shape.end()}, args.out.handle},
           {Read(Reshaped(plan, Copied(plan, args.self, ACL_BOOL), Shape{args.self.Count()})),
            Read(kAbsent), Modify(args.out)});
}

inline void Infer(const NonzeroV2Arguments& args, Outputs& /*outputs*/) {
  RequireRoom(args.out, {static_cast<int64_t>(args.self.rank), args.self.Count()});
}

inline void Build(const NonzeroV2Arguments& args, Plan& plan) {
  const std::span<const int64_t> shape = args.self.shape();
  const Tensor row = Reshaped(plan, args.out, Shape{args.out.Count()});
  plan.Add(SelectStep{{shape.begin(), shape.end()}, args.out.handle, true},
           {Read(Reshaped(plan, Copied(plan, args.self, ACL_BOOL), Shape{args.self.Count()})),
            Read(kAbsent), Modify(row)});
  if (row.buffer != args.out.buffer) plan.Copy(Reshaped(plan, row, args.out.shape()), args.out);
}

inline void Infer(const InplaceMaskedScatterArguments& args, Outputs& /*outputs*/) {
  RequireBroadcastsTo(args.mask, args.selfRef.shape());
}

// Each selected place counts those up to itself, and picks from the source by that number.
inline void Build(const InplaceMaskedScatterArguments& args, Plan& plan) {
  const Shape flat{args.selfRef.Count()};
  const Tensor mask = Reshaped(plan, Expanded(args.mask, args.selfRef.shape()), flat);
  const Tensor counts = plan.PrivateTemporary(ACL_INT64, flat);
  plan.Add(ScanStep{ACL_INT64}, {Read(mask), Write(counts)});
  const Tensor table = plan.PrivateTemporary(args.source.dtype, Shape{args.source.Count() + 1});
  AddPadded(plan, Reshaped(plan, args.source, Shape{args.source.Count()}), Shape{1}, 0, table);
  const Tensor picked = plan.PrivateTemporary(args.source.dtype, flat);
  AddGather(plan, table, 0, counts, picked);
  plan.Map({&kSWhereFunction, picked.dtype},
           {args.mask, Reshaped(plan, picked, args.selfRef.shape()), args.selfRef}, args.selfRef);
}

}  // namespace foothill
