// Infer and Build for the comparison family.
#pragma once

#include "ops/comparison/formulas.h"
#include "ops/comparison/rows.h"

namespace foothill {

inline void Infer(const ClampArguments& args, Outputs& outputs) {
  if (args.min == nullptr && args.max == nullptr)
    Fail(ACLNN_ERR_PARAM_NULLPTR, "min and max are both null; at least one must be given");
  InferPromoted(args.all, outputs);
}

inline void Build(const ClampArguments& args, Plan& plan) {
  const MapFunction& one_sided = args.min == nullptr ? kMinimumFunction : kMaximumFunction;
  BuildPromoted(args.all, args.min == nullptr || args.max == nullptr ? one_sided : kClampFunction,
                plan);
}

MapKernel WhereKernel(aclDataType dtype);

inline constexpr MapFunction kWhereFunction = {.formula = AtPoint<WhereFormula>,
                                               .kernel = WhereKernel};

inline void Infer(const InplaceMaskedFillScalarArguments& args, Outputs& /*outputs*/) {
  RequireBroadcastsTo(args.mask, args.selfRef.shape());
}

inline void Build(const InplaceMaskedFillScalarArguments& args, Plan& plan) {
  const Tensor value = AsIntegers(plan.Number(args.selfRef.dtype, args.value.Exactly()));
  const Tensor bits = AsIntegers(args.selfRef);
  plan.Map({&kWhereFunction, bits.dtype}, {args.mask, value, bits}, bits);
}

}  // namespace foothill
