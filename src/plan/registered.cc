#include "plan/registered.h"

#include <algorithm>

#include "aicore/launch/registry.h"
#include "aicore/launch/run.h"
#include "base/bytes.h"
#include "plan/engine.h"
#include "plan/executor.h"
#include "plan/validation.h"
#include "runtime/guard.h"

namespace foothill {
namespace {

Type TypeOf(AttributeValue::Kind kind) {
  switch (kind) {
    case AttributeValue::Kind::kInt:
      return Type::kInteger;
    case AttributeValue::Kind::kFloat:
      return Type::kFloat;
    case AttributeValue::Kind::kBool:
      return Type::kBool;
    case AttributeValue::Kind::kString:
      return Type::kString;
    case AttributeValue::Kind::kListInt:
      return Type::kIntArray;
    case AttributeValue::Kind::kListFloat:
      return Type::kFloatArray;
    default:
      return Type::kBoolArray;
  }
}

Parameter ParameterFor(const ops::OpParamDef& tensor) {
  return {.name = tensor.name.c_str(),
          .type = tensor.is_on_host               ? TypeOf(tensor.ArrayKind())
                  : tensor.option == ops::DYNAMIC ? Type::kTensorList
                                                  : Type::kTensor,
          .is_optional = tensor.option == ops::OPTIONAL};
}

std::vector<Parameter> ParametersOf(const Definition& definition) {
  std::vector<Parameter> all;
  int index = 0;
  for (const ops::OpParamDef& input : definition.inputs)
    all.emplace_back(ParameterFor(input)).input_index = index++;
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    all.push_back({.name = attribute.name.c_str(),
                   .type = TypeOf(attribute.default_value.kind()),
                   .is_optional = attribute.option != ops::REQUIRED});
  }
  for (const ops::OpParamDef& output : definition.outputs) {
    const auto input = std::ranges::find(definition.inputs, output.name, &ops::OpParamDef::name);
    const bool is_input = input != definition.inputs.end();
    Parameter& parameter =
        is_input ? all[input - definition.inputs.begin()] : all.emplace_back(ParameterFor(output));
    parameter.access = is_input ? Access::kModify : Access::kWrite;
    parameter.output_index = index++;
  }
  return all;
}

// The generated first phase passes a number by its address, and anything else as it is.
Operand OperandFor(const Parameter& parameter, const void* given) {
  switch (parameter.type) {
    case Type::kTensor:
      return static_cast<const aclTensor*>(given);
    case Type::kTensorList:
      return static_cast<const aclTensorList*>(given);
    case Type::kIntArray:
      return static_cast<const aclIntArray*>(given);
    case Type::kFloatArray:
      return static_cast<const aclFloatArray*>(given);
    case Type::kBoolArray:
      return static_cast<const aclBoolArray*>(given);
    case Type::kBool:
      return LoadAs<bool>(given);
    case Type::kInteger:
      return LoadAs<int64_t>(given);
    case Type::kFloat:
      return LoadAs<double>(given);
    default:
      return static_cast<const char*>(given);
  }
}

void BuildKernel(const Arguments& arguments, Plan& plan) {
  AddKernelStep(static_cast<const RegisteredOperator*>(arguments.op)->CallFor(arguments, plan),
                plan);
}

}  // namespace

const Soc& SocOfCall(const isa::BuiltOperator& built, const Definition& definition,
                     const Soc* asked) {
  if (asked != nullptr || built.soc != nullptr || CurrentSettings().soc_is_set) {
    const Soc& soc = asked != nullptr ? *asked : SocFor(built.soc);
    RequireProduct(definition, soc);
    return soc;
  }
  const auto found = std::ranges::find_if(
      Socs(), [&](const Soc& soc) { return IsConfiguredFor(definition, soc); });
  return found == Socs().end() ? Socs().front() : *found;
}

// As on Ascend, the tiling function sees the caller's own output shapes, and may refuse them.
RegisteredOperator::RegisteredOperator(const isa::BuiltOperator& built, const Soc* asked)
    : Operator{.name = built.name, .parameters = {}, .infer = AcceptOutputs, .build = BuildKernel},
      built_(built),
      definition_(DefinitionOf(built)),
      soc_(SocOfCall(built, definition_, asked)),
      parameters_(ParametersOf(definition_)) {
  parameters = parameters_;
}

KernelCall RegisteredOperator::CallFor(const Arguments& arguments, Plan& plan) const {
  KernelCall call{.caller = name, .built = built_, .definition = definition_, .soc = soc_};
  TakeArguments(call, arguments, plan);
  return call;
}

aclnnStatus isa::PlanBuilt(const BuiltOperator& op, const void* const* operands,
                           uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept {
  return Guard<Api::kAclnn>(op.name, [&] {
    ClearResults(workspace_bytes, executor);
    const auto registered = std::make_shared<const RegisteredOperator>(op);
    auto made = std::make_shared<Executor>(*registered, CurrentEngine());
    made->owner = &op;
    made->own_op = registered;
    std::vector<foothill::Operand> given;
    for (const Parameter& parameter : registered->parameters)
      given.push_back(OperandFor(parameter, operands[given.size()]));
    CompleteFirstPhase(std::move(made), given, workspace_bytes, executor);
  });
}

aclnnStatus isa::LaunchBuilt(const BuiltOperator& op, void* workspace, uint64_t workspace_bytes,
                             aclOpExecutor* executor, aclrtStream stream) noexcept {
  return SecondPhase(op.name, &op, workspace, workspace_bytes, executor, stream);
}

}  // namespace foothill
