// The two S-shaped functions. Their gradients come from their results.
#include <cmath>

#include "aclnnop/aclnn_sigmoid.h"
#include "aclnnop/aclnn_sigmoid_backward.h"
#include "aclnnop/aclnn_tanh.h"
#include "aclnnop/aclnn_tanh_backward.h"
#include "ops/elementwise.h"

namespace foothill {

extern "C" const isa::BuiltOperator foothill_operator_Sigmoid;

namespace {

constexpr Function kSigmoidFunction = {
    [](const Point& p) { return Exact{1 / (1 + std::exp(-p.in[0]))}; }, SigmoidKernel, 4, 1};
constexpr Function kSigmoidSlope = {
    [](const Point& p) { return Gradient(p.in[0], p.in[1] * (1 - p.in[1])); },
    SigmoidBackwardKernel, 4, 1};
constexpr Function kTanhFunction = {[](const Point& p) { return Exact{std::tanh(p.in[0])}; },
                                    TanhKernel, 4, 1};
constexpr Function kTanhSlope = {
    [](const Point& p) { return Gradient(p.in[0], (1 - p.in[1]) * (1 + p.in[1])); },
    TanhBackwardKernel, 4, 1};

}  // namespace

constexpr Operator kSigmoid = With(Elementwise("aclnnSigmoid", kUnaryParameters, kSigmoidFunction),
                                   &Operator::aicore, &foothill_operator_Sigmoid);
constexpr Operator kInplaceSigmoid = InPlace("aclnnInplaceSigmoid", kSigmoid);
constexpr Operator kSigmoidBackward =
    Elementwise("aclnnSigmoidBackward", kFromOutputParameters, kSigmoidSlope);
constexpr Operator kTanh = Elementwise("aclnnTanh", kUnaryParameters, kTanhFunction);
constexpr Operator kInplaceTanh = InPlace("aclnnInplaceTanh", kTanh);
constexpr Operator kTanhBackward =
    Elementwise("aclnnTanhBackward", kFromOutputParameters, kTanhSlope);

FOOTHILL_FIRST_PHASE(Sigmoid, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceSigmoid, (Out selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(SigmoidBackward, (In gradOutput, In output, Out gradInput), gradOutput, output,
                     gradInput)
FOOTHILL_FIRST_PHASE(Tanh, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceTanh, (Out selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(TanhBackward, (In gradOutput, In output, Out gradInput), gradOutput, output,
                     gradInput)

}  // namespace foothill
