#include "opbuild/interface.h"

#include <fmt/format.h>

namespace foothill::opbuild {
namespace {

using AttributeKind = AttributeValue::Kind;

struct CParameter {
  std::string type;
  std::string name;
};

std::string TypeOf(AttributeKind kind) {
  switch (kind) {
    case AttributeKind::kInt:
      return "int64_t";
    case AttributeKind::kFloat:
      return "double";
    case AttributeKind::kBool:
      return "bool";
    case AttributeKind::kString:
      return "const char*";
    case AttributeKind::kListInt:
      return "const aclIntArray*";
    case AttributeKind::kListFloat:
      return "const aclFloatArray*";
    default:
      return "const aclBoolArray*";
  }
}

std::vector<CParameter> ParametersOf(const Definition& definition) {
  std::vector<CParameter> all;
  const auto add_tensor = [&](const ops::OpParamDef& parameter, const std::string& suffix) {
    const std::string type = parameter.is_on_host               ? TypeOf(parameter.ArrayKind())
                             : parameter.option == ops::DYNAMIC ? "const aclTensorList*"
                                                                : "const aclTensor*";
    all.push_back({type, parameter.name.c_str() + suffix +
                             (parameter.option == ops::OPTIONAL ? "Optional" : "")});
  };
  for (const ops::OpParamDef& input : definition.inputs)
    add_tensor(input, definition.OutputNamed(input.name) != nullptr ? "Ref" : "");
  for (const ops::OpAttrDef& attribute : definition.attributes)
    all.push_back({TypeOf(attribute.default_value.kind()), attribute.name.c_str()});
  for (const ops::OpParamDef& output : definition.outputs) {
    if (definition.InputNamed(output.name) == nullptr) add_tensor(output, "Out");
  }
  return all;
}

// This text goes between a phase's verb and the operator's type.
const char* CallInto(Home home) {
  return home == Home::kBuilt ? "Built(foothill_operator_" : "Packaged(foothill_packaged_";
}

}  // namespace

// The names are comments, as one could be a keyword or a macro in the program that includes this.
std::string HeaderOf(const DefinedOperator& op, const std::string& function) {
  std::string parameters;
  for (const CParameter& each : ParametersOf(op.definition))
    parameters += fmt::format("    {} /* {} */,\n", each.type, each.name);
  return fmt::format(R"({3}, from the definition of {0}. */
#ifndef FOOTHILL_GENERATED_{2}_H_
#define FOOTHILL_GENERATED_{2}_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {{
#endif

aclnnStatus {2}GetWorkspaceSize(
{1}    uint64_t* workspaceSize,
    aclOpExecutor** executor);

aclnnStatus {2}(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}}
#endif

#endif
)",
                     op.type, parameters, function, kGeneratedMark);
}

std::string InstancesOf(const DefinedOperator& op, const Kernel& kernel) {
  std::string declarations;
  for (const Preprocessed& unit : kernel.units)
    declarations += fmt::format("void {}(uint64_t, uint8_t* const*);\n", unit.only_symbol);
  std::string rows;
  for (const Instance& each : kernel.instances)
    rows += fmt::format("    {{{}, {}, {}U, {}}},\n", each.combination, each.key.has_value(),
                        each.key.value_or(0), each.symbol);
  return fmt::format("{}static const foothill::isa::KernelInstance kInstancesOf{}[] = {{\n{}}};\n",
                     declarations, op.type, rows);
}

std::string TableOf(const DefinedOperator& op, const Kernel& kernel, const std::string& soc) {
  return fmt::format(R"(
extern "C" {{
{1}__attribute__((visibility("default"))) extern const foothill::isa::BuiltOperator foothill_operator_{0} = {{
    "aclnn{0}", [] {{ return foothill::isa::OwnDefinition("{0}"); }}, {2}, kInstancesOf{0}, {3}}};
}}
)",
                     op.type, InstancesOf(op, kernel), soc.empty() ? "nullptr" : '"' + soc + '"',
                     kernel.instances.size());
}

std::string FirstPhaseOf(const DefinedOperator& op, const std::string& function, Home home) {
  std::string parameters;
  std::string operands;
  int number = 0;
  for (const CParameter& each : ParametersOf(op.definition)) {
    parameters += fmt::format("{} operand{}, ", each.type, ++number);
    operands += fmt::format("{}operand{}, ", each.type.ends_with('*') ? "" : "&", number);
  }
  return fmt::format(R"(
extern "C" __attribute__((visibility("default"))) aclnnStatus {3}GetWorkspaceSize(
    {1}uint64_t* bytes, aclOpExecutor** executor) {{
  const void* const operands[] = {{{2}nullptr}};
  return foothill::isa::Plan{4}{0}, operands, bytes, executor);
}}
)",
                     op.type, parameters, operands, function, CallInto(home));
}

std::string SecondPhaseOf(const DefinedOperator& op, const std::string& function, Home home) {
  return fmt::format(R"(
extern "C" __attribute__((visibility("default"))) aclnnStatus {1}(
    void* workspace, uint64_t bytes, aclOpExecutor* executor, void* stream) {{
  return foothill::isa::Launch{2}{0}, workspace, bytes, executor, stream);
}}
)",
                     op.type, function, CallInto(home));
}

}  // namespace foothill::opbuild
