// Infer and Build for the rows that need more than promotion.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/integer/rows.h"
#include "ops/steps.h"
#include "ops/term.h"

namespace foothill {

template <OneOf<BitwiseAndScalarArguments, BitwiseOrScalarArguments, BitwiseXorScalarArguments,
                LeftShiftsArguments>
              Args>
void Infer(const Args& args, Outputs& outputs) {
  if (IsFloating(args.other.dtype))
    FailDtype("other has dtype {}; it must be an integer", NameOf(args.other.dtype));
  InferPromoted(args.all, outputs);
}

MapKernel CutDivideKernel(aclDataType dtype);

inline constexpr MapFunction kCutDivideFunction = {.kernel = CutDivideKernel, .half_ulps = 1};

template <class Args>
aclDataType QuotientDtype(const Args& args) {
  const aclDataType dtype = PromotedDtypeOf(args.all);
  return args.mode == 0 && !IsFloating(dtype) ? ACL_FLOAT : dtype;
}

template <OneOf<DivModArguments, DivModsArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireWithin("mode", args.mode, 0, 2);
  outputs.Expect(args.out, {.like = BroadcastInputsOf(args.all),
                            .dtype = QuotientDtype(args),
                            .shape_reason = "the inputs' shape",
                            .may_be_converted = true});
}

template <OneOf<DivModArguments, DivModsArguments> Args>
void Build(const Args& args, Plan& plan) {
  if (args.mode != 0)
    return BuildPromoted(args.all, args.mode == 1 ? kCutDivideFunction : kFloorDivideFunction,
                         plan);
  const aclDataType dtype = SumDtypeFor(QuotientDtype(args));
  if constexpr (std::is_same_v<Args, DivModArguments>) {
    plan.Map({&kDivFunction, dtype}, {args.self, args.other}, args.out);
  } else {
    plan.Map({&kDivsFunction, dtype, {args.other.Exactly()}}, {args.self}, args.out);
  }
}

inline void Build(const RoundDecimalsArguments& args, Plan& plan) {
  const Term x(plan, args.self);
  const Term unit = x.Of(std::pow(10.0L, std::abs(static_cast<Real>(args.decimals))));
  (args.decimals < 0 ? (x / unit).Apply(kRoundFunction) * unit
                     : (x * unit).Apply(kRoundFunction) / unit)
      .Store(&args.out);
}

}  // namespace foothill
