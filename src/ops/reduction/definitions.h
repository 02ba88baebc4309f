// Infer and Build for the reduction family.
#pragma once

#include <bitset>
#include <cmath>

#include "ops/arithmetic/rows.h"
#include "ops/math/rows.h"
#include "ops/reduction/rows.h"
#include "ops/steps.h"
#include "ops/transcendental/rows.h"

namespace foothill {

// A tensor with the dimensions that are reduced moved to its end.
struct Reduction {
  Reduction(const Argument& self, std::span<const int64_t> dims, bool keeps_dims) : in(self) {
    std::bitset<kMaxRank> is_reduced;
    if (dims.empty()) is_reduced.set();
    for (const int64_t dim : dims) is_reduced.set(DimensionOf(self, dim, "a dimension to reduce"));
    if (!dims.empty() && is_reduced.count() != dims.size())
      FailInvalid("dims is {}; it must not name a dimension twice", ShapeText(dims));
    for (size_t dim = 0; dim < self.rank; ++dim) {
      if (is_reduced[dim]) {
        in = MovedLast(in, kept.size());
        count *= static_cast<Real>(self.dims[dim]);
      } else {
        kept.Append(self.dims[dim]);
      }
      if (!is_reduced[dim] || keeps_dims) result.Append(is_reduced[dim] ? 1 : self.dims[dim]);
    }
  }

  void Expect(const Argument& out, aclDataType dtype, Outputs& outputs) const {
    outputs.Expect(out, {.like = result.AsView(),
                         .dtype = dtype,
                         .shape_reason = "self's shape, reduced",
                         .may_be_converted = true,
                         .ignores_ones = true});
  }

  Tensor in;
  Shape kept;
  Shape result;
  Real count = 1;  // of the elements that make one result
};

// PyTorch converts each element to the dtype before it sums. A sum in that very dtype does so
// itself.
inline Tensor AsTerms(Plan& plan, const Tensor& in, aclDataType dtype) {
  return dtype == in.dtype || dtype == SumDtypeFor(dtype) ? in : Copied(plan, in, dtype);
}

template <OneOf<ReduceSumArguments, MeanArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const aclDataType dtype = NumberDtype(args.dtype);
  if (std::is_same_v<Args, MeanArguments> && !IsFloating(dtype))
    FailDtype("dtype is {}; a mean needs a float", NameOf(dtype));
  Reduction(args.self, args.dims, args.keepDims).Expect(args.out, dtype, outputs);
}

inline void Build(const ReduceSumArguments& args, Plan& plan) {
  const Reduction reduction(args.self, args.dims, args.keepDims);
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

inline void Infer(const NormArguments& args, Outputs& outputs) {
  const Reduction reduction(args.self, args.dims, args.keepDims);
  const Real p = args.p.Exactly();
  if (reduction.count == 0 && (p < 0 || std::isinf(p)))
    FailInvalid("p is {}, and such a norm of no elements has no value", args.p.ToFloat());
  reduction.Expect(args.out, args.self.dtype, outputs);
}

inline void Build(const NormArguments& args, Plan& plan) {
  using Kind = ReduceStep::Kind;
  const Reduction reduction(args.self, args.dims, args.keepDims);
  const Tensor out = Reshaped(plan, args.out, reduction.kept);
  const aclDataType dtype = SumDtypeFor(args.self.dtype);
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

inline void Infer(const ArgMaxArguments& args, Outputs& outputs) {
  const Reduction reduction(args.self, {&args.dim, 1}, args.keepDim);
  if (reduction.count == 0) FailInvalid("self has no elements along dim {}", args.dim);
  if (args.out.dtype == ACL_INT32 && reduction.count > 0x1p31L)
    FailDtype("out has dtype int32, which cannot hold every place along dim {}", args.dim);
  reduction.Expect(args.out, ACL_INT64, outputs);
}

inline void Build(const ArgMaxArguments& args, Plan& plan) {
  const Reduction reduction(args.self, {&args.dim, 1}, args.keepDim);
  AddReduction(plan, {ReduceStep::Kind::kPlaceOfMax, SumDtypeFor(args.self.dtype)}, reduction.in,
               Reshaped(plan, args.out, reduction.kept));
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

inline void Infer(const ArgsortArguments& args, Outputs& outputs) {
  DimensionOf(args.self, args.dim);
  outputs.Expect(args.out, {.like = args.self, .dtype = ACL_INT64, .shape_reason = "like self"});
}

inline void Build(const ArgsortArguments& args, Plan& plan) {
  const size_t dim = DimensionOf(args.self, args.dim);
  plan.Add(SortStep{args.descending},
           {Read(MovedLast(args.self, dim)), Write(MovedLast(args.out, dim))});
}

}  // namespace foothill
