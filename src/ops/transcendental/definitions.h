// Build for the powers that norms and their gradients take, which need no logarithm.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/transcendental/rows.h"

namespace foothill {

inline void Build(const PowTensorScalarArguments& args, Plan& plan) {
  const aclDataType dtype = PromotedDtypeOf(args.all);
  const Real exponent = args.exponent.Exactly();
  if (dtype != args.self.dtype || dtype != args.out.dtype || !IsFloating(dtype) ||
      (exponent != 1 && exponent != 2 && exponent != 3))
    return BuildPromoted(args.all, kPowTensorTensorFunction, plan);
  if (exponent == 1) return plan.Copy(args.self, args.out);
  if (exponent == 2) return plan.Map({&kMulFunction, dtype}, {args.self, args.self}, args.out);
  const Tensor squares =
      plan.PrivateTemporary(dtype == ACL_DOUBLE ? dtype : ACL_FLOAT, args.self.shape());
  plan.Map({&kMulFunction, squares.dtype}, {args.self, args.self}, squares);
  plan.Map({&kMulFunction, squares.dtype}, {squares, args.self}, args.out);
}

}  // namespace foothill
