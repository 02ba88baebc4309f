// Infer and Build for the comparison family.
#pragma once

#include "ops/comparison/rows.h"
#include "ops/steps.h"

namespace foothill {

template <OneOf<ClampArguments, ClampTensorArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  if (args.min == nullptr && args.max == nullptr)
    Fail(ACLNN_ERR_PARAM_NULLPTR, "min and max are both null; at least one must be given");
  InferPromoted(args.all, outputs);
}

template <OneOf<ClampArguments, ClampTensorArguments> Args>
void Build(const Args& args, Plan& plan) {
  const MapFunction& one_sided = args.min == nullptr ? kMinimumFunction : kMaximumFunction;
  BuildPromoted(args.all, args.min == nullptr || args.max == nullptr ? one_sided : kClampFunction,
                plan);
}

inline void Build(const IsCloseArguments& args, Plan& plan) {
  const aclDataType dtype = IsFloating(args.self.dtype) ? SumDtypeFor(args.self.dtype) : ACL_DOUBLE;
  plan.Map({&kIsCloseFunction, dtype, {args.rtol, args.atol, args.equalNan ? 1.0L : 0.0L}},
           {args.self, args.other}, args.out);
}

inline void Build(const NanToNumArguments& args, Plan& plan) {
  if (!IsFloating(args.self.dtype)) return plan.Copy(args.self, args.out);
  BuildPromoted(args.all, kNanToNumFunction, plan);
}

// The condition has no say in the dtype.
inline aclDataType DtypeOf(const SWhereArguments& args) {
  return Promote(PromotableOf(args.self), PromotableOf(args.other));
}

inline void Infer(const SWhereArguments& args, Outputs& outputs) {
  outputs.Expect(args.out, {.like = BroadcastInputsOf(args.all),
                            .dtype = DtypeOf(args),
                            .shape_reason = "the inputs' shape",
                            .may_be_converted = true});
}

inline void Build(const SWhereArguments& args, Plan& plan) {
  plan.Map({&kSWhereFunction, DtypeOf(args)}, {args.condition, args.self, args.other}, args.out);
}

template <OneOf<InplaceMaskedFillScalarArguments, InplaceMaskedFillTensorArguments> Args>
void Infer(const Args& args, Outputs& /*outputs*/) {
  RequireBroadcastsTo(args.mask, args.selfRef.shape());
  if constexpr (std::is_same_v<Args, InplaceMaskedFillTensorArguments>)
    RequireBroadcastsTo(args.value, Shape{1});
}

inline void AddMaskedFill(Plan& plan, const Tensor& tensor, const Tensor& mask,
                          const Tensor& value) {
  const Tensor bits = AsIntegers(tensor);
  plan.Map({&kSWhereFunction, bits.dtype}, {mask, AsIntegers(value), bits}, bits);
}

inline void Build(const InplaceMaskedFillScalarArguments& args, Plan& plan) {
  AddMaskedFill(plan, args.selfRef, args.mask,
                plan.Number(args.selfRef.dtype, args.value.Exactly()));
}

inline void Build(const InplaceMaskedFillTensorArguments& args, Plan& plan) {
  AddMaskedFill(plan, args.selfRef, args.mask,
                Reshaped(plan, Copied(plan, args.value, args.selfRef.dtype), {}));
}

}  // namespace foothill
