// Both operators only move elements, so the conversions on the way are all their work.
#include <algorithm>

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "base/error.h"
#include "ops/elementwise.h"

namespace foothill {
namespace {

constexpr Parameter kCastParameters[] = {kSelf, {"dtype", Role::kDtype, ACL_FLOAT}, kOut};
constexpr Parameter kCopyParameters[] = {{"selfRef", Role::kInputOutput}, {"src", Role::kInput}};

constexpr Function kIdentity = {[](const Point& p) { return Exact{p.in[0]}; },
                                [](aclDataType /*dtype*/) { return MapKernel{}; }, 0, 0};

TensorView CastResult(const Operator& op, const Arguments& arguments) {
  RequireSupportedDtype(op, arguments, 0);
  const auto dtype = std::ranges::find(op.dtypes, arguments.Integer(1));
  if (dtype == op.dtypes.end())
    FailDtype("dtype is number {}; it must be one of {}", arguments.Integer(1), DtypeList(op));
  return arguments.Tensor(0).DenseAs(*dtype);
}

uint64_t ValidateCast(const Operator& op, const Arguments& arguments) {
  const TensorView result = CastResult(op, arguments);
  RequireSupportedDtype(op, arguments, 2);
  if (arguments.Tensor(2).dtype != result.dtype)
    FailDtype("out has dtype {}; it must be {}, as dtype says", NameOf(arguments.Tensor(2).dtype),
              NameOf(result.dtype));
  RequireShape(op, arguments, 2, result.shape(), "like self");
  return 0;
}

uint64_t ValidateCopy(const Operator& op, const Arguments& arguments) {
  for (const size_t index : {0, 1}) RequireSupportedDtype(op, arguments, index);
  const std::optional<TensorView> both = Broadcast(arguments.Tensor(0), arguments.Tensor(1));
  if (!both || !std::ranges::equal(both->shape(), arguments.Tensor(0).shape())) {
    FailInvalid("src has shape {}, which does not broadcast to selfRef's {}",
                ShapeText(arguments.Tensor(1).shape()), ShapeText(arguments.Tensor(0).shape()));
  }
  return 0;
}

std::vector<Piece> CastPiece(const Operator& op, const Arguments& arguments) {
  return WholePiece(op, arguments, kIdentity, arguments.Tensor(2).dtype);
}

}  // namespace

constexpr Operator kCast = {.name = "aclnnCast",
                            .parameters = kCastParameters,
                            .dtypes = kNumberDtypes,
                            .validate = ValidateCast,
                            .result = CastResult,
                            .function = &kIdentity,
                            .split = CastPiece,
                            .native = RunPieces};
constexpr Operator kInplaceCopy = {.name = "aclnnInplaceCopy",
                                   .parameters = kCopyParameters,
                                   .dtypes = kNumberDtypes,
                                   .validate = ValidateCopy,
                                   .function = &kIdentity,
                                   .split = OnePiece,
                                   .native = RunPieces};

FOOTHILL_FIRST_PHASE(Cast, (In self, aclDataType dtype, Out out), self, int64_t{dtype}, out)
FOOTHILL_FIRST_PHASE(InplaceCopy, (Out selfRef, In src), selfRef, src)

}  // namespace foothill
