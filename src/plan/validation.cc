#include "plan/validation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/overlap.h"
#include "base/promotion.h"
#include "base/settings.h"
#include "base/text.h"

namespace foothill {
namespace {

bool SocHas(aclDataType dtype) {
  return dtype != ACL_BF16 || CurrentSettings().SocIsAmong(kSocsWithBfloat16);
}

void RequireOnSoc(const Operator& op) {
  if (CurrentSettings().SocIsAmong(op.socs)) return;
  FailInvalid("{}, which FOOTHILL_SOC names, does not have this operator; {} do",
              CurrentSettings().soc->name, SocNames(op.socs));
}

void RequireDtypeAmong(const Argument& tensor, std::span<const aclDataType> dtypes) {
  const bool listed = std::ranges::find(dtypes, tensor.dtype) != dtypes.end();
  if (listed && SocHas(tensor.dtype)) return;
  const std::string where = listed ? fmt::format("on {} ", CurrentSettings().soc->name) : "";
  FailDtype("{} has dtype {}; {}it must be one of {}", tensor.Name(), NameOf(tensor.dtype), where,
            DtypeList(dtypes));
}

void RequireDtypeOf(const Argument& tensor, const Argument& like) {
  if (tensor.dtype == like.dtype) return;
  FailDtype("{} has dtype {}; it must be {}, like {}", tensor.Name(), NameOf(tensor.dtype),
            NameOf(like.dtype), like.Name());
}

void RequireDtypes(const Arguments& arguments) {
  const Operator& op = *arguments.op;
  const std::span<const Argument> leaders = arguments.List(op.leader);
  if (leaders.empty()) FailInvalid("{} is an empty list", op.parameters[op.leader].name);
  const Argument& leader = leaders.front();
  if (leader.is_unshaped) FailInvalid("{} must be given", leader.Name());
  RequireDtypeAmong(leader, op.dtypes);
  for (const Argument& tensor : arguments.tensors) {
    const std::span<const aclDataType> own = tensor.parameter->dtypes;
    if (tensor.is_unshaped) continue;
    if (own.empty()) {
      RequireDtypeOf(tensor, leader);
    } else if (own.size() == 1 && tensor.dtype != own.front()) {
      FailDtype("{} has dtype {}; it must be {}", tensor.Name(), NameOf(tensor.dtype),
                NameOf(own.front()));
    } else {
      RequireDtypeAmong(tensor, own);
    }
  }
}

void RequireChoices(const Arguments& arguments) {
  for (size_t i = 0; const Parameter& parameter : arguments.op->parameters) {
    const auto* text = arguments.Optional<std::string>(i++);
    if (text == nullptr || parameter.choices.empty()) continue;
    if (std::ranges::count(parameter.choices, *text) != 0) continue;
    FailInvalid("{} is {}; it must be one of {}", parameter.name, Quoted(*text),
                fmt::format("{}", fmt::join(parameter.choices, ", ")));
  }
}

bool DifferOnlyInOnes(std::span<const int64_t> a, std::span<const int64_t> b) {
  for (;; a = a.subspan(1), b = b.subspan(1)) {
    while (!a.empty() && a.front() == 1) a = a.subspan(1);
    while (!b.empty() && b.front() == 1) b = b.subspan(1);
    if (a.empty() || b.empty() || a.front() != b.front()) return a.empty() && b.empty();
  }
}

}  // namespace

bool Outputs::TryToShape(const Argument& out, const TensorView& like, aclDataType dtype) {
  ++told_;
  if (!out.is_unshaped) return false;
  if (std::ranges::any_of(like.shape(), [](int64_t length) { return length < 0; }))
    FailInvalid("{} would have shape {}, with a negative length", out.Name(),
                ShapeText(like.shape()));
  Argument& shaped = arguments_.tensors[out.buffer.index];
  static_cast<TensorView&>(shaped) = like.DenseAs(dtype);
  if (!FitsSizeLimit(shaped)) {
    FailInvalid("{} would have shape {}, which is past the limit of 2^56 bytes", out.Name(),
                ShapeText(like.shape()));
  }
  return true;
}

void Outputs::Expect(const Argument& out, const Expected& expected) {
  if (TryToShape(out, expected.like, expected.dtype)) return;
  if (!expected.may_be_converted && out.dtype != expected.dtype) {
    FailDtype("{} has dtype {}; it must be {}, {}", out.Name(), NameOf(out.dtype),
              NameOf(expected.dtype), expected.dtype_reason);
  }
  if (!expected.ignores_ones || !DifferOnlyInOnes(out.shape(), expected.like.shape()))
    RequireShape(out, expected.like.shape(), expected.shape_reason);
  if (CategoryOf(out.dtype) < CategoryOf(expected.dtype)) {
    FailDtype(
        "{} has dtype {}, which cannot hold a result of dtype {}; that can't be cast to the "
        "desired output type",
        out.Name(), NameOf(out.dtype), NameOf(expected.dtype));
  }
}

void Outputs::Shaped(const Argument* out, std::span<const int64_t> shape, aclDataType usual_dtype) {
  if (out == nullptr) return;
  TensorView like{.rank = shape.size()};
  std::ranges::copy(shape, like.dims.begin());
  if (!TryToShape(*out, like, usual_dtype) && !DifferOnlyInOnes(out->shape(), shape))
    RequireShape(*out, shape, "as the inputs give");
}

void Outputs::Like(const Argument& out, const Argument& input) {
  if (TryToShape(out, input, input.dtype)) return;
  RequireDtypeOf(out, input);
  RequireShapeOf(out, input);
}

void Outputs::Accept(const Argument& out) {
  if (out.is_unshaped) FailInvalid("{} must be given", out.Name());
  ++told_;
}

void AcceptOutputs(const Arguments& arguments, Outputs& outputs) {
  for (const Argument& tensor : arguments.tensors) {
    if (tensor.parameter->access == Access::kWrite) outputs.Accept(tensor);
  }
}

void Validate(Arguments& arguments) {
  const Operator& op = *arguments.op;
  RequireOnSoc(op);
  RequireChoices(arguments);
  if (!op.dtypes.empty()) RequireDtypes(arguments);
  Outputs outputs(arguments);
  op.infer(arguments, outputs);
  // Kernels trust their arguments, so an output that nothing has checked could be overrun.
  const auto count =
      static_cast<size_t>(std::ranges::count_if(arguments.tensors, [](const Argument& tensor) {
        return tensor.parameter->access == Access::kWrite;
      }));
  if (outputs.told() != count)
    Fail(ACLNN_ERR_INNER, "its Infer tells about {} of its {} outputs", outputs.told(), count);
}

std::vector<aclDataType> SupportedDtypes(std::span<const aclDataType> dtypes) {
  std::vector<aclDataType> supported;
  std::ranges::copy_if(dtypes, std::back_inserter(supported), SocHas);
  return supported;
}

std::vector<aclDataType> SupportedDtypes(const Operator& op) {
  if (!CurrentSettings().SocIsAmong(op.socs)) return {};
  return SupportedDtypes(op.dtypes);
}

std::string DtypeList(std::span<const aclDataType> dtypes) {
  std::string list;
  for (const aclDataType dtype : SupportedDtypes(dtypes))
    list.append(list.empty() ? "" : ", ").append(NameOf(dtype));
  return list;
}

void RequireShape(const Argument& tensor, std::span<const int64_t> shape, std::string_view reason) {
  if (std::ranges::equal(tensor.shape(), shape)) return;
  FailInvalid("{} has shape {}; it must be {}, {}", tensor.Name(), ShapeText(tensor.shape()),
              ShapeText(shape), reason);
}

void RequireShapeOf(const Argument& tensor, const Argument& like) {
  if (!std::ranges::equal(tensor.shape(), like.shape()))
    RequireShape(tensor, like.shape(), "like " + like.Name());
}

void RequireRank(const Argument& tensor, size_t least, size_t most) {
  if (tensor.rank >= least && tensor.rank <= most) return;
  FailInvalid("{} has shape {}; its number of dimensions must be {}", tensor.Name(),
              ShapeText(tensor.shape()),
              least == most ? std::to_string(least) : fmt::format("from {} to {}", least, most));
}

void RequireBroadcastsTo(const Argument& tensor, std::span<const int64_t> shape) {
  const auto fits = [](int64_t own, int64_t wide) { return own == wide || own == 1; };
  if (tensor.rank <= shape.size() &&
      std::ranges::equal(tensor.shape(), shape.last(tensor.rank), fits))
    return;
  FailInvalid("{} has shape {}, which does not broadcast to {}", tensor.Name(),
              ShapeText(tensor.shape()), ShapeText(shape));
}

void RequireWithin(std::string_view name, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return;
  FailInvalid("{} is {}; it must be from {} to {}", name, value, least, most);
}

void RequireChannelsFirst(const Argument& tensor) {
  if (!tensor.has_channels_last) return;
  FailInvalid(
      "{} has a format with its channels last, which is not built in Foothill; describe it "
      "as NCHW, with strides",
      tensor.Name());
}

void RequireCount(const Argument* tensor, int64_t count, std::string_view reason) {
  if (tensor != nullptr && tensor->Count() != count)
    RequireShape(*tensor, std::array{count}, reason);
}

void RequireWhole(const Scalar& factor, std::string_view name) {
  const long double value = factor.Exactly();
  if (value == std::trunc(value) && std::abs(value) < 0x1p64L) return;
  FailDtype("{} is {}, but must be an integer when the tensors are integers", name,
            factor.ToFloat());
}

void RefuseUnbuilt(std::initializer_list<const Argument*> tensors) {
  for (const Argument* tensor : tensors) {
    if (tensor != nullptr)
      FailInvalid("{} is not built in Foothill; it must be null", tensor->Name());
  }
}

size_t DimensionOf(const TensorView& tensor, int64_t dim, std::string_view name) {
  const int64_t rank = std::max<int64_t>(static_cast<int64_t>(tensor.rank), 1);
  RequireWithin(name, dim, -rank, rank - 1);
  return static_cast<size_t>(dim < 0 ? dim + rank : dim);
}

aclDataType NumberDtype(int64_t dtype) {
  const auto* found = std::ranges::find(kNumberDtypes, dtype);
  if (found == kNumberDtypes.end())
    FailDtype("dtype is number {}; it must be one of {}", dtype, DtypeList(kNumberDtypes));
  return *found;
}

int64_t CheckedProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > kMaxViewSize)
    FailInvalid("a length of {} times {} is past the limit of 2^56", a, b);
  return product;
}

void RequireOutputsApart(const Arguments& arguments) {
  for (const Argument& output : arguments.tensors) {
    if (!output.parameter->IsWritten()) continue;
    for (const Argument& other : arguments.tensors) {
      if (&other != &output && Overlap(output, other))
        FailInvalid("{} overlaps {}; they must be apart", output.Name(), other.Name());
    }
  }
}

}  // namespace foothill
