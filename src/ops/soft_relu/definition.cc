// Elu, Softplus and Mish: Relu with its corner rounded by exp.
#include <cmath>

#include "aclnnop/aclnn_elu.h"
#include "aclnnop/aclnn_elu_backward.h"
#include "aclnnop/aclnn_mish.h"
#include "aclnnop/aclnn_mish_backward.h"
#include "aclnnop/aclnn_softplus.h"
#include "aclnnop/aclnn_softplus_backward.h"
#include "base/error.h"
#include "ops/elementwise.h"

namespace foothill {

MapKernel EluBackwardFromResultKernel(aclDataType dtype);

namespace {

constexpr Parameter kEluAlpha = {"alpha", Role::kScalar, 1};
constexpr Parameter kEluScale = {"scale", Role::kScalar, 1};
constexpr Parameter kEluInputScale = {"inputScale", Role::kScalar, 1};
constexpr Parameter kEluParameters[] = {kSelf, kEluAlpha, kEluScale, kEluInputScale, kOut};
constexpr Parameter kEluBackwardParameters[] = {kGradOutput,
                                                kEluAlpha,
                                                kEluScale,
                                                kEluInputScale,
                                                {"isResult", Role::kFlag},
                                                {"selfOrResult", Role::kInput},
                                                kGradInput};
constexpr Parameter kSoftplusBeta = {"beta", Role::kScalar, 1};
constexpr Parameter kSoftplusThreshold = {"threshold", Role::kThreshold, 20};
constexpr Parameter kSoftplusParameters[] = {kSelf, kSoftplusBeta, kSoftplusThreshold, kOut};
constexpr Parameter kSoftplusBackwardParameters[] = {kGradOutput, kSelf, kSoftplusBeta,
                                                     kSoftplusThreshold, kGradInput};

long double EluDepth(const Point& p) { return FloatProduct(p.scalars[0], p.scalars[1]); }

Exact ExactElu(const Point& p) {
  const long double x = p.in[0];
  return x < 0 ? Gradient(EluDepth(p), std::expm1(FloatProduct(p.scalars[2], x)))
               : Exact{p.scalars[1] * x};
}

Exact EluGradient(const Point& p) {
  if (p.in[1] > 0) return {p.in[0] * p.scalars[1]};
  const Exact slope = Gradient(FloatProduct(EluDepth(p), p.scalars[2]),
                               std::exp(FloatProduct(p.scalars[2], p.in[1])));
  return Gradient(p.in[0], slope.value, slope.scale);
}

Exact EluGradientFromResult(const Point& p) {
  return Gradient(p.in[0], p.in[1] > 0 ? p.scalars[1] : p.scalars[2] * (p.in[1] + EluDepth(p)));
}

long double LogOfOnePlusExp(long double z) {
  return z > 0 ? z + std::log1p(std::exp(-z)) : std::log1p(std::exp(z));
}

Exact ExactSoftplus(const Point& p) {
  const long double z = FloatProduct(p.scalars[0], p.in[0]);
  return {z > p.scalars[1] ? p.in[0] : LogOfOnePlusExp(z) / p.scalars[0]};
}

Exact SoftplusGradient(const Point& p) {
  const long double z = FloatProduct(p.scalars[0], p.in[1]);
  return Gradient(p.in[0], z > p.scalars[1] ? 1 : 1 / (1 + std::exp(-z)));
}

Exact ExactMish(const Point& p) {
  return {p.in[0] == -INFINITY ? -0.0L : p.in[0] * std::tanh(LogOfOnePlusExp(p.in[0]))};
}

Exact MishGradient(const Point& p) {
  const long double x = p.in[1];
  if (std::isinf(x)) return Gradient(p.in[0], x > 0 ? 1 : 0);
  const long double t = std::tanh(LogOfOnePlusExp(x));
  return Gradient(p.in[0], t + x * (1 - t * t) / (1 + std::exp(-x)), t);
}

constexpr Function kEluFunction = {ExactElu, EluKernel, 4, 1};
constexpr Function kEluSlope = {EluGradient, EluBackwardKernel, 4, 1};
constexpr Function kEluSlopeFromResult = {EluGradientFromResult, EluBackwardFromResultKernel, 4, 1};
constexpr Function kSoftplusFunction = {ExactSoftplus, SoftplusKernel, 4, 1};
constexpr Function kSoftplusSlope = {SoftplusGradient, SoftplusBackwardKernel, 4, 1};
constexpr Function kMishFunction = {ExactMish, MishKernel, 4, 1};
constexpr Function kMishSlope = {MishGradient, MishBackwardKernel, 12, 1};

std::vector<Piece> SplitEluBackward(const Operator& op, const Arguments& arguments) {
  return WholePiece(op, arguments, arguments.Flag(4) ? kEluSlopeFromResult : kEluSlope,
                    arguments.Tensor(0).dtype);
}

uint64_t ValidateEluBackward(const Operator& op, const Arguments& arguments) {
  if (arguments.Flag(4) && arguments.Float(1) < 0)
    FailInvalid("alpha is {}; with isResult it must not be negative", arguments.Float(1));
  return ValidateElementwise(op, arguments);
}

}  // namespace

constexpr Operator kElu = Elementwise("aclnnElu", kEluParameters, kEluFunction);
constexpr Operator kInplaceElu = InPlace("aclnnInplaceElu", kElu);
constexpr Operator kEluBackward =
    With(Elementwise("aclnnEluBackward", kEluBackwardParameters, kEluSlope), &Operator::split,
         SplitEluBackward, &Operator::validate, ValidateEluBackward);
constexpr Operator kSoftplus = Elementwise("aclnnSoftplus", kSoftplusParameters, kSoftplusFunction);
constexpr Operator kSoftplusBackward =
    Elementwise("aclnnSoftplusBackward", kSoftplusBackwardParameters, kSoftplusSlope);
constexpr Operator kMish = Elementwise("aclnnMish", kUnaryParameters, kMishFunction);
constexpr Operator kInplaceMish = InPlace("aclnnInplaceMish", kMish);
constexpr Operator kMishBackward =
    Elementwise("aclnnMishBackward", kBackwardParameters, kMishSlope);

FOOTHILL_FIRST_PHASE(Elu, (In self, Number alpha, Number scale, Number inputScale, Out out), self,
                     alpha, scale, inputScale, out)
FOOTHILL_FIRST_PHASE(InplaceElu, (Out selfRef, Number alpha, Number scale, Number inputScale),
                     selfRef, alpha, scale, inputScale, selfRef)
FOOTHILL_FIRST_PHASE(EluBackward,
                     (In gradOutput, Number alpha, Number scale, Number inputScale, bool isResult,
                      In selfOrResult, Out gradInput),
                     gradOutput, alpha, scale, inputScale, isResult, selfOrResult, gradInput)
FOOTHILL_FIRST_PHASE(Softplus, (In self, Number beta, Number threshold, Out out), self, beta,
                     threshold, out)
FOOTHILL_FIRST_PHASE(SoftplusBackward,
                     (In gradOutput, In self, Number beta, Number threshold, Out gradInput),
                     gradOutput, self, beta, threshold, gradInput)
FOOTHILL_FIRST_PHASE(Mish, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceMish, (Out selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(MishBackward, (In gradOutput, In self, Out gradInput), gradOutput, self,
                     gradInput)

}  // namespace foothill
