#include <algorithm>

#include "aclnnop/aclnn_hans_decode.h"
#include "aclnnop/aclnn_hans_encode.h"
#include "base/error.h"
#include "base/overlap.h"
#include "base/settings.h"
#include "codec/hans_layout.h"
#include "ops/executor.h"
#include "ops/hans/parameters.h"
#include "ops/staging.h"
#include "ops/validation.h"

namespace foothill {

Kernel NativeHansEncode;
Kernel NativeHansDecode;
extern "C" const isa::BuiltOperator foothill_operator_HansEncode;
extern "C" const isa::BuiltOperator foothill_operator_HansDecode;

namespace {

constexpr Parameter kEncodeParameters[] = {
    {"inputTensor", Role::kInput}, {"pdfRef", Role::kInputOutput}, {"statistic", Role::kFlag},
    {"reshuff", Role::kFlag},      {"mantissaOut", Role::kOutput}, {"fixedOut", Role::kOutput},
    {"varOut", Role::kOutput},
};

constexpr Parameter kDecodeParameters[] = {
    {"mantissa", Role::kInput}, {"fixed", Role::kInput},  {"var", Role::kInput},
    {"pdf", Role::kInput},      {"reshuff", Role::kFlag}, {"out", Role::kOutput},
};

struct Positions {
  size_t original, pdf, mantissa, fixed, var;
};

void RequireOutputsApart(const Operator& op, const Arguments& arguments) {
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    for (size_t j = 0; j < op.parameters.size() && op.parameters[i].IsWritten(); ++j) {
      if (j != i && op.parameters[j].IsTensor() &&
          Overlap(arguments.Tensor(i), arguments.Tensor(j))) {
        FailInvalid("{} overlaps {}; they must be apart", op.parameters[i].name,
                    op.parameters[j].name);
      }
    }
  }
}

void ValidateBothWays(const Operator& op, const Arguments& arguments, Positions at) {
  const auto name = [&](size_t index) { return op.parameters[index].name; };
  RequireSupportedDtype(op, arguments, at.original);
  for (const size_t part : {at.mantissa, at.fixed, at.var})
    RequireSameDtype(op, arguments, part, at.original);

  const TensorView& pdf = arguments.Tensor(at.pdf);
  if (pdf.dtype != ACL_INT32)
    FailDtype("{} has dtype {}; it must be int32", name(at.pdf), NameOf(pdf.dtype));
  if (pdf.Count() != 256 || pdf.rank > 2 || pdf.shape().back() != 256) {
    FailInvalid("{} has shape {}; it must be (1, 256) or (256)", name(at.pdf),
                ShapeText(pdf.shape()));
  }

  const TensorView& original = arguments.Tensor(at.original);
  const int64_t count = original.Count();
  if (count % codec::kHansLoop != 0 || count < codec::kHansLeastPerCore ||
      count > codec::kHansMaxElements) {
    FailInvalid("{} has {} elements; it must have a multiple of {}, from {} to {}",
                name(at.original), count, codec::kHansLoop, codec::kHansLeastPerCore,
                codec::kHansMaxElements);
  }
  if (const int64_t bytes = arguments.Tensor(at.mantissa).Bytes();
      bytes != original.Bytes() - count) {
    FailInvalid("{} has {} bytes; it must have {}, which is {} for each element", name(at.mantissa),
                bytes, original.Bytes() - count, original.element_bytes - 1);
  }
  if (const int64_t bytes = arguments.Tensor(at.fixed).Bytes(); bytes < codec::kHansHeaderBytes) {
    FailInvalid("{} has {} bytes; the header alone needs {}", name(at.fixed), bytes,
                codec::kHansHeaderBytes);
  }
  RequireOutputsApart(op, arguments);
}

uint64_t ValidateEncode(const Operator& op, const Arguments& arguments) {
  namespace at = hans_encode;
  ValidateBothWays(op, arguments, {at::kInput, at::kPdf, at::kMantissa, at::kFixed, at::kVar});
  const int64_t count = arguments.Tensor(at::kInput).Count();
  const int cores = codec::HansCores(count, CurrentSettings().soc->vector_cores);
  const int64_t bound = codec::HansBound(count, cores);
  const bool reshuff = arguments.Flag(at::kReshuff);
  const int64_t room =
      arguments.Tensor(at::kFixed).Bytes() + (reshuff ? 0 : arguments.Tensor(at::kVar).Bytes());
  if (room < bound) {
    FailInvalid("{} {} bytes; {} elements on {} cores need {}",
                reshuff ? "with reshuff, fixedOut alone has" : "fixedOut and varOut together have",
                room, count, cores, bound);
  }
  // Ascend needs a workspace of the bound's size for reshuff. The native kernel never touches
  // that, but asks for it too, so that a program that works here allocates it.
  return std::max(StagingBytes(arguments), static_cast<uint64_t>(reshuff ? bound : 0));
}

uint64_t ValidateDecode(const Operator& op, const Arguments& arguments) {
  namespace at = hans_decode;
  ValidateBothWays(op, arguments, {at::kOut, at::kPdf, at::kMantissa, at::kFixed, at::kVar});
  return StagingBytes(arguments);
}

}  // namespace

constinit const Operator kHansEncode = {
    .name = "aclnnHansEncode",
    .parameters = kEncodeParameters,
    .socs = kAtlasA2 | kAtlasA3,
    .validate = ValidateEncode,
    .native = NativeHansEncode,
    .aicore = &foothill_operator_HansEncode,
    .cuda = &kCudaHansEncode,
};

constinit const Operator kHansDecode = {
    .name = "aclnnHansDecode",
    .parameters = kDecodeParameters,
    .socs = kAtlasA2 | kAtlasA3,
    .validate = ValidateDecode,
    .native = NativeHansDecode,
    .aicore = &foothill_operator_HansDecode,
    .cuda = &kCudaHansDecode,
};

}  // namespace foothill

aclnnStatus aclnnHansEncodeGetWorkspaceSize(const aclTensor* inputTensor, aclTensor* pdfRef,
                                            bool statistic, bool reshuff,
                                            const aclTensor* mantissaOut, const aclTensor* fixedOut,
                                            const aclTensor* varOut, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return foothill::FirstPhase(
      foothill::kHansEncode,
      {inputTensor, pdfRef, statistic, reshuff, mantissaOut, fixedOut, varOut}, workspaceSize,
      executor);
}

aclnnStatus aclnnHansDecodeGetWorkspaceSize(const aclTensor* mantissa, const aclTensor* fixed,
                                            const aclTensor* var, const aclTensor* pdf,
                                            bool reshuff, const aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return foothill::FirstPhase(foothill::kHansDecode, {mantissa, fixed, var, pdf, reshuff, out},
                              workspaceSize, executor);
}
