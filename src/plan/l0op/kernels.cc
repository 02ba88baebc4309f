// ADD_TO_LAUNCHER_LIST_AICORE and INFER_SHAPE.
#include "aicore/launch/registry.h"
#include "base/bytes.h"
#include "base/report.h"
#include "plan/l0op/draft.h"
#include "plan/registered.h"
#include "runtime/descriptors.h"

namespace foothill::l0op {
namespace {

using Role = op_api::Values::Role;
using ValueKind = op_api::Value::Kind;

std::vector<op_api::Value> ValuesIn(const std::vector<op_api::Values>& operands, Role role) {
  std::vector<op_api::Value> all;
  for (const op_api::Values& listed : operands) {
    if (listed.role == role) all.insert(all.end(), listed.values.begin(), listed.values.end());
  }
  return all;
}

std::vector<const aclTensor*> HandlesOf(const op_api::Value& value,
                                        const ops::OpParamDef& parameter) {
  const bool is_list = parameter.option == ops::DYNAMIC;
  if (value.kind == ValueKind::kNull) return {};
  if (value.kind != (is_list ? ValueKind::kTensorList : ValueKind::kTensor))
    FailInvalid("{} must be given an {}", parameter.name.c_str(),
                is_list ? "aclTensorList" : "aclTensor");
  if (!is_list) return {static_cast<const aclTensor*>(value.handle)};
  return Descriptors().Get(static_cast<const aclTensorList*>(value.handle), parameter.name.c_str());
}

AttributeValue AsGiven(const op_api::Value& value, std::string_view name) {
  const Descriptors all;
  if (value.kind == ValueKind::kIntArray)
    return all.Get(static_cast<const aclIntArray*>(value.handle), name);
  if (value.kind == ValueKind::kFloatArray)
    return all.Get(static_cast<const aclFloatArray*>(value.handle), name);
  if (value.kind == ValueKind::kBoolArray)
    return all.Get(static_cast<const aclBoolArray*>(value.handle), name);
  return value.plain;
}

// Ascend passes an attribute's bytes as they are, so one of another type would be misread there.
std::vector<AttributeValue> AttributesOf(const Definition& definition,
                                         const std::vector<op_api::Value>& values) {
  if (values.size() > definition.attributes.size()) {
    FailInvalid("OP_ATTR has {} values, but the definition has {} attributes", values.size(),
                definition.attributes.size());
  }
  std::vector<Attribute> given;
  for (size_t i = 0; i < values.size(); ++i) {
    const char* name = definition.attributes[i].name.c_str();
    if (values[i].kind != ValueKind::kNull) given.push_back({name, AsGiven(values[i], name)});
  }
  return AttributesFor(definition, given);
}

const isa::BuiltOperator& RequireBuilt(const isa::BuiltOperator* built) {
  if (built != nullptr) return *built;
  FailInvalid("this operator is not among those that foothill op build put in the same library");
}

// A call of a registered operator, as the macros list it.
class ListedCall {
 public:
  ListedCall(Draft& draft, const isa::BuiltOperator* built,
             const std::vector<op_api::Values>& operands)
      : definition(DefinitionOf(RequireBuilt(built))),
        call{.caller = draft.name(),
             .built = *built,
             .definition = definition,
             .soc = SocOfCall(*built, definition),
             .attributes = AttributesOf(definition, ValuesIn(operands, Role::kAttributes))},
        outputs(ValuesIn(operands, Role::kOutputs)) {
    AddTensors(draft, "OP_INPUT", definition.inputs, ValuesIn(operands, Role::kInputs),
               &Draft::ToRead);
    for (size_t i = 0; i < definition.inputs.size(); ++i) {
      for (const Tensor& tensor : call.tensors[i]) {
        if (!definition.inputs[i].needs_values || tensor.buffer.kind == Buffer::Kind::kConstant)
          continue;
        FailInvalid("{} has ValueDepend(REQUIRED), so it must come straight from ConvertToTensor",
                    definition.inputs[i].name.c_str());
      }
    }
  }

  void AddOutputs(Draft& draft) {
    AddTensors(draft, "OP_OUTPUT", definition.outputs, outputs, &Draft::ToWrite);
  }

  const Definition definition;
  KernelCall call;
  const std::vector<op_api::Value> outputs;

 private:
  void AddTensors(Draft& draft, std::string_view macro,
                  const std::deque<ops::OpParamDef>& parameters,
                  const std::vector<op_api::Value>& values,
                  Tensor (Draft::*resolve)(const aclTensor*, std::string_view)) {
    if (values.size() != parameters.size())
      FailInvalid("{} has {} values, but the definition has {}", macro, values.size(),
                  parameters.size());
    for (size_t i = 0; i < values.size(); ++i) {
      std::vector<Tensor>& tensors = call.tensors.emplace_back();
      for (const aclTensor* handle : HandlesOf(values[i], parameters[i]))
        tensors.push_back((draft.*resolve)(handle, parameters[i].name.c_str()));
    }
  }
};

void WarnOfStrides(const KernelCall& call, const char* type) {
  for (const std::vector<Tensor>& tensors : call.tensors) {
    if (std::ranges::all_of(tensors, &Tensor::IsContiguous)) continue;
    return Publish(
        {.kind = Kind::kBadArgument,
         .severity = Severity::kWarning,
         .where = {call.caller.data(), 0},
         .message = "a tensor that is not contiguous is passed to a kernel",
         .remedy = "Ascend would ignore its strides; use l0op::Contiguous and l0op::ViewCopy",
         .kernel = type});
  }
}

}  // namespace
}  // namespace foothill::l0op

namespace foothill::isa {

aclnnStatus op_api::AddKernel(aclOpExecutor* executor, const char* type, const BuiltOperator* built,
                              const std::vector<Values>& operands) noexcept {
  return l0op::Extend(type, executor, [&](l0op::Draft& draft) {
    l0op::ListedCall listed(draft, built, operands);
    listed.AddOutputs(draft);
    l0op::WarnOfStrides(listed.call, type);
    AddKernelStep(listed.call, draft.plan());
  });
}

// Only a tensor from AllocTensor takes what is inferred. The caller's own keep their shapes.
aclnnStatus op_api::InferShapes(aclOpExecutor* executor, const char* type,
                                const BuiltOperator* built,
                                const std::vector<Values>& operands) noexcept {
  return l0op::Extend(type, executor, [&](l0op::Draft& draft) {
    l0op::ListedCall listed(draft, built, operands);
    const std::vector<TensorSpec> inferred =
        InferOutputs(listed.definition, RequestFor(listed.call));
    listed.AddOutputs(draft);
    for (size_t i = 0; i < listed.outputs.size(); ++i) {
      for (const aclTensor* handle :
           l0op::HandlesOf(listed.outputs[i], listed.definition.outputs[i])) {
        const foothill::Tensor tensor = draft.ToRead(handle, "an output");
        if (tensor.buffer.kind == Buffer::Kind::kTemporary &&
            !std::ranges::equal(tensor.shape(), inferred[i].shape))
          draft.Rebind(handle, draft.plan().Temporary(tensor.dtype, inferred[i].shape));
      }
    }
  });
}

}  // namespace foothill::isa
