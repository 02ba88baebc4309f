#include "plan/elementwise.h"

namespace foothill {

Real ScalarIn(aclDataType dtype, const Scalar& scalar) {
  if (dtype == ACL_DOUBLE) return static_cast<double>(scalar.Exactly());
  return IsFloating(dtype) ? scalar.ToFloat() : scalar.Exactly();
}

void InferElementwise(const Arguments& arguments, Outputs& outputs) {
  const Argument& first = arguments.tensors[0];
  for (const Argument& tensor : arguments.tensors) {
    if (tensor.parameter->access == Access::kWrite) {
      outputs.Like(tensor, first);
    } else if (&tensor != &first) {
      RequireShapeOf(tensor, first);
    }
  }
}

void BuildElementwise(const Arguments& arguments, const MapFunction& function, Plan& plan) {
  MapStep step{.function = &function, .dtype = arguments.tensors[0].dtype};
  SmallVector<StepOperand, kMaxInputs + 1> operands;
  const Tensor* out = nullptr;
  size_t scalars = 0;
  for (size_t i = 0; i < arguments.values.size(); ++i) {
    const Parameter& parameter = arguments.op->parameters[i];
    if (parameter.IsWritten()) {
      out = &arguments.Tensor(i);
    } else if (parameter.IsTensor()) {
      operands.emplace_back(Read(arguments.Tensor(i)));
    } else if (const auto* scalar = arguments.Optional<Scalar>(i)) {
      step.scalars.at(scalars++) =
          parameter.is_threshold && (step.dtype == ACL_FLOAT16 || step.dtype == ACL_BF16)
              ? RoundToDtype(scalar->ToFloat(), step.dtype)
              : ScalarIn(step.dtype, *scalar);
    } else if (const auto* flag = arguments.Optional<bool>(i)) {
      step.scalars.at(scalars++) = *flag ? 1 : 0;
    } else if (const auto* whole = arguments.Optional<int64_t>(i)) {
      step.scalars.at(scalars++) = ScalarIn(step.dtype, Scalar::Of(*whole));
    } else if (const auto* real = arguments.Optional<double>(i)) {
      step.scalars.at(scalars++) = ScalarIn(step.dtype, Scalar::Of(*real));
    }
  }
  operands.emplace_back(StepOperand{out, Access::kWrite});
  plan.Add(step, operands);
}

}  // namespace foothill
