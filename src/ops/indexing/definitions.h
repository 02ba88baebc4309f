// Infer and Build for the indexing family.
#pragma once

#include "ops/indexing/rows.h"
#include "ops/steps.h"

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

inline void Infer(const IndexCopyArguments& args, Outputs& outputs) {
  RequireRank(args.index, 0, 1);
  const Shape shape = PickedShape(WithDimensions(args.self), DimensionOf(args.self, args.dim),
                                  WithDimensions(args.index).shape());
  if (!std::ranges::equal(WithDimensions(args.source).shape(), shape))
    RequireShape(args.source, shape, "self's shape with the index's length along dim");
  outputs.Like(args.out, args.self);
}

inline void Build(const IndexCopyArguments& args, Plan& plan) {
  AddScatter(plan, StartedFromSelf(args, plan), DimensionOf(args.self, args.dim),
             WithDimensions(args.index), WithDimensions(args.source));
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
  AddScatter(plan, table, dim, index,
             Expanded(plan.Number(table.dtype, args.value.Exactly()),
                      PickedShape(table, dim, index.shape())));
}

inline void Infer(const ScatterArguments& args, Outputs& outputs) {
  RequireWithin("reduce", args.reduce, 0, 2);
  RequireIndexWithin(args.index, args.self, DimensionOf(args.self, args.dim));
  RequireIndexWithin(args.index, args.src, std::nullopt);
  outputs.Like(args.out, args.self);
}

inline void Build(const ScatterArguments& args, Plan& plan) {
  using Kind = IndexStep::Kind;
  Tensor table = StartedFromSelf(args, plan);
  if (args.index.Count() == 0) return;
  const IndexStep step{args.reduce == 0   ? Kind::kScatter
                       : args.reduce == 1 ? Kind::kScatterAdd
                                          : Kind::kScatterMultiply,
                       DimensionOf(args.self, args.dim)};
  const Tensor index = WithDimensions(args.index);
  const Tensor list = CoveredBy(index, args.src, std::nullopt);
  table = CoveredBy(index, table, step.dim);
  const aclDataType dtype = SumDtypeFor(table.dtype);
  if (args.reduce == 0 || dtype == table.dtype)
    return plan.Add(step, {Modify(table), Read(index), Read(list)});
  const Tensor wide = Copied(plan, table, dtype);
  plan.Add(step, {Modify(wide), Read(index), Read(Copied(plan, list, dtype))});
  plan.Copy(wide, table);
}

}  // namespace foothill
