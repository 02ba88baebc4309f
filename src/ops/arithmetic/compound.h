// Infer and Build for the operators that are made of several sums, products or quotients.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/steps.h"

namespace foothill {

inline void Build(const AddcdivArguments& args, Plan& plan) {
  const aclDataType dtype = SumDtypeFor(PromotedDtypeOf(args.all));
  const Tensor quotient = plan.PrivateTemporary(dtype, args.out.shape());
  plan.Map({&kDivFunction, dtype}, {args.tensor1, args.tensor2}, quotient);
  plan.Map({&kAddFunction, dtype, {ScalarIn(dtype, args.value)}}, {args.self, quotient}, args.out);
}

inline void Infer(const GerArguments& args, Outputs& outputs) {
  RequireRank(args.self, 1, 1);
  RequireRank(args.vec2, 1, 1);
  outputs.Expect(args.out, {.like = Shape{args.self.dims[0], args.vec2.dims[0]}.AsView(),
                            .dtype = PromotedDtypeOf(args.all),
                            .shape_reason = "the vectors' lengths",
                            .may_be_converted = true});
}

inline void Build(const GerArguments& args, Plan& plan) {
  plan.Map({&kMulFunction, PromotedDtypeOf(args.all)}, {Inserted(args.self, 1), args.vec2},
           args.out);
}

inline void Infer(const SumArguments& args, Outputs& outputs) { InferPromoted(args.all, outputs); }

inline void Build(const SumArguments& args, Plan& plan) {
  const aclDataType dtype =
      args.out.element_bytes == 2 ? SumDtypeFor(args.out.dtype) : args.out.dtype;
  Tensor sum = args.tensors.front();
  if (args.tensors.size() == 1) return plan.Copy(sum, args.out);
  const Tensor partial = plan.PrivateTemporary(dtype, args.out.shape());
  for (const Argument& next : args.tensors.subspan(1)) {
    plan.Map({&kAddFunction, dtype, {1}}, {sum, next},
             &next == &args.tensors.back() ? args.out : partial);
    sum = partial;
  }
}

}  // namespace foothill
