// Infer and Build for the math family, whose own kernels take only floats.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/comparison/rows.h"
#include "ops/math/rows.h"

namespace foothill {

template <OneOf<ExpArguments, LogArguments, SqrtArguments, RsqrtArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  if (IsFloating(args.self.dtype)) return outputs.Like(args.out, args.self);
  outputs.Expect(args.out, {.like = args.self,
                            .dtype = ACL_FLOAT,
                            .shape_reason = "like self",
                            .may_be_converted = true});
}

template <OneOf<ExpArguments, LogArguments, SqrtArguments, RsqrtArguments> Args>
void Build(const Args& args, Plan& plan) {
  plan.Map({args.all.op->function, IsFloating(args.self.dtype) ? args.self.dtype : ACL_FLOAT},
           {args.self}, args.out);
}

inline void Build(const NegArguments& args, Plan& plan) {
  if (IsFloating(args.self.dtype)) return BuildElementwise(args.all, kNegFunction, plan);
  plan.Map({&kMulsFunction, args.self.dtype, {-1}}, {args.self}, args.out);
}

inline void Build(const AbsArguments& args, Plan& plan) {
  if (IsFloating(args.self.dtype)) return BuildElementwise(args.all, kAbsFunction, plan);
  const Tensor signs = plan.PrivateTemporary(args.self.dtype, args.self.shape());
  plan.Map({&kSignFunction, signs.dtype}, {args.self}, signs);
  plan.Map({&kMulFunction, signs.dtype}, {args.self, signs}, args.out);
}

}  // namespace foothill
