// Infer and Build for Add, Sub, Mul and Div, of a tensor and either another or a scalar.
#pragma once

#include <cmath>

#include "base/promotion.h"
#include "ops/arithmetic/rows.h"

namespace foothill {

template <class Args>
concept DifferenceRow = OneOf<Args, SubArguments, SubsArguments>;
template <class Args>
concept SumRow = DifferenceRow<Args> || OneOf<Args, AddArguments, AddsArguments>;
template <class Args>
concept QuotientRow = OneOf<Args, DivArguments, DivsArguments>;
template <class Args>
concept ArithmeticRow =
    SumRow<Args> || QuotientRow<Args> || OneOf<Args, MulArguments, MulsArguments>;

template <class Args>
inline constexpr bool kOtherIsScalar = std::is_same_v<decltype(Args::other), const Scalar&>;

template <ArithmeticRow Args>
aclDataType PromotedDtype(const Args& args) {
  const aclDataType dtype = Promote(PromotableOf(args.self), PromotableOf(args.other));
  return QuotientRow<Args> && !IsFloating(dtype) ? ACL_FLOAT : dtype;
}

inline const TensorView& BroadcastOf(const TensorView& self, const Scalar& /*other*/) {
  return self;
}

inline TensorView BroadcastOf(const TensorView& self, const TensorView& other) {
  if (std::ranges::equal(self.shape(), other.shape())) return self;
  const std::optional<TensorView> both = Broadcast(self, other);
  if (!both) {
    FailInvalid("self has shape {} and other has shape {}, which do not broadcast",
                ShapeText(self.shape()), ShapeText(other.shape()));
  }
  if (!FitsSizeLimit(*both)) {
    FailInvalid("self and other broadcast to {}, which is past the limit of 2^56 bytes",
                ShapeText(both->shape()));
  }
  return *both;
}

template <ArithmeticRow Args>
void Infer(const Args& args, Outputs& outputs) {
  if (DifferenceRow<Args> && args.other.dtype == ACL_BOOL)
    FailDtype("other has dtype bool, which cannot be subtracted");
  const aclDataType dtype = PromotedDtype(args);
  outputs.Expect(args.out, {.like = BroadcastOf(args.self, args.other),
                            .dtype = dtype,
                            .shape_reason = "the inputs' shape",
                            .may_be_converted = true});
  if constexpr (SumRow<Args>) {
    if (!IsFloating(dtype)) RequireWhole(args.alpha, "alpha");
  }
}

template <ArithmeticRow Args>
void Build(const Args& args, Plan& plan) {
  MapStep step{.function = args.all.op->function, .dtype = PromotedDtype(args)};
  Real alpha = 1;
  if constexpr (SumRow<Args>) alpha = ScalarIn(step.dtype, args.alpha);
  if (DifferenceRow<Args>) alpha = -alpha;
  if constexpr (kOtherIsScalar<Args>) {
    step.scalars = {ScalarIn(step.dtype, args.other), alpha};
    plan.Add(step, {Read(args.self), Write(args.out)});
  } else {
    // As in PyTorch, a factor or a divisor with no dimensions, such as a loss scale, is not rounded
    // to 16 bits.
    const bool is_half = step.dtype == ACL_FLOAT16 || step.dtype == ACL_BF16;
    if (!SumRow<Args> && is_half && args.other.rank == 0 && args.other.dtype != step.dtype)
      step.dtype = ACL_FLOAT;
    step.scalars = {alpha};
    plan.Add(step, {Read(args.self), Read(args.other), Write(args.out)});
  }
}

}  // namespace foothill
