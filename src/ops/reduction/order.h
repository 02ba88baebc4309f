// Infer and Build for the operators that compare elements: extremes, their places, and sorting.
#pragma once

#include "ops/comparison/rows.h"
#include "ops/reduction/reduction.h"
#include "ops/reduction/rows.h"

namespace foothill {

// These rows reduce all the dimensions, or those that they name.
template <class Args>
Reduction ReductionOf(const Args& args) {
  if constexpr (requires { args.dims; }) {
    return {args.self, args.dims, args.keepDims};
  } else if constexpr (requires { args.dim; }) {
    return {args.self, {&args.dim, 1}, args.keepDim};
  } else {
    return {args.self, {}, false};
  }
}

inline void RequireElements(const Reduction& reduction) {
  if (reduction.count == 0) FailInvalid("self has no elements along a dimension that is reduced");
}

inline void ExpectPlaces(const Reduction& reduction, const Argument& places, Outputs& outputs) {
  RequireElements(reduction);
  if (places.dtype == ACL_INT32 && reduction.count > 0x1p31L)
    FailDtype("{} has dtype int32, which cannot hold every place", places.Name());
  reduction.Expect(places, ACL_INT64, outputs);
}

inline void AddExtreme(Plan& plan, ReduceStep::Kind kind, const Reduction& reduction,
                       const Tensor& out) {
  AddReduction(plan, {kind, SumDtypeFor(reduction.in.dtype)}, reduction.in,
               Reshaped(plan, out, reduction.kept));
}

template <OneOf<MaxArguments, MinArguments, AmaxArguments, AminArguments, MaxDimArguments,
                MinDimArguments>
              Args>
void Infer(const Args& args, Outputs& outputs) {
  const Reduction reduction = ReductionOf(args);
  RequireElements(reduction);
  reduction.Expect(args.out, args.self.dtype, outputs);
  if constexpr (requires { args.indices; }) ExpectPlaces(reduction, args.indices, outputs);
}

template <OneOf<MaxArguments, MinArguments, AmaxArguments, AminArguments, MaxDimArguments,
                MinDimArguments>
              Args>
void Build(const Args& args, Plan& plan) {
  using Kind = ReduceStep::Kind;
  constexpr bool kIsMax = OneOf<Args, MaxArguments, AmaxArguments, MaxDimArguments>;
  AddExtreme(plan, kIsMax ? Kind::kMax : Kind::kMin, ReductionOf(args), args.out);
  if constexpr (requires { args.indices; })
    AddExtreme(plan, kIsMax ? Kind::kPlaceOfMax : Kind::kPlaceOfMin, ReductionOf(args),
               args.indices);
}

template <OneOf<ArgMaxArguments, ArgMinArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  ExpectPlaces(ReductionOf(args), args.out, outputs);
}

template <OneOf<ArgMaxArguments, ArgMinArguments> Args>
void Build(const Args& args, Plan& plan) {
  using Kind = ReduceStep::Kind;
  AddExtreme(plan, std::is_same_v<Args, ArgMaxArguments> ? Kind::kPlaceOfMax : Kind::kPlaceOfMin,
             ReductionOf(args), args.out);
}

template <OneOf<AllArguments, AnyArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  ReductionOf(args).Expect(args.out, ACL_BOOL, outputs);
}

template <OneOf<AllArguments, AnyArguments> Args>
void Build(const Args& args, Plan& plan) {
  constexpr bool kIsAll = std::is_same_v<Args, AllArguments>;
  Reduction reduction = ReductionOf(args);
  if (reduction.count == 0) return plan.Fill(args.out, kIsAll ? 1 : 0);
  if (args.self.dtype != ACL_BOOL) reduction.in = Copied(plan, reduction.in, ACL_BOOL);
  AddExtreme(plan, kIsAll ? ReduceStep::Kind::kMin : ReduceStep::Kind::kMax, reduction, args.out);
}

template <OneOf<ProdArguments, ProdDimArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  ReductionOf(args).Expect(args.out, NumberDtype(args.dtype), outputs);
}

template <OneOf<ProdArguments, ProdDimArguments> Args>
void Build(const Args& args, Plan& plan) {
  const Reduction reduction = ReductionOf(args);
  const aclDataType dtype = NumberDtype(args.dtype);
  AddReduction(plan, {ReduceStep::Kind::kProduct, SumDtypeFor(dtype)},
               AsTerms(plan, reduction.in, dtype), Reshaped(plan, args.out, reduction.kept));
}

inline void Infer(const ArgsortArguments& args, Outputs& outputs) {
  DimensionOf(args.self, args.dim);
  outputs.Expect(args.out, {.like = args.self, .dtype = ACL_INT64, .shape_reason = "like self"});
}

inline void Build(const ArgsortArguments& args, Plan& plan) {
  const size_t dim = DimensionOf(args.self, args.dim);
  plan.Add(SortStep{args.descending},
           {Read(MovedLast(args.self, dim)), Write(MovedLast(args.out, dim))});
}

template <OneOf<SortArguments, TopkArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const size_t dim = DimensionOf(args.self, args.dim);
  Shape shape(args.self.shape());
  if constexpr (requires { args.k; }) {
    RequireWithin("k", args.k, args.self.rank == 0 ? 1 : 0, WithDimensions(args.self).dims[dim]);
    shape[dim] = args.k;
  }
  for (const auto& [out, dtype] :
       {std::pair(&args.values, args.self.dtype), std::pair(&args.indices, ACL_INT64)})
    outputs.Expect(*out, {.like = shape.AsView(), .dtype = dtype, .shape_reason = "as self gives"});
}

template <OneOf<SortArguments, TopkArguments> Args>
void Build(const Args& args, Plan& plan) {
  const size_t dim = DimensionOf(args.self, args.dim);
  const Tensor lines = MovedLast(args.self, dim);
  const Tensor values = MovedLast(args.values, dim);
  const size_t last = lines.rank - 1;
  const Tensor order = plan.PrivateTemporary(ACL_INT64, lines.shape());
  const Tensor first = Narrowed(order, last, 0, values.dims[last]);
  plan.Add(SortStep{args.all.template Get<bool>(3)}, {Read(lines), Write(order)});
  plan.Add(IndexStep{IndexStep::Kind::kGather, last}, {Read(lines), Read(first), Write(values)});
  plan.Copy(first, MovedLast(args.indices, dim));
}

template <OneOf<AminmaxArguments, AminmaxDimArguments, AminmaxAllArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Reduction reduction = ReductionOf(args);
  RequireElements(reduction);
  for (const Argument* out : {&args.min, &args.max})
    reduction.Expect(*out, args.self.dtype, outputs);
}

template <OneOf<AminmaxArguments, AminmaxDimArguments, AminmaxAllArguments> Args>
void Build(const Args& args, Plan& plan) {
  AddExtreme(plan, ReduceStep::Kind::kMin, ReductionOf(args), args.min);
  AddExtreme(plan, ReduceStep::Kind::kMax, ReductionOf(args), args.max);
}

inline void Infer(const KthvalueArguments& args, Outputs& outputs) {
  const Reduction reduction = ReductionOf(args);
  RequireWithin("k", args.k, 1, static_cast<int64_t>(reduction.count));
  reduction.Expect(args.values, args.self.dtype, outputs);
  ExpectPlaces(reduction, args.indices, outputs);
}

inline void Build(const KthvalueArguments& args, Plan& plan) {
  const Tensor lines = MovedLast(args.self, DimensionOf(args.self, args.dim));
  const size_t last = lines.rank - 1;
  const Tensor order = plan.PrivateTemporary(ACL_INT64, lines.shape());
  const Tensor kth = Narrowed(order, last, args.k - 1, 1);
  plan.Add(SortStep(), {Read(lines), Write(order)});
  plan.Add(IndexStep{IndexStep::Kind::kGather, last},
           {Read(lines), Read(kth), Write(Reshaped(plan, args.values, kth.shape()))});
  plan.Copy(kth, Reshaped(plan, args.indices, kth.shape()));
}

inline void Infer(const EqualArguments& args, Outputs& outputs) {
  outputs.Shaped(&args.out, {}, ACL_BOOL);
}

inline void Build(const EqualArguments& args, Plan& plan) {
  const bool is_alike = std::ranges::equal(args.self.shape(), args.other.shape());
  if (!is_alike || args.self.Count() == 0) return plan.Fill(args.out, is_alike ? 1 : 0);
  const Tensor same = plan.PrivateTemporary(ACL_BOOL, args.self.shape());
  plan.Map({&kEqTensorFunction, PromotedDtypeOf(args.all)}, {args.self, args.other}, same);
  AddReduction(plan, {ReduceStep::Kind::kMin, ACL_INT64}, same, Reshaped(plan, args.out, {}));
}

}  // namespace foothill
