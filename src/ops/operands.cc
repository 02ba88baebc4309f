#include "ops/operands.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/overlap.h"
#include "base/text.h"
#include "ops/direct.h"
#include "runtime/descriptors.h"

namespace foothill {
namespace {

// These only label the dimensions of an ordinary strided tensor. The others store it in blocks.
constexpr std::array kPlainFormats = {ACL_FORMAT_ND,    ACL_FORMAT_NC,   ACL_FORMAT_NCL,
                                      ACL_FORMAT_NCHW,  ACL_FORMAT_NHWC, ACL_FORMAT_HWCN,
                                      ACL_FORMAT_NCDHW, ACL_FORMAT_NDHWC};

TensorView DescribedView(const TensorDescriptor& tensor, std::string_view name) {
  if (tensor.dims.size() > kMaxRank) {
    FailInvalid("{} has {} dimensions; at most {} are allowed", name, tensor.dims.size(), kMaxRank);
  }
  if (std::ranges::any_of(tensor.dims, [](int64_t dim) { return dim < 0; })) {
    FailInvalid("{} has shape {}; no dimension may be negative", name, ShapeText(tensor.dims));
  }
  if (std::ranges::count(kPlainFormats, tensor.format) == 0) {
    FailInvalid("{} has format {}; it must be ACL_FORMAT_ND or another unblocked format", name,
                static_cast<int>(tensor.format));
  }
  TensorView view{static_cast<uint8_t*>(tensor.storage), tensor.offset, tensor.dtype,
                  SizeOf(tensor.dtype), tensor.dims.size()};
  std::ranges::copy(tensor.dims, view.dims.begin());
  std::ranges::copy(tensor.strides, view.strides.begin());
  return view;
}

Arguments::Value ReadScalar(const aclScalar* handle, const Parameter& parameter) {
  if (handle == nullptr && parameter.role == Role::kOptionalScalar) return {};
  const Scalar scalar = ValueOf(handle, parameter.name);
  if (!scalar.IsReal()) {
    FailInvalid("{} has dtype {}; it must be fp16, bf16, fp32, fp64, an integer or a bool",
                parameter.name, NameOf(scalar.dtype));
  }
  return scalar;
}

bool IsMissing(const Operand& operand, const Parameter& parameter) {
  if (parameter.IsTensor()) return std::get<const aclTensor*>(operand) == nullptr;
  if (parameter.role == Role::kChoice) return std::get<const char*>(operand) == nullptr;
  return parameter.IsScalar() && parameter.role != Role::kOptionalScalar &&
         std::get<const aclScalar*>(operand) == nullptr;
}

}  // namespace

void RequireSoundView(const TensorView& view, const Parameter& parameter) {
  const std::span<const int64_t> strides(view.strides.data(), view.rank);
  if (!FitsSizeLimit(view)) {
    FailInvalid(
        "{}, with shape {}, strides {} and offset {}, spans more than the limit of 2^56 bytes",
        parameter.name, ShapeText(view.shape()), ShapeText(strides), view.offset);
  }
  if (parameter.IsWritten() && OverlapsItself(view)) {
    FailInvalid("{} has shape {} and strides {}; an output's elements must not overlap each other",
                parameter.name, ShapeText(view.shape()), ShapeText(strides));
  }
}

TensorView ViewOf(const aclTensor* handle, std::string_view name) {
  return DescribedView(*DescriptorOf(handle, name), name);
}

TensorView Accepted(TensorView view, const Parameter& parameter) {
  RequireSoundView(view, parameter);
  if (view.Count() == 0) view.offset = 0;
  PinTensor(view, parameter.name);
  return view;
}

Scalar direct::ChoiceNamed(std::string_view text, const Parameter& parameter) {
  const auto found = std::ranges::find(parameter.choices, text);
  if (found == parameter.choices.end())
    FailInvalid("{} is {}; it must be one of {}", parameter.name, Quoted(text),
                fmt::format("{}", fmt::join(parameter.choices, ", ")));
  return Scalar::Of(int64_t{found - parameter.choices.begin()});
}

Arguments ReadOperands(const Operator& op, std::span<const Operand> operands) {
  // As on Ascend, a null is reported before anything else that is wrong.
  for (size_t i = 0; i < operands.size(); ++i) {
    if (IsMissing(operands[i], op.parameters[i]))
      Fail(ACLNN_ERR_PARAM_NULLPTR, "{} is null", op.parameters[i].name);
  }
  Arguments arguments;
  arguments.values.reserve(operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    const Parameter& parameter = op.parameters[i];
    if (parameter.IsTensor()) {
      arguments.values.emplace_back(
          Accepted(ViewOf(std::get<const aclTensor*>(operands[i]), parameter.name), parameter));
    } else if (parameter.role == Role::kFlag) {
      arguments.values.emplace_back(std::get<bool>(operands[i]));
    } else if (parameter.role == Role::kChoice) {
      arguments.values.emplace_back(
          direct::ChoiceNamed(std::get<const char*>(operands[i]), parameter));
    } else if (!parameter.IsScalar()) {
      arguments.values.emplace_back(Scalar::Of(std::get<int64_t>(operands[i])));
    } else {
      arguments.values.push_back(ReadScalar(std::get<const aclScalar*>(operands[i]), parameter));
    }
  }
  return arguments;
}

MemoryPin PinTensor(const TensorView& view, std::string_view name) {
  if (view.storage == nullptr || view.Count() == 0) return nullptr;
  return PinMemory(view.storage, view.Reach(), name, ACLNN_ERR_PARAM_INVALID);
}

}  // namespace foothill
