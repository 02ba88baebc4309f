#include "accuracy/case.h"

#include <fmt/format.h>

#include "base/text.h"
#include "ops/direct.h"

namespace foothill::accuracy {

std::string Title(const Case& described) {
  return fmt::format("case {}{}", Printable(described.id),
                     described.name.empty() ? "" : fmt::format(" ({})", Quoted(described.name)));
}

bool IsGiven(const Operator& op, const Parameter& parameter) {
  return parameter.role != Role::kOutput &&
         (op.split != nullptr || parameter.role != Role::kInputOutput);
}

Case UsualCase(const Operator& op, aclDataType dtype, const std::vector<int64_t>& shape) {
  Case usual{"", "", &op};
  for (const Parameter& parameter : op.parameters) {
    const bool is_whole = !parameter.IsScalar() || !IsFloating(dtype);
    CaseInput input{is_whole ? ACL_INT64 : ACL_FLOAT, {}, parameter.example, parameter.example};
    if (parameter.IsScalar() && dtype == ACL_BOOL) input = {ACL_BOOL, {}, 1, 1};
    if (parameter.IsTensor())
      input = {dtype, shape, dtype == ACL_UINT8 || dtype == ACL_BOOL ? 0 : -10.0L,
               dtype == ACL_BOOL ? 1 : 10.0L};
    if (parameter.name == "yGrad") input.shape.back() /= 2;
    usual.inputs.push_back(input);
  }
  // The flags of HANS keep their defaults.
  if (op.split == nullptr)
    std::fill(usual.inputs.begin() + 1, usual.inputs.end(), CaseInput{.is_null = true});
  return usual;
}

std::vector<Case> Sweep() {
  std::vector<Case> cases;
  for (const Operator* op : direct::Table()) {
    for (const aclDataType dtype : direct::Dtypes(*op)) {
      // An integer cannot take its own quotient.
      if (op->name.starts_with("aclnnInplaceDiv") && !IsFloating(dtype)) continue;
      cases.push_back(UsualCase(
          *op, dtype,
          op->split == nullptr ? std::vector<int64_t>{3, 32768} : std::vector<int64_t>{67, 250}));
      cases.back().id = std::to_string(cases.size());
    }
  }
  return cases;
}

}  // namespace foothill::accuracy
