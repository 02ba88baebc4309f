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

std::string DtypeList(const Operator& op) {
  std::string list;
  for (const aclDataType dtype : SupportedDtypes(op))
    list.append(list.empty() ? "" : ", ").append(NameOf(dtype));
  return list;
}

std::string_view NameIn(const Operator& op, size_t index) {
  return op.parameters[op.is_in_place && index + 1 == op.parameters.size() ? 0 : index].name;
}

void RequireOnSoc(const Operator& op) {
  if (CurrentSettings().SocIsAmong(op.socs)) return;
  FailInvalid("{}, which FOOTHILL_SOC names, does not have this operator; {} do",
              CurrentSettings().soc->name, SocNames(op.socs));
}

void RequireShape(const Operator& op, const Arguments& arguments, size_t index,
                  std::span<const int64_t> shape, std::string_view why) {
  if (std::ranges::equal(arguments.Tensor(index).shape(), shape)) return;
  FailInvalid("{} has shape {}; it must be {}, {}", NameIn(op, index),
              ShapeText(arguments.Tensor(index).shape()), ShapeText(shape), why);
}

void RequireSupportedDtype(const Operator& op, const Arguments& arguments, size_t index) {
  const aclDataType dtype = arguments.Tensor(index).dtype;
  const bool listed = std::ranges::count(op.dtypes, dtype) != 0;
  if (listed && SocHas(dtype)) return;

  const std::string where = listed ? fmt::format("on {} ", CurrentSettings().soc->name) : "";
  FailDtype("{} has dtype {}; {}it must be one of {}", NameIn(op, index), NameOf(dtype), where,
            DtypeList(op));
}

void RequireSameDtype(const Operator& op, const Arguments& arguments, size_t index, size_t like) {
  if (arguments.Tensor(index).dtype == arguments.Tensor(like).dtype) return;
  FailDtype("{} has dtype {}; it must be {}, like {}", op.parameters[index].name,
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
      RequireShape(op, arguments, i, shape, fmt::format("like {}", op.parameters[0].name));
    }
  }
  return 0;
}

}  // namespace foothill
