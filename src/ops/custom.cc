#include "ops/custom.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/error.h"
#include "ops/operands.h"
#include "runtime/descriptors.h"

namespace foothill {
namespace {

using AttributeKind = AttributeValue::Kind;

template <class T>
std::vector<long double> Widened(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

CustomOperand ReadOperand(const ops::OpParamDef& parameter, const void* handle) {
  const char* name = parameter.name.c_str();
  if (handle == nullptr && parameter.option != ops::OPTIONAL)
    Fail(ACLNN_ERR_PARAM_NULLPTR, "{} is null", name);
  if (handle == nullptr) return {};
  if (parameter.is_on_host) {
    switch (parameter.ArrayKind()) {
      case AttributeKind::kListFloat:
        return {{}, Widened(ValuesOf(static_cast<const aclFloatArray*>(handle), name))};
      case AttributeKind::kListBool:
        return {{}, Widened(ValuesOf(static_cast<const aclBoolArray*>(handle), name))};
      default:
        return {{}, Widened(ValuesOf(static_cast<const aclIntArray*>(handle), name))};
    }
  }
  if (parameter.option != ops::DYNAMIC)
    return {{ViewOf(static_cast<const aclTensor*>(handle), name)}};
  CustomOperand list;
  for (const aclTensor* tensor : ValuesOf(static_cast<const aclTensorList*>(handle), name))
    list.tensors.push_back(ViewOf(tensor, fmt::format("{}[{}]", name, list.tensors.size())));
  return list;
}

AttributeValue ReadAttribute(const ops::OpAttrDef& attribute, const void* given) {
  const char* name = attribute.name.c_str();
  if (given == nullptr && attribute.option == ops::REQUIRED)
    Fail(ACLNN_ERR_PARAM_NULLPTR, "{} is null", name);
  if (given == nullptr) return attribute.default_value;
  switch (attribute.default_value.kind()) {
    case AttributeKind::kInt:
      return LoadAs<int64_t>(given);
    case AttributeKind::kFloat:
      return LoadAs<double>(given);
    case AttributeKind::kBool:
      return LoadAs<bool>(given);
    case AttributeKind::kString:
      return static_cast<const char*>(given);
    case AttributeKind::kListInt:
      return ValuesOf(static_cast<const aclIntArray*>(given), name);
    case AttributeKind::kListFloat:
      return ValuesOf(static_cast<const aclFloatArray*>(given), name);
    default:
      return ValuesOf(static_cast<const aclBoolArray*>(given), name);
  }
}

// In the parameter's first dtype, which is fp32, bool or an integer.
std::vector<uint8_t> Stored(const std::vector<long double>& values,
                            const ops::OpParamDef& parameter) {
  const ge::DataType dtype = parameter.dtypes.front();
  const auto size = static_cast<size_t>(ge::GetSizeByDataType(dtype));
  std::vector<uint8_t> bytes(values.size() * size);
  for (size_t i = 0; i < values.size(); ++i) {
    uint8_t* place = &bytes[i * size];
    if (dtype == ge::DT_FLOAT) {
      StoreAs(static_cast<float>(values[i]), place);
      continue;
    }
    const auto number = static_cast<int64_t>(values[i]);
    std::memcpy(place, &number, size);
    if (Scalar::Read(place, static_cast<aclDataType>(dtype)).Exactly() != values[i])
      FailInvalid("{} has the value {}, which {} cannot hold", parameter.name.c_str(), number,
                  NameOf(static_cast<aclDataType>(dtype)));
  }
  return bytes;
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

CustomOperands ReadCustomOperands(const Definition& definition, const void* const* operands) {
  CustomOperands read;
  for (const ops::OpParamDef& input : definition.inputs)
    read.inputs.push_back(ReadOperand(input, *operands++));
  for (const ops::OpAttrDef& attribute : definition.attributes)
    read.attributes.push_back(ReadAttribute(attribute, *operands++));
  for (const ops::OpParamDef& output : definition.outputs) {
    read.outputs.push_back(definition.InputNamed(output.name) != nullptr
                               ? CustomOperand()
                               : ReadOperand(output, *operands++));
  }
  return read;
}

CustomCall::CustomCall(const isa::BuiltOperator& built, const Definition& definition,
                       const CustomOperands& operands, const Soc& soc)
    : attributes_(operands.attributes), plan_{.built = &built, .soc = &soc} {
  for (size_t i = 0; i < operands.inputs.size(); ++i) {
    const ops::OpParamDef& input = definition.inputs[i];
    const bool is_output = definition.OutputNamed(input.name) != nullptr;
    plan_.slots.push_back(
        SlotFor(input, operands.inputs[i], is_output ? Role::kInputOutput : Role::kInput));
  }
  for (size_t i = 0; i < operands.outputs.size(); ++i) {
    const ops::OpParamDef& output = definition.outputs[i];
    const auto input = std::ranges::find(definition.inputs, output.name, &ops::OpParamDef::name);
    Slot slot = input == definition.inputs.end()
                    ? SlotFor(output, operands.outputs[i], Role::kOutput)
                    : plan_.slots[static_cast<size_t>(input - definition.inputs.begin())];
    plan_.slots.push_back(std::move(slot));
  }
  op_ = {.name = built.name,
         .parameters = parameters_,
         .validate = [](const Operator&, const Arguments&) { return uint64_t{0}; },
         .native = [](const Operator&, const Arguments&, uint8_t*) {},  // for a call with no plan
         .aicore = &built};
}

Slot CustomCall::SlotFor(const ops::OpParamDef& parameter, const CustomOperand& operand,
                         Role role) {
  Slot slot{.is_list = parameter.option == ops::DYNAMIC, .is_zeroed = parameter.has_initial_value};
  if (operand.values) {
    slot.values_dtype = parameter.dtypes.front();
    slot.values = Stored(*operand.values, parameter);
  }
  for (const TensorView& view : operand.tensors) {
    names_.push_back(slot.is_list
                         ? fmt::format("{}[{}]", parameter.name.c_str(), slot.tensors.size())
                         : parameter.name.c_str());
    parameters_.push_back({names_.back(), role});
    slot.tensors.push_back(arguments_.values.size());
    arguments_.values.emplace_back(Accepted(view, parameters_.back()));
  }
  return slot;
}

std::vector<TensorSpec> CustomCall::Infer(const Definition& definition) const {
  return InferOutputs(definition, RequestFor(definition, plan_, arguments_, attributes_));
}

std::shared_ptr<const AicorePlan> CustomCall::Plan(const Definition& definition) const {
  const TilingRequest request = RequestFor(definition, plan_, arguments_, attributes_);
  size_t outputs = 0;
  size_t empty_outputs = 0;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    outputs += parameters_[i].IsWritten() ? 1 : 0;
    empty_outputs += parameters_[i].IsWritten() && arguments_.Tensor(i).Count() == 0 ? 1 : 0;
  }
  if (outputs > 0 && empty_outputs == outputs) {
    CombinationOf(definition, request);
    return nullptr;
  }
  auto plan = std::make_shared<AicorePlan>(plan_);
  CompletePlan(*plan, definition, request);
  return plan;
}

}  // namespace foothill
