#include "plan/kernel_step.h"

#include <algorithm>
#include <map>

#include "base/bytes.h"
#include "base/error.h"
#include "base/overlap.h"
#include "base/report.h"

namespace foothill {
namespace {

// The constant has the parameter's first dtype, which is fp32, bool or an integer.
template <class T>
Tensor ConstantOf(const std::vector<T>& values, const ops::OpParamDef& parameter, Plan& plan) {
  const auto dtype = static_cast<aclDataType>(parameter.dtypes.front());
  const auto size = static_cast<size_t>(SizeOf(dtype));
  std::vector<uint8_t> bytes(values.size() * size);
  for (size_t i = 0; i < values.size(); ++i) {
    const T value = values[i];
    std::memcpy(&bytes[i * size], &value, std::min(size, sizeof value));
    if (std::is_same_v<T, int64_t> && LoadExactly(&bytes[i * size], dtype) != value) {
      FailInvalid("{} has the value {}, which {} cannot hold", parameter.name.c_str(), value,
                  NameOf(dtype));
    }
  }
  return plan.Constant(dtype, bytes);
}

std::vector<Tensor> InputOf(const Arguments& arguments, size_t position,
                            const ops::OpParamDef& parameter, Plan& plan) {
  if (const auto* values = arguments.Optional<std::vector<int64_t>>(position))
    return {ConstantOf(*values, parameter, plan)};
  if (const auto* values = arguments.Optional<std::vector<float>>(position))
    return {ConstantOf(*values, parameter, plan)};
  if (const auto* values = arguments.Optional<std::vector<bool>>(position))
    return {ConstantOf(*values, parameter, plan)};
  return {arguments.List(position).begin(), arguments.List(position).end()};
}

AttributeValue AttributeOf(const Arguments::Value& given, const ops::OpAttrDef& attribute) {
  return std::visit(
      [&]<class T>(const T& value) -> AttributeValue {
        if constexpr (std::is_same_v<T, Scalar>) {
          return value.ToFloat();
        } else if constexpr (std::is_same_v<T, std::string>) {
          return value.c_str();
        } else if constexpr (std::is_constructible_v<AttributeValue, T>) {
          return value;
        } else {
          return attribute.default_value;
        }
      },
      given);
}

isa::Enter InstanceFor(const isa::BuiltOperator& built, const TiledKernel& kernel,
                       size_t combination) {
  const uint64_t key = kernel.tiling.key;
  isa::Enter general = nullptr;
  bool has_keys = false;
  for (const isa::KernelInstance& each : std::span(built.instances, built.instance_count)) {
    if (each.combination != combination) continue;
    if (each.has_key && each.key == key) return each.enter;
    if (!each.has_key) general = each.enter;
    has_keys = has_keys || each.has_key;
  }
  if (general == nullptr)
    FailInvalid("the tiling key is {}, for which the kernel has no TILING_KEY_IS", key);
  if (has_keys) {
    Publish({.kind = Kind::kBadArgument,
             .severity = Severity::kWarning,
             .where = {built.name, 0},
             .message = fmt::format("the tiling key is {}, which no TILING_KEY_IS names", key),
             .remedy = "Ascend compiles a kernel only for the keys that it names",
             .kernel = kernel.name});
  }
  return general;
}

bool HasOnlyEmptyOutputs(const KernelCall& call) {
  bool has_outputs = false;
  for (const auto& tensors : std::span(call.tensors).subspan(call.definition.inputs.size())) {
    for (const Tensor& tensor : tensors) {
      if (tensor.Count() != 0) return false;
      has_outputs = true;
    }
  }
  return has_outputs;
}

// A tensor that is both an input and an output is one operand, so that it gets one stand-in.
std::vector<StepOperand> FillSlots(const KernelCall& call, TiledKernel& kernel) {
  const Definition& definition = call.definition;
  std::vector<StepOperand> operands;
  std::map<std::pair<Buffer::Kind, uint32_t>, size_t> latest_in_buffer;
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    const bool is_input = i < definition.inputs.size();
    const ops::OpParamDef& parameter =
        is_input ? definition.inputs[i] : definition.outputs[i - definition.inputs.size()];
    TiledKernel::Slot slot{
        .is_list = parameter.option == ops::DYNAMIC,
        .is_zeroed = parameter.has_initial_value &&
                     (is_input || definition.InputNamed(parameter.name) == nullptr)};
    for (const Tensor& tensor : call.tensors[i]) {
      const auto [entry, is_new] =
          latest_in_buffer.try_emplace({tensor.buffer.kind, tensor.buffer.index});
      const Tensor* known = is_new ? nullptr : operands[entry->second].tensor;
      if (known == nullptr || !std::ranges::equal(known->shape(), tensor.shape()) ||
          !SameElements(*known, tensor)) {
        entry->second = operands.size();
        operands.push_back(Read(tensor));
      }
      // A kernel need not write all of an output.
      if (!is_input) operands[entry->second].access = Access::kModify;
      slot.operands.push_back(entry->second);
    }
    slot.is_output = !is_input;
    kernel.slots.push_back(std::move(slot));
  }
  return operands;
}

}  // namespace

void TakeArguments(KernelCall& call, const Arguments& arguments, Plan& plan) {
  const Definition& definition = call.definition;
  call.tensors.resize(definition.inputs.size() + definition.outputs.size());
  for (size_t i = 0; i < arguments.values.size(); ++i) {
    const Parameter& parameter = arguments.op->parameters[i];
    if (parameter.input_index != kNoIndex) {
      call.tensors.at(parameter.input_index) =
          InputOf(arguments, i, definition.inputs.at(parameter.input_index), plan);
    }
    if (parameter.output_index != kNoIndex)
      call.tensors.at(parameter.output_index) = {arguments.List(i).begin(),
                                                 arguments.List(i).end()};
    if (parameter.input_index == kNoIndex && parameter.output_index == kNoIndex) {
      call.attributes.push_back(
          AttributeOf(arguments.values[i], definition.attributes.at(call.attributes.size())));
    }
  }
  for (size_t i = call.attributes.size(); i < definition.attributes.size(); ++i)
    call.attributes.push_back(definition.attributes[i].default_value);
}

TilingRequest RequestFor(const KernelCall& call) {
  TilingRequest request{
      .inputs = {}, .outputs = {}, .attributes = call.attributes, .soc = &call.soc};
  for (const std::vector<Tensor>& tensors : call.tensors) {
    const bool is_input = request.inputs.size() < call.definition.inputs.size();
    std::vector<gert::Tensor>& seen = (is_input ? request.inputs : request.outputs).emplace_back();
    for (const Tensor& tensor : tensors) {
      seen.push_back(TensorFor(
          {static_cast<ge::DataType>(tensor.dtype), {tensor.shape().begin(), tensor.shape().end()}},
          "a tensor"));
      if (tensor.buffer.kind == Buffer::Kind::kConstant) seen.back().values = tensor.data();
    }
  }
  return request;
}

void AddKernelStep(const KernelCall& call, Plan& plan) {
  const TilingRequest request = RequestFor(call);
  const size_t combination = CombinationOf(call.definition, request);
  if (HasOnlyEmptyOutputs(call)) return;
  auto kernel = std::make_shared<TiledKernel>(
      TiledKernel{.name = call.definition.type.c_str(),
                  .caller = call.caller,
                  .soc = &call.soc,
                  .has_exact_bounds = call.has_exact_bounds,
                  .tiling = Tile(call.definition, request, combination)});
  kernel->enter = InstanceFor(call.built, *kernel, combination);
  const std::vector<StepOperand> operands = FillSlots(call, *kernel);
  plan.Add(KernelStep{kernel}, operands, kernel->tiling.workspace_bytes);
}

}  // namespace foothill
