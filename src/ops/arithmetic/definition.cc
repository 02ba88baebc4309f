// Add, Sub, Mul and Div, of a tensor and another or a scalar.
#include <cfloat>
#include <cmath>

#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_sub.h"
#include "base/error.h"
#include "base/promotion.h"
#include "ops/elementwise.h"

namespace foothill {
namespace {

constexpr Parameter kOtherTensor = {"other", Role::kInput};
constexpr Parameter kOtherScalar = {"other", Role::kScalar, 3};
constexpr Parameter kSumAlpha = {"alpha", Role::kScalar, 1};
constexpr Parameter kSumParameters[] = {kSelf, kOtherTensor, kSumAlpha, kOut};
constexpr Parameter kScalarSumParameters[] = {kSelf, kOtherScalar, kSumAlpha, kOut};
constexpr Parameter kBinaryParameters[] = {kSelf, kOtherTensor, kOut};
constexpr Parameter kWithScalarParameters[] = {kSelf, kOtherScalar, kOut};

Exact ExactSum(aclDataType dtype, long double a, long double b, long double alpha) {
  if (dtype == ACL_BOOL) return {a != 0 || (alpha != 0 && b != 0) ? 1.0L : 0.0L};
  if (!IsFloating(dtype))
    return {AsInteger(WrappedInteger(a) + WrappedInteger(alpha) * WrappedInteger(b), dtype)};
  // A CPU without fused multiply-add rounds the product, which can even overflow.
  const long double product =
      std::abs(alpha) == 1 || !std::isfinite(alpha * b) ? 0 : std::abs(alpha * b);
  return {a + alpha * b, product > (dtype == ACL_DOUBLE ? DBL_MAX : FLT_MAX) ? INFINITY : product};
}

Exact ExactProduct(aclDataType dtype, long double a, long double b) {
  return {IsFloating(dtype) ? a * b : AsInteger(WrappedInteger(a) * WrappedInteger(b), dtype)};
}

constexpr Function kSum = {
    [](const Point& p) { return ExactSum(p.dtype, p.in[0], p.in[1], p.scalars[0]); }, AddKernel, 1,
    1};
constexpr Function kScalarSum = {
    [](const Point& p) { return ExactSum(p.dtype, p.in[0], p.scalars[0], p.scalars[1]); },
    AddsKernel, 1, 1};
constexpr Function kProduct = {
    [](const Point& p) { return ExactProduct(p.dtype, p.in[0], p.in[1]); }, MulKernel, 0.5, 1};
constexpr Function kScalarProduct = {
    [](const Point& p) { return ExactProduct(p.dtype, p.in[0], p.scalars[0]); }, MulsKernel, 0.5,
    1};
constexpr Function kQuotient = {[](const Point& p) { return Exact{p.in[0] / p.in[1]}; }, DivKernel,
                                0.5, 1};
constexpr Function kScalarQuotient = {[](const Point& p) { return Exact{p.in[0] / p.scalars[0]}; },
                                      DivsKernel, 0.5, 1};

Promotable PromotableOf(const Arguments::Value& value) {
  if (const auto* view = std::get_if<TensorView>(&value))
    return {view->dtype, view->rank == 0 ? Standing::kNoDimensions : Standing::kTensor};
  return {std::get<Scalar>(value).dtype, Standing::kScalar};
}

aclDataType PromotedDtype(const Operator& op, const Arguments& arguments) {
  const aclDataType dtype =
      Promote(PromotableOf(arguments.values[0]), PromotableOf(arguments.values[1]));
  const bool divides = op.function == &kQuotient || op.function == &kScalarQuotient;
  return divides && !IsFloating(dtype) ? ACL_FLOAT : dtype;
}

TensorView PromotedResult(const Operator& op, const Arguments& arguments) {
  RequireSupportedDtype(op, arguments, 0);
  const TensorView& self = arguments.Tensor(0);
  if (!op.parameters[1].IsTensor()) return self.DenseAs(PromotedDtype(op, arguments));
  RequireSupportedDtype(op, arguments, 1);
  const TensorView& other = arguments.Tensor(1);
  const std::optional<TensorView> both = Broadcast(self, other);
  if (!both)
    FailInvalid("self has shape {} and other has shape {}, which do not broadcast",
                ShapeText(self.shape()), ShapeText(other.shape()));
  if (!FitsSizeLimit(*both))
    FailInvalid("self and other broadcast to {}, which is past the limit of 2^56 bytes",
                ShapeText(both->shape()));
  return both->DenseAs(PromotedDtype(op, arguments));
}

uint64_t ValidateArithmetic(const Operator& op, const Arguments& arguments) {
  const size_t last = op.parameters.size() - 1;
  const TensorView result = PromotedResult(op, arguments);
  RequireSupportedDtype(op, arguments, last);
  RequireShape(op, arguments, last, result.shape(), "the inputs' shape");
  if (CategoryOf(arguments.Tensor(last).dtype) < CategoryOf(result.dtype)) {
    FailDtype("{} has dtype {}, which cannot hold a result of dtype {}", NameIn(op, last),
              NameOf(arguments.Tensor(last).dtype), NameOf(result.dtype));
  }
  if (last == 3 && !IsFloating(result.dtype)) {
    const long double alpha = arguments.Number(2).Exactly();
    if (alpha != std::trunc(alpha) || std::abs(alpha) >= 0x1p64L)
      FailDtype("alpha is {}; for integers it must be one", arguments.Float(2));
  }
  return 0;
}

uint64_t ValidateDifference(const Operator& op, const Arguments& arguments) {
  for (const size_t i : {0, 1}) {
    if (PromotableOf(arguments.values[i]).dtype == ACL_BOOL)
      FailDtype("{} has dtype bool, which cannot be subtracted", NameIn(op, i));
  }
  return ValidateArithmetic(op, arguments);
}

std::vector<Piece> PromotedPiece(const Operator& op, const Arguments& arguments) {
  aclDataType dtype = PromotedDtype(op, arguments);
  // As in PyTorch, a factor or a divisor with no dimensions, such as a loss scale, is not rounded
  // to 16 bits.
  if (op.function == &kProduct || op.function == &kQuotient) {
    const TensorView& other = arguments.Tensor(1);
    if (IsFloating(dtype) && SizeOf(dtype) == 2 && other.rank == 0 && other.dtype != dtype)
      dtype = ACL_FLOAT;
  }
  return WholePiece(op, arguments, *op.function, dtype);
}

std::vector<Piece> WithAlphaNegated(const Operator& op, const Arguments& arguments) {
  std::vector<Piece> pieces = PromotedPiece(op, arguments);
  pieces[0].scalars[op.parameters[1].IsTensor() ? 0 : 1] *= -1;
  return pieces;
}

constexpr Operator Arithmetic(std::string_view name, std::span<const Parameter> parameters,
                              const Function& function) {
  return {.name = name,
          .parameters = parameters,
          .dtypes = kNumberDtypes,
          .validate = ValidateArithmetic,
          .result = PromotedResult,
          .function = &function,
          .split = PromotedPiece,
          .native = RunPieces};
}

constexpr Operator Difference(std::string_view name, const Operator& sum) {
  return With(sum, &Operator::name, name, &Operator::dtypes,
              sum.dtypes.first(sum.dtypes.size() - 1), &Operator::validate, ValidateDifference,
              &Operator::split, WithAlphaNegated);
}

}  // namespace

constexpr Operator kAdd = Arithmetic("aclnnAdd", kSumParameters, kSum);
constexpr Operator kAdds = Arithmetic("aclnnAdds", kScalarSumParameters, kScalarSum);
constexpr Operator kSub = Difference("aclnnSub", kAdd);
constexpr Operator kSubs = Difference("aclnnSubs", kAdds);
constexpr Operator kMul = Arithmetic("aclnnMul", kBinaryParameters, kProduct);
constexpr Operator kMuls = Arithmetic("aclnnMuls", kWithScalarParameters, kScalarProduct);
constexpr Operator kDiv = Arithmetic("aclnnDiv", kBinaryParameters, kQuotient);
constexpr Operator kDivs = Arithmetic("aclnnDivs", kWithScalarParameters, kScalarQuotient);
constexpr Operator kInplaceAdd = InPlace("aclnnInplaceAdd", kAdd);
constexpr Operator kInplaceAdds = InPlace("aclnnInplaceAdds", kAdds);
constexpr Operator kInplaceSub = InPlace("aclnnInplaceSub", kSub);
constexpr Operator kInplaceSubs = InPlace("aclnnInplaceSubs", kSubs);
constexpr Operator kInplaceMul = InPlace("aclnnInplaceMul", kMul);
constexpr Operator kInplaceMuls = InPlace("aclnnInplaceMuls", kMuls);
constexpr Operator kInplaceDiv = InPlace("aclnnInplaceDiv", kDiv);
constexpr Operator kInplaceDivs = InPlace("aclnnInplaceDivs", kDivs);

FOOTHILL_FIRST_PHASE(Add, (In self, In other, Number alpha, Out out), self, other, alpha, out)
FOOTHILL_FIRST_PHASE(Adds, (In self, Number other, Number alpha, Out out), self, other, alpha, out)
FOOTHILL_FIRST_PHASE(Sub, (In self, In other, Number alpha, Out out), self, other, alpha, out)
FOOTHILL_FIRST_PHASE(Subs, (In self, Number other, Number alpha, Out out), self, other, alpha, out)
FOOTHILL_FIRST_PHASE(Mul, (In self, In other, Out out), self, other, out)
FOOTHILL_FIRST_PHASE(Muls, (In self, Number other, Out out), self, other, out)
FOOTHILL_FIRST_PHASE(Div, (In self, In other, Out out), self, other, out)
FOOTHILL_FIRST_PHASE(Divs, (In self, Number other, Out out), self, other, out)
FOOTHILL_FIRST_PHASE(InplaceAdd, (In selfRef, In other, Number alpha), selfRef, other, alpha,
                     selfRef)
FOOTHILL_FIRST_PHASE(InplaceAdds, (In selfRef, Number other, Number alpha), selfRef, other, alpha,
                     selfRef)
FOOTHILL_FIRST_PHASE(InplaceSub, (Out selfRef, In other, Number alpha), selfRef, other, alpha,
                     selfRef)
FOOTHILL_FIRST_PHASE(InplaceSubs, (Out selfRef, Number other, Number alpha), selfRef, other, alpha,
                     selfRef)
FOOTHILL_FIRST_PHASE(InplaceMul, (Out selfRef, In other), selfRef, other, selfRef)
FOOTHILL_FIRST_PHASE(InplaceMuls, (Out selfRef, Number other), selfRef, other, selfRef)
FOOTHILL_FIRST_PHASE(InplaceDiv, (Out selfRef, In other), selfRef, other, selfRef)
FOOTHILL_FIRST_PHASE(InplaceDivs, (Out selfRef, Number other), selfRef, other, selfRef)

}  // namespace foothill
