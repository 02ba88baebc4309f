#include "ops/validation.h"

#include <algorithm>

#include "base/error.h"
#include "base/settings.h"

namespace foothill {
namespace {

bool SocHas(aclDataType dtype) {
  return dtype != ACL_BF16 || CurrentSettings().SocIsAmong(kSocsWithBfloat16);
}

}  // namespace

std::vector<aclDataType> SupportedDtypes(const Operator& op) {
  std::vector<aclDataType> dtypes;
  if (CurrentSettings().SocIsAmong(op.socs))
    std::ranges::copy_if(op.dtypes, std::back_inserter(dtypes), SocHas);
  return dtypes;
}

void RequireSupportedDtype(const Operator& op, const Arguments& arguments, size_t index) {
  const aclDataType dtype = arguments.Tensor(index).dtype;
  const bool listed = std::ranges::count(op.dtypes, dtype) != 0;
  if (listed && SocHas(dtype)) return;
  std::string allowed;
  for (const aclDataType good : SupportedDtypes(op))
    allowed += (allowed.empty() ? "" : ", ") + NameOf(good);
  const std::string where = listed ? fmt::format("on {} ", CurrentSettings().soc->name) : "";
  FailInvalid("{} has dtype {}; {}it must be one of {}", op.parameters[index].name, NameOf(dtype),
              where, allowed);
}

void RequireSameDtype(const Operator& op, const Arguments& arguments, size_t index, size_t like) {
  if (arguments.Tensor(index).dtype == arguments.Tensor(like).dtype) return;
  FailInvalid("{} has dtype {}; it must be {}, like {}", op.parameters[index].name,
              NameOf(arguments.Tensor(index).dtype), NameOf(arguments.Tensor(like).dtype),
              op.parameters[like].name);
}

uint64_t ValidateElementwise(const Operator& op, const Arguments& arguments) {
  RequireSupportedDtype(op, arguments, 0);
  const auto shape = arguments.Tensor(0).shape();
  for (size_t i = 1; i < op.parameters.size(); ++i) {
    if (!op.parameters[i].IsTensor()) continue;
    RequireSameDtype(op, arguments, i, 0);
    if (!std::ranges::equal(arguments.Tensor(i).shape(), shape)) {
      FailInvalid("{} has shape {}; it must be {}, like {}", op.parameters[i].name,
                  ShapeText(arguments.Tensor(i).shape()), ShapeText(shape), op.parameters[0].name);
    }
  }
  return 0;
}

}  // namespace foothill
