#include "plan/operands.h"

#include <algorithm>

#include "base/error.h"
#include "base/overlap.h"
#include "runtime/descriptors.h"

namespace foothill {
namespace {

// Adds one operand to the arguments, by its C type.
struct OperandReader {
  void operator()(const aclTensor* tensor) const {
    const TensorDescriptor& described = descriptors.Get(tensor, name);
    arguments.Add(DescribedView(described, name, may_be_nz));
    arguments.tensors.back().handle = tensor;
    arguments.tensors.back().has_channels_last = described.format == ACL_FORMAT_NHWC ||
                                                 described.format == ACL_FORMAT_NDHWC ||
                                                 described.format == ACL_FORMAT_HWCN;
  }
  void operator()(const aclScalar* scalar) const { arguments.Add(RealOf(scalar, name)); }

  void operator()(const aclTensorList* list) const {
    std::vector<TensorView> views;
    for (const aclTensor* tensor : descriptors.Get(list, name))
      views.push_back(ViewOf(tensor, fmt::format("{}[{}]", name, views.size())));
    arguments.AddList(views);
  }

  void operator()(const aclScalarList* list) const {
    std::vector<Scalar> scalars;
    for (const aclScalar* scalar : descriptors.Get(list, name))
      scalars.push_back(RealOf(scalar, fmt::format("{}[{}]", name, scalars.size())));
    arguments.Add(std::move(scalars));
  }

  void operator()(const char* text) const { arguments.Add(std::string(text)); }

  template <class Array>
  void operator()(const Array* array) const {
    arguments.Add(descriptors.Get(array, name));
  }

  template <class Number>
  void operator()(Number number) const {
    arguments.Add(number);
  }

  TensorView ViewOf(const aclTensor* tensor, std::string_view known_as) const {
    return DescribedView(descriptors.Get(tensor, known_as), known_as, may_be_nz);
  }

  Scalar RealOf(const aclScalar* handle, std::string_view known_as) const {
    const Scalar& scalar = descriptors.Get(handle, known_as);
    if (!scalar.IsReal()) {
      FailInvalid("{} has dtype {}; it must be fp16, bf16, fp32, fp64, an integer or a bool",
                  known_as, NameOf(scalar.dtype));
    }
    return scalar;
  }

  const Descriptors& descriptors;
  Arguments& arguments;
  std::string_view name;
  bool may_be_nz;
};

bool IsNull(const Operand& operand) {
  return std::visit(
      []<class T>(T value) {
        if constexpr (std::is_pointer_v<T>) return value == nullptr;
        return false;
      },
      operand);
}

// Only the name of a list's member has to be built.
template <class Result>
Result WithMemoryOf(const Argument& tensor, Slack slack,
                    Result (&use)(const void*, ByteRange, std::string_view, int, Slack)) {
  if (tensor.storage == nullptr || tensor.Count() == 0) return Result();
  if (tensor.member != kNoIndex)
    return use(tensor.storage, tensor.Reach(), tensor.Name(), ACLNN_ERR_PARAM_INVALID, slack);
  return use(tensor.storage, tensor.Reach(), tensor.parameter->name, ACLNN_ERR_PARAM_INVALID,
             slack);
}

}  // namespace

TensorView DescribedView(const TensorDescriptor& tensor, std::string_view name, bool may_be_nz) {
  if (tensor.dims.size() > kMaxRank) {
    FailInvalid("{} has {} dimensions; at most {} are allowed", name, tensor.dims.size(), kMaxRank);
  }
  // aclnnTransMatmulWeight leaves a matrix as it is, so there this format too is only a label.
  if (!IsPlainFormat(tensor.format) && !(may_be_nz && tensor.format == ACL_FORMAT_FRACTAL_NZ)) {
    FailInvalid("{} has format {}; it must be ACL_FORMAT_ND or another unblocked format", name,
                static_cast<int>(tensor.format));
  }
  TensorView view{.storage = static_cast<uint8_t*>(tensor.storage),
                  .offset = tensor.offset,
                  .dtype = tensor.dtype,
                  .element_bytes = SizeOf(tensor.dtype),
                  .rank = tensor.dims.size()};
  for (size_t i = 0; i < view.rank; ++i) {
    if (tensor.dims[i] < 0)
      FailInvalid("{} has shape {}; no dimension may be negative", name, ShapeText(tensor.dims));
    view.dims[i] = tensor.dims[i];
    view.strides[i] = tensor.strides[i];
  }
  return view;
}

void RequireSoundView(const Argument& tensor) {
  const std::span<const int64_t> strides(tensor.strides.data(), tensor.rank);
  if (!FitsSizeLimit(tensor)) {
    FailInvalid(
        "{}, with shape {}, strides {} and offset {}, spans more than the limit of 2^56 bytes",
        tensor.Name(), ShapeText(tensor.shape()), ShapeText(strides), tensor.offset);
  }
  if (tensor.parameter->IsWritten() && OverlapsItself(tensor)) {
    FailInvalid("{} has shape {} and strides {}; an output's elements must not overlap each other",
                tensor.Name(), ShapeText(tensor.shape()), ShapeText(strides));
  }
}

void Accept(Argument& tensor, Slack slack) {
  RequireSoundView(tensor);
  if (tensor.Count() == 0) tensor.offset = 0;
  WithMemoryOf(tensor, slack, RequireInAllocation);
}

void ReadOperands(std::span<const Operand> operands, Arguments& arguments) {
  const std::span<const Parameter> parameters = arguments.op->parameters;
  // As on Ascend, a null is reported before anything else that is wrong.
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!parameters[i].is_optional && IsNull(operands[i]))
      Fail(ACLNN_ERR_PARAM_NULLPTR, "{} is null", parameters[i].name);
  }
  {
    const Descriptors descriptors;
    for (size_t i = 0; i < operands.size(); ++i) {
      if (parameters[i].is_optional && IsNull(operands[i])) {
        arguments.AddAbsent();
      } else {
        std::visit(
            OperandReader{descriptors, arguments, parameters[i].name, parameters[i].may_be_nz},
            operands[i]);
      }
    }
  }
  for (Argument& tensor : arguments.tensors) Accept(tensor, SlackFor(*arguments.op));
}

MemoryPin PinTensor(const Argument& tensor, Slack slack) {
  return WithMemoryOf(tensor, slack, PinMemory);
}

}  // namespace foothill
