#include "plan/promoted.h"

#include "base/error.h"
#include "plan/elementwise.h"

namespace foothill {
namespace {

const Scalar* OperandScalarAt(const Arguments& arguments, size_t position) {
  return arguments.op->parameters[position].is_operand ? arguments.Optional<Scalar>(position)
                                                       : nullptr;
}

// An integer scalar must not wrap to fit the tensors' dtype. A float is rounded to 16 bits only for
// a function that compares or selects, as in PyTorch.
aclDataType WorkingDtypeOf(const Arguments& arguments, const MapFunction& function) {
  const aclDataType dtype = PromotedDtypeOf(arguments);
  for (size_t i = 0; i < arguments.values.size(); ++i) {
    const Scalar* scalar = OperandScalarAt(arguments, i);
    if (scalar == nullptr) continue;
    if (IsFloating(dtype)) return SizeOf(dtype) == 2 && function.half_ulps > 0 ? ACL_FLOAT : dtype;
    if (AsInteger(WrappedInteger(scalar->Exactly()), dtype) != scalar->Exactly()) return ACL_INT64;
  }
  return dtype;
}

}  // namespace

aclDataType PromotedDtypeOf(const Arguments& arguments) {
  std::optional<Promotable> so_far;
  const auto add = [&](Promotable next) {
    if (!so_far) so_far = next;
    const aclDataType dtype = Promote(*so_far, next);
    if (CategoryOf(so_far->dtype) < CategoryOf(dtype)) so_far->standing = next.standing;
    if (CategoryOf(next.dtype) == CategoryOf(dtype))
      so_far->standing = std::max(so_far->standing, next.standing);
    so_far->dtype = dtype;
  };
  for (const Argument& tensor : arguments.tensors) {
    if (tensor.parameter->IsRead()) add(PromotableOf(tensor));
  }
  for (size_t i = 0; i < arguments.values.size(); ++i) {
    if (const Scalar* scalar = OperandScalarAt(arguments, i)) add(PromotableOf(*scalar));
  }
  const aclDataType dtype = so_far.value().dtype;
  return arguments.op->promotion == Promotion::kFloat && !IsFloating(dtype) ? ACL_FLOAT : dtype;
}

TensorView BroadcastInputsOf(const Arguments& arguments) {
  TensorView all = arguments.tensors[0];
  for (const Argument& tensor : arguments.tensors) {
    if (!tensor.parameter->IsRead() || std::ranges::equal(all.shape(), tensor.shape())) continue;
    const std::optional<TensorView> both = Broadcast(all, tensor);
    if (!both) {
      FailInvalid("{} has shape {}, which does not broadcast with {}", tensor.Name(),
                  ShapeText(tensor.shape()), ShapeText(all.shape()));
    }
    if (!FitsSizeLimit(*both)) {
      FailInvalid("the inputs broadcast to {}, which is past the limit of 2^56 bytes",
                  ShapeText(both->shape()));
    }
    all = *both;
  }
  return all;
}

void InferPromoted(const Arguments& arguments, Outputs& outputs) {
  const bool is_truth = arguments.op->promotion == Promotion::kBool;
  outputs.Expect(arguments.tensors[arguments.tensors.size() - 1],
                 {.like = BroadcastInputsOf(arguments),
                  .dtype = is_truth ? ACL_BOOL : PromotedDtypeOf(arguments),
                  .shape_reason = "the inputs' shape",
                  .may_be_converted = true});
}

void BuildPromoted(const Arguments& arguments, const MapFunction& function, Plan& plan) {
  MapStep step{.function = &function, .dtype = WorkingDtypeOf(arguments, function)};
  std::array<Tensor, kMaxInputs> numbers;
  SmallVector<StepOperand, kMaxInputs + 1> operands;
  for (size_t i = 0, scalars = 0; i < arguments.values.size(); ++i) {
    if (const Scalar* operand = OperandScalarAt(arguments, i)) {
      Tensor& number = numbers.at(operands.size());
      number = plan.Number(step.dtype, operand->Exactly());
      operands.emplace_back(Read(number));
    } else if (const auto* scalar = arguments.Optional<Scalar>(i)) {
      step.scalars.at(scalars++) = ScalarIn(step.dtype, *scalar);
    } else if (const auto* real = arguments.Optional<double>(i)) {
      step.scalars.at(scalars++) = *real;
    } else if (const auto* whole = arguments.Optional<int64_t>(i)) {
      step.scalars.at(scalars++) = static_cast<Real>(*whole);
    } else if (const auto* flag = arguments.Optional<bool>(i)) {
      step.scalars.at(scalars++) = *flag ? 1 : 0;
    } else if (arguments.op->parameters[i].IsRead() && !arguments.List(i).empty()) {
      operands.emplace_back(Read(arguments.Tensor(i)));
    }
  }
  operands.emplace_back(Write(arguments.tensors[arguments.tensors.size() - 1]));
  plan.Add(step, operands);
}

}  // namespace foothill
