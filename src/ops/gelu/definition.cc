#include <cmath>
#include <numbers>

#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_gelu_backward.h"
#include "aclnnop/aclnn_gelu_backward_v2.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "base/error.h"
#include "ops/elementwise.h"

namespace foothill {
namespace {

constexpr std::string_view kGeluForms[] = {"none", "tanh"};
constexpr Parameter kGeluV2Parameters[] = {
    {"x", Role::kInput}, {"approximate", Role::kInteger, 1, kGeluForms}, {"y", Role::kOutput}};
constexpr Parameter kGeluBackwardV2Parameters[] = {
    kGradOutput, kSelf, {"approximate", Role::kChoice, 1, kGeluForms}, kGradInput};

constexpr long double kRootOfTwo = std::numbers::sqrt2_v<long double>;
constexpr long double kPeakDensity = std::numbers::inv_sqrtpi_v<long double> / kRootOfTwo;
constexpr long double kGeluCubic = 0.044715L;

long double NormalBelow(long double x) { return std::erfc(-x / kRootOfTwo) / 2; }

Exact ExactGelu(const Point& p) {
  return {p.in[0] == -INFINITY ? -0.0L : p.in[0] * NormalBelow(p.in[0])};
}

Exact GeluGradient(const Point& p) {
  const long double x = p.in[1];
  return Gradient(p.in[0],
                  NormalBelow(x) + (std::isinf(x) ? 0 : x * kPeakDensity * std::exp(-x * x / 2)),
                  NormalBelow(x));
}

// (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel.
long double TwiceTanhArgument(long double x, long double cubic) {
  return 4 * kPeakDensity * x * (1 + cubic * x * x);
}

Exact ExactTanhGelu(const Point& p) {
  return {p.in[0] == -INFINITY ? -0.0L
                               : p.in[0] / (1 + std::exp(-TwiceTanhArgument(p.in[0], kGeluCubic)))};
}

Exact TanhGeluGradient(const Point& p) {
  return GatedGradient(p.in[0], TwiceTanhArgument(p.in[1], kGeluCubic),
                       TwiceTanhArgument(p.in[1], 3 * kGeluCubic));
}

// By `approximate`.
constexpr Function kGeluFunctions[] = {{ExactGelu, GeluKernel, 4, 1},
                                       {ExactTanhGelu, GeluV2Kernel, 4, 1}};
constexpr Function kGeluSlopes[] = {{GeluGradient, GeluBackwardKernel, 8, 1},
                                    {TanhGeluGradient, GeluBackwardV2Kernel, 8, 1}};

int64_t GeluForm(const Operator& op, const Arguments& arguments) {
  return arguments.Integer(op.parameters.size() - 2);
}

uint64_t ValidateGeluForm(const Operator& op, const Arguments& arguments) {
  if (const int64_t form = GeluForm(op, arguments); form != 0 && form != 1)
    FailInvalid("approximate is {}; it must be 0 for erf, or 1 for tanh", form);
  return ValidateElementwise(op, arguments);
}

std::vector<Piece> InGeluForm(const Operator& op, const Arguments& arguments) {
  return WholePiece(op, arguments, op.function[GeluForm(op, arguments)], arguments.Tensor(0).dtype);
}

constexpr Operator WithGeluForms(const Operator& op) {
  return With(op, &Operator::validate, ValidateGeluForm, &Operator::split, InGeluForm);
}

}  // namespace

constexpr Operator kGelu = Elementwise("aclnnGelu", kUnaryParameters, kGeluFunctions[0]);
constexpr Operator kGeluV2 =
    WithGeluForms(Elementwise("aclnnGeluV2", kGeluV2Parameters, kGeluFunctions[0]));
constexpr Operator kGeluBackward =
    Elementwise("aclnnGeluBackward", kBackwardParameters, kGeluSlopes[0]);
constexpr Operator kGeluBackwardV2 =
    WithGeluForms(Elementwise("aclnnGeluBackwardV2", kGeluBackwardV2Parameters, kGeluSlopes[0]));

FOOTHILL_FIRST_PHASE(Gelu, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(GeluV2, (In x, int64_t approximate, Out y), x, approximate, y)
FOOTHILL_FIRST_PHASE(GeluBackward, (In gradOutput, In self, In gradInput), gradOutput, self,
                     gradInput)
FOOTHILL_FIRST_PHASE(GeluBackwardV2,
                     (In gradOutput, In self, const char* approximate, Out gradInput), gradOutput,
                     self, approximate, gradInput)

}  // namespace foothill
