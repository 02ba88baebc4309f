// Infer and Build for the reduction family.
#pragma once

#include <cmath>

#include "ops/arithmetic/rows.h"
#include "ops/comparison/rows.h"
#include "ops/math/rows.h"
#include "ops/reduction/reduction.h"
#include "ops/reduction/rows.h"
#include "ops/transcendental/rows.h"

namespace foothill {

template <OneOf<ReduceSumArguments, ReduceNansumArguments, MeanArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const aclDataType dtype = NumberDtype(args.dtype);
  if (std::is_same_v<Args, MeanArguments> && !IsFloating(dtype))
    FailDtype("dtype is {}; a mean needs a float", NameOf(dtype));
  Reduction(args.self, args.dims, args.keepDims).Expect(args.out, dtype, outputs);
}

template <OneOf<ReduceSumArguments, ReduceNansumArguments> Args>
void Build(const Args& args, Plan& plan) {
  Reduction reduction(args.self, args.dims, args.keepDims);
  if (std::is_same_v<Args, ReduceNansumArguments> && IsFloating(args.self.dtype)) {
    const Term x(plan, reduction.in);
    reduction.in = x.Apply(kEqTensorFunction, {&x}).Choose(x, x.Of(0)).Value();
  }
  const aclDataType dtype = NumberDtype(args.dtype);
  const Tensor out = Reshaped(plan, args.out, reduction.kept);
  const Tensor sums = out.dtype == dtype ? out : plan.PrivateTemporary(dtype, reduction.kept);
  AddReduction(plan, {ReduceStep::Kind::kSum, SumDtypeFor(dtype)},
               AsTerms(plan, reduction.in, dtype), sums);
  if (out.dtype != dtype) plan.Copy(sums, out);
}

inline void Build(const MeanArguments& args, Plan& plan) {
  const Reduction reduction(args.self, args.dims, args.keepDims);
  const Tensor sums = plan.PrivateTemporary(SumDtypeFor(NumberDtype(args.dtype)), reduction.kept);
  AddReduction(plan, {ReduceStep::Kind::kSum, sums.dtype}, reduction.in, sums);
  plan.Map({&kDivsFunction, sums.dtype, {reduction.count}}, {sums},
           Reshaped(plan, args.out, reduction.kept));
}

template <OneOf<NormArguments, LinalgVectorNormArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Reduction reduction(args.self, args.dims, args.keepDims);
  const Real p = args.p.Exactly();
  if (reduction.count == 0 && (p < 0 || std::isinf(p)))
    FailInvalid("p is {}, and such a norm of no elements has no value", args.p.ToFloat());
  reduction.Expect(args.out, args.self.dtype, outputs);
}

template <OneOf<NormArguments, LinalgVectorNormArguments> Args>
void Build(const Args& args, Plan& plan) {
  using Kind = ReduceStep::Kind;
  const Reduction reduction(args.self, args.dims, args.keepDims);
  const Tensor out = Reshaped(plan, args.out, reduction.kept);
  const aclDataType dtype = SumDtypeFor(out.dtype == ACL_DOUBLE ? out.dtype : args.self.dtype);
  const Real p = args.p.Exactly();
  if (p == 0)
    return AddReduction(plan, {Kind::kSum, ACL_INT64}, Copied(plan, reduction.in, ACL_BOOL), out);
  if (p == 1) return AddReduction(plan, {Kind::kSumOfMagnitudes, dtype}, reduction.in, out);
  const Tensor sums = plan.PrivateTemporary(dtype, reduction.kept);
  if (p == 2) {
    AddReduction(plan, {Kind::kSumOfSquares, dtype}, reduction.in, sums);
    if (dtype == ACL_FLOAT) return plan.Map({&kSqrtFunction}, {sums}, out);
  } else {
    const Tensor terms = plan.PrivateTemporary(dtype, reduction.in.shape());
    const Shape flat{terms.Count()};
    AddReduction(plan, {Kind::kSumOfMagnitudes, dtype}, Reshaped(plan, reduction.in, flat),
                 Reshaped(plan, terms, flat));
    if (std::isinf(p))
      return AddReduction(plan, {p > 0 ? Kind::kMax : Kind::kMin, dtype}, terms, out);
    plan.Map({&kPowTensorTensorFunction, dtype}, {terms, plan.Number(dtype, p)}, terms);
    AddReduction(plan, {Kind::kSum, dtype}, terms, sums);
  }
  plan.Map({&kPowTensorTensorFunction, ACL_DOUBLE}, {sums, plan.Number(ACL_DOUBLE, 1 / p)}, out);
}

inline void Infer(const CumsumArguments& args, Outputs& outputs) {
  DimensionOf(args.self, args.dim);
  outputs.Expect(args.out, {.like = args.self,
                            .dtype = NumberDtype(args.dtype),
                            .shape_reason = "like self",
                            .dtype_reason = "as dtype says"});
}

inline void Build(const CumsumArguments& args, Plan& plan) {
  const size_t dim = DimensionOf(args.self, args.dim);
  plan.Add(ScanStep{SumDtypeFor(args.out.dtype)},
           {Read(MovedLast(AsTerms(plan, args.self, args.out.dtype), dim)),
            Write(MovedLast(args.out, dim))});
}

inline void Infer(const TraceArguments& args, Outputs& outputs) {
  RequireRank(args.self, 2, 2);
  outputs.Shaped(&args.out, {}, IsFloating(args.self.dtype) ? args.self.dtype : ACL_INT64);
}

inline void Build(const TraceArguments& args, Plan& plan) {
  const Tensor diagonal = Diagonal(args.self);
  AddReduction(plan, {ReduceStep::Kind::kSum, SumDtypeFor(diagonal.dtype)}, diagonal,
               Reshaped(plan, args.out, {}));
}

}  // namespace foothill
