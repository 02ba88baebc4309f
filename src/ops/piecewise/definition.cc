// The activations that are made of straight pieces, and Hardswish.
#include <cmath>

#include "aclnnop/aclnn_hardshrink_backward.h"
#include "aclnnop/aclnn_hardsigmoid.h"
#include "aclnnop/aclnn_hardsigmoid_backward.h"
#include "aclnnop/aclnn_hardswish.h"
#include "aclnnop/aclnn_hardswish_backward.h"
#include "aclnnop/aclnn_hardtanh.h"
#include "aclnnop/aclnn_hardtanh_backward.h"
#include "aclnnop/aclnn_leaky_relu.h"
#include "aclnnop/aclnn_leaky_relu_backward.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_softshrink.h"
#include "aclnnop/aclnn_softshrink_backward.h"
#include "aclnnop/aclnn_threshold_backward.h"
#include "base/error.h"
#include "ops/elementwise.h"

namespace foothill {
namespace {

constexpr Parameter kThresholdBackwardParameters[] = {
    kGradOutput, kSelf, {"threshold", Role::kThreshold}, kGradInput};
constexpr Parameter kNegativeSlope = {"negativeSlope", Role::kScalar, 0.01};
constexpr Parameter kLeakyParameters[] = {kSelf, kNegativeSlope, kOut};
constexpr Parameter kLeakyBackwardParameters[] = {
    kGradOutput, kSelf, kNegativeSlope, {"selfIsResult", Role::kFlag}, kGradInput};
constexpr Parameter kClipMin = {"min", Role::kThreshold, -1};
constexpr Parameter kClipMax = {"max", Role::kThreshold, 1};
constexpr Parameter kHardtanhParameters[] = {kSelf, kClipMin, kClipMax, kOut};
constexpr Parameter kHardtanhBackwardParameters[] = {kGradOutput, kSelf, kClipMin, kClipMax,
                                                     kGradInput};
constexpr Parameter kShrinkLambda = {"lambd", Role::kThreshold, 0.5};
constexpr Parameter kSoftshrinkParameters[] = {kSelf, kShrinkLambda, kOut};
constexpr Parameter kShrinkBackwardParameters[] = {kGradOutput, kSelf, kShrinkLambda, kGradInput};

long double Clipped(long double x, long double least, long double most) {
  if (x < least) x = least;
  return x > most ? most : x;
}

Exact ExactRelu(const Point& p) { return {p.in[0] < 0 ? 0 : p.in[0]}; }
Exact ThresholdGradient(const Point& p) { return {p.in[1] <= p.scalars[0] ? 0 : p.in[0]}; }
Exact ExactLeakyRelu(const Point& p) { return {p.in[0] > 0 ? p.in[0] : p.in[0] * p.scalars[0]}; }
Exact LeakyGradient(const Point& p) { return {p.in[1] > 0 ? p.in[0] : p.in[0] * p.scalars[0]}; }
Exact ExactHardtanh(const Point& p) { return {Clipped(p.in[0], p.scalars[0], p.scalars[1])}; }
Exact HardtanhGradient(const Point& p) {
  return {p.in[1] <= p.scalars[0] || p.in[1] >= p.scalars[1] ? 0 : p.in[0]};
}
Exact ExactHardsigmoid(const Point& p) { return {Clipped(p.in[0] + 3, 0, 6) / 6}; }
Exact HardsigmoidGradient(const Point& p) {
  return {p.in[1] > -3 && p.in[1] < 3 ? p.in[0] / 6 : 0};
}
Exact ExactHardswish(const Point& p) {
  return {p.in[0] <= -3 ? -0.0L : p.in[0] * Clipped(p.in[0] + 3, 0, 6) / 6};
}
Exact HardswishGradient(const Point& p) {
  return {p.in[1] <= -3 ? 0 : p.in[1] >= 3 ? p.in[0] : p.in[0] * ((2 * p.in[1] + 3) / 6)};
}
Exact ExactSoftshrink(const Point& p) {
  return {p.in[0] - Clipped(p.in[0], -p.scalars[0], p.scalars[0])};
}
Exact ShrinkGradient(const Point& p) {
  return {p.in[1] >= -p.scalars[0] && p.in[1] <= p.scalars[0] ? 0 : p.in[0]};
}

constexpr Function kReluFunction = {ExactRelu, ReluKernel, 0, 0};
constexpr Function kThresholdSlope = {ThresholdGradient, ThresholdBackwardKernel, 0, 0};
constexpr Function kLeakyFunction = {ExactLeakyRelu, LeakyReluKernel, 0.5, 1};
constexpr Function kLeakySlope = {LeakyGradient, LeakyReluBackwardKernel, 0.5, 1};
constexpr Function kHardtanhFunction = {ExactHardtanh, HardtanhKernel, 0, 0};
constexpr Function kHardtanhSlope = {HardtanhGradient, HardtanhBackwardKernel, 0, 0};
constexpr Function kHardsigmoidFunction = {ExactHardsigmoid, HardsigmoidKernel, 2, 1};
constexpr Function kHardsigmoidSlope = {HardsigmoidGradient, HardsigmoidBackwardKernel, 1, 1};
constexpr Function kHardswishFunction = {ExactHardswish, HardswishKernel, 3, 1};
constexpr Function kHardswishSlope = {HardswishGradient, HardswishBackwardKernel, 3, 1};
constexpr Function kSoftshrinkFunction = {ExactSoftshrink, SoftshrinkKernel, 0.5, 1};
constexpr Function kShrinkSlope = {ShrinkGradient, SoftshrinkBackwardKernel, 0, 0};

uint64_t ValidateLeakyBackward(const Operator& op, const Arguments& arguments) {
  if (arguments.Flag(3) && arguments.Float(2) < 0)
    FailInvalid("negativeSlope is {}; with selfIsResult it must not be negative",
                arguments.Float(2));
  return ValidateElementwise(op, arguments);
}

uint64_t ValidateSoftshrink(const Operator& op, const Arguments& arguments) {
  if (!(arguments.Float(1) >= 0))
    FailInvalid("lambd is {}; it must be 0 or more", arguments.Float(1));
  return ValidateElementwise(op, arguments);
}

}  // namespace

constexpr Operator kRelu = Elementwise("aclnnRelu", kUnaryParameters, kReluFunction);
constexpr Operator kInplaceRelu = InPlace("aclnnInplaceRelu", kRelu);
constexpr Operator kThresholdBackward =
    Elementwise("aclnnThresholdBackward", kThresholdBackwardParameters, kThresholdSlope);
constexpr Operator kLeakyRelu = Elementwise("aclnnLeakyRelu", kLeakyParameters, kLeakyFunction);
constexpr Operator kInplaceLeakyRelu = InPlace("aclnnInplaceLeakyRelu", kLeakyRelu);
constexpr Operator kLeakyReluBackward =
    With(Elementwise("aclnnLeakyReluBackward", kLeakyBackwardParameters, kLeakySlope),
         &Operator::validate, ValidateLeakyBackward);
constexpr Operator kHardtanh = Elementwise("aclnnHardtanh", kHardtanhParameters, kHardtanhFunction);
constexpr Operator kInplaceHardtanh = InPlace("aclnnInplaceHardtanh", kHardtanh);
constexpr Operator kHardtanhBackward =
    Elementwise("aclnnHardtanhBackward", kHardtanhBackwardParameters, kHardtanhSlope);
constexpr Operator kHardsigmoid =
    Elementwise("aclnnHardsigmoid", kUnaryParameters, kHardsigmoidFunction);
constexpr Operator kInplaceHardsigmoid = InPlace("aclnnInplaceHardsigmoid", kHardsigmoid);
constexpr Operator kHardsigmoidBackward =
    Elementwise("aclnnHardsigmoidBackward", kBackwardParameters, kHardsigmoidSlope);
constexpr Operator kHardswish = Elementwise("aclnnHardswish", kUnaryParameters, kHardswishFunction);
constexpr Operator kInplaceHardswish = InPlace("aclnnInplaceHardswish", kHardswish);
constexpr Operator kHardswishBackward =
    Elementwise("aclnnHardswishBackward", kBackwardParameters, kHardswishSlope);
constexpr Operator kSoftshrink =
    With(Elementwise("aclnnSoftshrink", kSoftshrinkParameters, kSoftshrinkFunction),
         &Operator::validate, ValidateSoftshrink);
constexpr Operator kSoftshrinkBackward =
    Elementwise("aclnnSoftshrinkBackward", kShrinkBackwardParameters, kShrinkSlope);
constexpr Operator kHardshrinkBackward =
    Elementwise("aclnnHardshrinkBackward", kShrinkBackwardParameters, kShrinkSlope);

FOOTHILL_FIRST_PHASE(Relu, (In self, In out), self, out)
FOOTHILL_FIRST_PHASE(InplaceRelu, (Out selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(ThresholdBackward, (In gradOutput, In self, Number threshold, Out gradInput),
                     gradOutput, self, threshold, gradInput)
FOOTHILL_FIRST_PHASE(LeakyRelu, (In self, Number negativeSlope, Out out), self, negativeSlope, out)
FOOTHILL_FIRST_PHASE(InplaceLeakyRelu, (Out selfRef, Number negativeSlope), selfRef, negativeSlope,
                     selfRef)
FOOTHILL_FIRST_PHASE(LeakyReluBackward,
                     (In gradOutput, In self, Number negativeSlope, bool selfIsResult,
                      Out gradInput),
                     gradOutput, self, negativeSlope, selfIsResult, gradInput)
FOOTHILL_FIRST_PHASE(Hardtanh, (In self, Number clipValueMin, Number clipValueMax, Out out), self,
                     clipValueMin, clipValueMax, out)
FOOTHILL_FIRST_PHASE(InplaceHardtanh, (Out selfRef, Number clipValueMin, Number clipValueMax),
                     selfRef, clipValueMin, clipValueMax, selfRef)
FOOTHILL_FIRST_PHASE(HardtanhBackward,
                     (In gradOutput, In self, Number min, Number max, Out gradInput), gradOutput,
                     self, min, max, gradInput)
FOOTHILL_FIRST_PHASE(Hardsigmoid, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceHardsigmoid, (In selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(HardsigmoidBackward, (In gradOutput, In self, Out gradInput), gradOutput, self,
                     gradInput)
FOOTHILL_FIRST_PHASE(Hardswish, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceHardswish, (In selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(HardswishBackward, (In gradOutput, In self, Out gradInput), gradOutput, self,
                     gradInput)
FOOTHILL_FIRST_PHASE(Softshrink, (In self, Number lambd, Out out), self, lambd, out)
FOOTHILL_FIRST_PHASE(SoftshrinkBackward, (In gradOutput, In self, Number lambd, Out gradInput),
                     gradOutput, self, lambd, gradInput)
FOOTHILL_FIRST_PHASE(HardshrinkBackward, (In gradOutput, In self, Number lambd, Out gradInput),
                     gradOutput, self, lambd, gradInput)

}  // namespace foothill
