// Infer and Build for the rows that have a factor.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/blend/rows.h"
#include "ops/steps.h"

namespace foothill {

template <OneOf<AddcmulArguments, RsubArguments, RsubsArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  InferPromoted(args.all, outputs);
  const Scalar& factor = args.all.template Get<Scalar>(args.all.values.size() - 2);
  if (!IsFloating(PromotedDtypeOf(args.all)))
    RequireWhole(factor, std::is_same_v<Args, AddcmulArguments> ? "value" : "alpha");
}

inline void Build(const RsubArguments& args, Plan& plan) {
  const aclDataType dtype = PromotedDtypeOf(args.all);
  plan.Map({&kAddFunction, dtype, {-ScalarIn(dtype, args.alpha)}}, {args.other, args.self},
           args.out);
}

inline void Build(const RsubsArguments& args, Plan& plan) {
  const aclDataType promoted = PromotedDtypeOf(args.all);
  const aclDataType dtype = IsFloating(promoted) ? SumDtypeFor(promoted) : promoted;
  plan.Map({&kAddFunction, dtype, {-ScalarIn(dtype, args.alpha)}},
           {plan.Number(dtype, args.other.Exactly()), args.self}, args.out);
}

}  // namespace foothill
