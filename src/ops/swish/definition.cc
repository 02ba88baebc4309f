// x * sigmoid(beta * x): alone, with a beta of 1, and as the gate of a tensor's other half.
#include <cmath>

#include "aclnnop/aclnn_silu.h"
#include "aclnnop/aclnn_silu_backward.h"
#include "aclnnop/aclnn_swi_glu.h"
#include "aclnnop/aclnn_swi_glu_grad.h"
#include "aclnnop/aclnn_swish.h"
#include "aclnnop/aclnn_swish_backward.h"
#include "base/error.h"
#include "ops/elementwise.h"

namespace foothill {

extern "C" const isa::BuiltOperator foothill_operator_SwishV2;

namespace {

constexpr Parameter kSwishBeta = {"betaOptional", Role::kOptionalScalar, 1.5};
constexpr Parameter kSwishParameters[] = {kSelf, kSwishBeta, kOut};
constexpr Parameter kSwishBackwardParameters[] = {kGradOutput, kSelf, kSwishBeta, kGradInput};
constexpr Parameter kGluDim = {"dim", Role::kInteger, -1};
constexpr Parameter kGluParameters[] = {{"x", Role::kInput}, kGluDim, kOut};
constexpr Parameter kGluGradParameters[] = {
    {"yGrad", Role::kInput}, {"x", Role::kInput}, kGluDim, {"xGrad", Role::kOutput}};

long double SwishOf(long double x, long double beta) {
  const long double z = FloatProduct(beta, x);
  return std::isinf(z) && z < 0 ? std::copysign(0.0L, x) : x / (1 + std::exp(-z));
}

Exact SwishGradient(long double g, long double z) { return GatedGradient(g, z, z); }

constexpr Function kSwishFunction = {
    [](const Point& p) { return Exact{SwishOf(p.in[0], p.scalars[0])}; }, SwishKernel, 4, 1};
constexpr Function kSwishSlope = {
    [](const Point& p) { return SwishGradient(p.in[0], FloatProduct(p.scalars[0], p.in[1])); },
    SwishBackwardKernel, 8, 1};
constexpr Function kGatedFunction = {
    [](const Point& p) { return Gradient(p.in[0], SwishOf(p.in[1], 1)); }, SwiGluKernel, 5, 1};
constexpr Function kGateSlope = {
    [](const Point& p) { return SwishGradient(FloatProduct(p.in[0], p.in[1]), p.in[2]); },
    SwiGluGradKernel, 8, 1};

std::vector<Piece> WithBetaOfOne(const Operator& op, const Arguments& arguments) {
  std::vector<Piece> pieces = OnePiece(op, arguments);
  pieces[0].scalars[0] = 1;
  return pieces;
}

std::array<TensorView, 2> Halves(const TensorView& whole, int64_t dim) {
  const auto rank = static_cast<int64_t>(whole.rank);
  if (dim < -rank || dim >= rank) FailInvalid("dim is {}, but x has {} dimensions", dim, rank);
  const auto along = static_cast<size_t>(dim < 0 ? dim + rank : dim);
  if (whole.dims[along] % 2 != 0)
    FailInvalid("x has shape {}; along dim {} it must be even", ShapeText(whole.shape()), dim);
  std::array halves = {whole, whole};
  halves[0].dims[along] = halves[1].dims[along] = whole.dims[along] / 2;
  if (whole.Count() != 0) halves[1].offset += whole.dims[along] / 2 * whole.strides[along];
  return halves;
}

TensorView GluResult(const Operator& op, const Arguments& arguments) {
  RequireSupportedDtype(op, arguments, 0);
  return Halves(arguments.Tensor(0), arguments.Integer(1))[0].DenseAs(arguments.Tensor(0).dtype);
}

uint64_t ValidateGlu(const Operator& op, const Arguments& arguments) {
  const TensorView half = GluResult(op, arguments);
  RequireSameDtype(op, arguments, 2, 0);
  RequireShape(op, arguments, 2, half.shape(), "half of x");
  return 0;
}

std::vector<Piece> SplitGlu(const Operator& /*op*/, const Arguments& arguments) {
  const auto [gate, value] = Halves(arguments.Tensor(0), arguments.Integer(1));
  return {{&kGatedFunction, gate.dtype, 2, {value, gate}, arguments.Tensor(2)}};
}

TensorView GluGradResult(const Operator& op, const Arguments& arguments) {
  RequireSupportedDtype(op, arguments, 1);
  return arguments.Tensor(1).DenseAs(arguments.Tensor(1).dtype);
}

uint64_t ValidateGluGrad(const Operator& op, const Arguments& arguments) {
  RequireSupportedDtype(op, arguments, 1);
  for (const size_t index : {0, 3}) RequireSameDtype(op, arguments, index, 1);
  RequireShape(op, arguments, 0, Halves(arguments.Tensor(1), arguments.Integer(2))[0].shape(),
               "half of x");
  RequireShape(op, arguments, 3, arguments.Tensor(1).shape(), "like x");
  return 0;
}

std::vector<Piece> SplitGluGrad(const Operator& /*op*/, const Arguments& arguments) {
  const TensorView& g = arguments.Tensor(0);
  const auto [gate, value] = Halves(arguments.Tensor(1), arguments.Integer(2));
  const auto [gate_grad, value_grad] = Halves(arguments.Tensor(3), arguments.Integer(2));
  return {{&kGateSlope, g.dtype, 3, {g, value, gate}, gate_grad},
          {&kGatedFunction, g.dtype, 2, {g, gate}, value_grad}};
}

}  // namespace

constexpr Operator kSwish =
    With(Elementwise("aclnnSwish", kSwishParameters, kSwishFunction), &Operator::socs,
         kEverySoc & ~kAtlas200I, &Operator::aicore, &foothill_operator_SwishV2);
constexpr Operator kSwishBackward =
    With(Elementwise("aclnnSwishBackward", kSwishBackwardParameters, kSwishSlope), &Operator::socs,
         kSwish.socs);
constexpr Operator kSilu = With(Elementwise("aclnnSilu", kUnaryParameters, kSwishFunction),
                                &Operator::split, WithBetaOfOne);
constexpr Operator kSiluBackward =
    With(Elementwise("aclnnSiluBackward", kBackwardParameters, kSwishSlope), &Operator::split,
         WithBetaOfOne);
constexpr Operator kSwiGlu = {.name = "aclnnSwiGlu",
                              .parameters = kGluParameters,
                              .validate = ValidateGlu,
                              .result = GluResult,
                              .function = &kGatedFunction,
                              .split = SplitGlu,
                              .native = RunPieces};
constexpr Operator kSwiGluGrad = {.name = "aclnnSwiGluGrad",
                                  .parameters = kGluGradParameters,
                                  .validate = ValidateGluGrad,
                                  .result = GluGradResult,
                                  .function = &kGateSlope,
                                  .split = SplitGluGrad,
                                  .native = RunPieces};

FOOTHILL_FIRST_PHASE(Swish, (In self, Number betaOptional, Out out), self, betaOptional, out)
FOOTHILL_FIRST_PHASE(SwishBackward, (In gradOutput, In self, Number betaOptional, Out gradInput),
                     gradOutput, self, betaOptional, gradInput)
FOOTHILL_FIRST_PHASE(Silu, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(SiluBackward, (In gradOutput, In self, Out gradInput), gradOutput, self,
                     gradInput)
FOOTHILL_FIRST_PHASE(SwiGlu, (In x, int64_t dim, In out), x, dim, out)
FOOTHILL_FIRST_PHASE(SwiGluGrad, (In yGrad, In x, int64_t dim, In xGrad), yGrad, x, dim, xGrad)

}  // namespace foothill
