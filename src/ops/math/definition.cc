#include <cmath>

#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_exp.h"
#include "aclnnop/aclnn_log.h"
#include "aclnnop/aclnn_neg.h"
#include "aclnnop/aclnn_rsqrt.h"
#include "aclnnop/aclnn_sqrt.h"
#include "ops/elementwise.h"

namespace foothill {
namespace {

constexpr Function kExpFunction = {[](const Point& p) { return Exact{std::exp(p.in[0])}; },
                                   ExpKernel, 2, 1};
constexpr Function kLogFunction = {[](const Point& p) { return Exact{std::log(p.in[0])}; },
                                   LogKernel, 2, 1};
constexpr Function kSqrtFunction = {[](const Point& p) { return Exact{std::sqrt(p.in[0])}; },
                                    SqrtKernel, 0.5, 1};
constexpr Function kRsqrtFunction = {[](const Point& p) { return Exact{1 / std::sqrt(p.in[0])}; },
                                     RsqrtKernel, 2, 1};
constexpr Function kAbsFunction = {[](const Point& p) { return Exact{std::abs(p.in[0])}; },
                                   AbsKernel, 0, 0};
constexpr Function kNegFunction = {[](const Point& p) { return Exact{-p.in[0]}; }, NegKernel, 0, 0};

}  // namespace

constexpr Operator kExp = Elementwise("aclnnExp", kUnaryParameters, kExpFunction);
constexpr Operator kInplaceExp = InPlace("aclnnInplaceExp", kExp);
constexpr Operator kLog = Elementwise("aclnnLog", kUnaryParameters, kLogFunction);
constexpr Operator kInplaceLog = InPlace("aclnnInplaceLog", kLog);
constexpr Operator kSqrt = Elementwise("aclnnSqrt", kUnaryParameters, kSqrtFunction);
constexpr Operator kInplaceSqrt = InPlace("aclnnInplaceSqrt", kSqrt);
constexpr Operator kRsqrt = Elementwise("aclnnRsqrt", kUnaryParameters, kRsqrtFunction);
constexpr Operator kInplaceRsqrt = InPlace("aclnnInplaceRsqrt", kRsqrt);
constexpr Operator kAbs = Elementwise("aclnnAbs", kUnaryParameters, kAbsFunction);
constexpr Operator kNeg = Elementwise("aclnnNeg", kUnaryParameters, kNegFunction);
constexpr Operator kInplaceNeg = InPlace("aclnnInplaceNeg", kNeg);

FOOTHILL_FIRST_PHASE(Exp, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceExp, (Out selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(Log, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceLog, (Out selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(Sqrt, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceSqrt, (Out selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(Rsqrt, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceRsqrt, (Out selfRef), selfRef, selfRef)
FOOTHILL_FIRST_PHASE(Abs, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(Neg, (In self, Out out), self, out)
FOOTHILL_FIRST_PHASE(InplaceNeg, (Out selfRef), selfRef, selfRef)

}  // namespace foothill
