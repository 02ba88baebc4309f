#include "accuracy/case.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "ops/direct.h"

namespace foothill::accuracy {

std::string Title(const Case& described) {
  return fmt::format("case {}{}", Printable(described.id),
                     described.name.empty() ? "" : fmt::format(" ({})", Quoted(described.name)));
}

const Operator& OperatorNamed(std::string_view name) {
  return **std::ranges::find(direct::Table(), name, &Operator::name);
}

Method MethodFor(const Operator& op) {
  if (op.name == "aclnnHansEncode" || op.name == "aclnnHansDecode") return Method::kRoundTrip;
  const auto can_be_drawn = [](const Parameter& parameter) {
    return parameter.IsTensor() || parameter.IsScalar() || parameter.type == Type::kBool ||
           parameter.type == Type::kInteger || parameter.type == Type::kFloat ||
           parameter.type == Type::kDtype || !parameter.choices.empty();
  };
  return op.function != nullptr && op.function->formula != nullptr &&
                 std::ranges::all_of(op.parameters, can_be_drawn)
             ? Method::kByFormula
             : Method::kNone;
}

const Operator& FedBy(const Operator& op) {
  return MethodFor(op) == Method::kRoundTrip ? OperatorNamed("aclnnHansEncode") : op;
}

bool IsGiven(const Operator& op, const Parameter& parameter) {
  return MethodFor(op) == Method::kRoundTrip ? !parameter.IsWritten()
                                             : parameter.access != Access::kWrite;
}

Case UsualCase(const Operator& op, aclDataType dtype, const std::vector<int64_t>& shape) {
  Case usual{.id = "", .name = "", .op = &op};
  for (const Parameter& parameter : FedBy(op).parameters) {
    CaseInput input{.dtype = ACL_INT64, .least = parameter.example, .most = parameter.example};
    if (parameter.type == Type::kFloat) input.dtype = ACL_DOUBLE;
    if (parameter.IsScalar() && IsFloating(dtype)) input.dtype = ACL_FLOAT;
    if (parameter.IsScalar() && dtype == ACL_BOOL)
      input = {.dtype = ACL_BOOL, .least = 1, .most = 1};
    if (parameter.HasTensors()) {
      const bool can_be_dtype =
          parameter.dtypes.empty() || std::ranges::count(parameter.dtypes, dtype) != 0;
      input = {.dtype = can_be_dtype ? dtype : parameter.dtypes.front(), .shape = shape};
      input.least = input.dtype == ACL_UINT8 || input.dtype == ACL_BOOL ? 0 : -10;
      input.most = input.dtype == ACL_BOOL ? 1 : 10;
    }
    if (op.name == "aclnnSwiGluGrad" && parameter.name == "yGrad") input.shape.back() /= 2;
    usual.inputs.push_back(input);
  }
  return usual;
}

std::vector<Case> Sweep() {
  std::vector<Case> cases;
  for (const Operator* op : direct::Table()) {
    const std::vector<int64_t> shape = MethodFor(*op) == Method::kRoundTrip
                                           ? std::vector<int64_t>{3, 32768}
                                           : std::vector<int64_t>{67, 250};
    for (const aclDataType dtype : direct::Dtypes(*op)) {
      // An integer cannot hold its own quotient, or its sine.
      const bool gives_floats = op->name.starts_with("aclnnInplaceDiv") ||
                                op->promotion == Promotion::kFloat ||
                                std::ranges::equal(op->parameters.back().dtypes, kFloatDtypes);
      if (!IsNumber(dtype) || (op->is_in_place && gives_floats && !IsFloating(dtype))) continue;
      cases.push_back(UsualCase(*op, dtype, shape));
      cases.back().id = std::to_string(cases.size());
    }
  }
  return cases;
}

}  // namespace foothill::accuracy
