#include "aicore/launch/tiling.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "aicore/grid.h"
#include "aicore/launch/platform.h"
#include "aicore/launch/registry.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "base/crash.h"
#include "base/dtype.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/source_lines.h"
#include "base/text.h"
#include "runtime/guard.h"

namespace foothill {
namespace {

using Parameters = std::deque<ops::OpParamDef>;

std::string DtypeName(ge::DataType dtype) { return NameOf(static_cast<aclDataType>(dtype)); }

void RequireGiven(const Parameters& parameters, const TensorsByParameter& given) {
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i].empty() && parameters[i].option == ops::REQUIRED)
      FailInvalid("{} is required", parameters[i].name.c_str());
  }
}

bool FitsColumn(const Parameters& parameters, const TensorsByParameter& given, size_t column) {
  for (size_t i = 0; i < given.size(); ++i) {
    const std::vector<ge::DataType>& dtypes = parameters[i].dtypes;
    for (const gert::Tensor& tensor : given[i]) {
      if (column >= dtypes.size() || dtypes[column] != tensor.dtype) return false;
    }
  }
  return true;
}

[[noreturn]] void RefuseDtypes(const Definition& definition, const TilingRequest& request) {
  std::vector<std::string> names;
  std::vector<std::string> given;
  std::vector<std::vector<std::string>> columns(definition.Combinations());
  const auto describe = [&](const Parameters& parameters, const TensorsByParameter& tensors) {
    for (size_t i = 0; i < tensors.size(); ++i) {
      for (const gert::Tensor& tensor : tensors[i]) {
        names.emplace_back(parameters[i].name.c_str());
        given.push_back(DtypeName(tensor.dtype));
        for (size_t column = 0; column < std::min(columns.size(), parameters[i].dtypes.size());
             ++column)
          columns[column].push_back(DtypeName(parameters[i].dtypes[column]));
      }
    }
  };
  describe(definition.inputs, request.inputs);
  describe(definition.outputs, request.outputs);
  std::vector<std::string> allowed;
  for (const std::vector<std::string>& column : columns) {
    const std::string text = fmt::format("({})", fmt::join(column, ", "));
    if (std::ranges::count(allowed, text) == 0) allowed.push_back(text);
  }
  FailDtype("{}",
            fmt::format("({}) have dtypes ({}); the DataType lists allow {}",
                        fmt::join(names, ", "), fmt::join(given, ", "), fmt::join(allowed, ", ")));
}

// An absent tensor keeps its place, so that an index means the same with and without it.
void Flatten(const Parameters& parameters, const TensorsByParameter& given, size_t combination,
             std::vector<gert::Tensor>& tensors, std::vector<gert::AnchorInstanceInfo>& places) {
  for (size_t i = 0; i < given.size(); ++i) {
    places.push_back({tensors.size(), given[i].size()});
    for (const gert::Tensor& tensor : given[i])
      tensors.emplace_back(tensor).format = parameters[i].FormatIn(combination);
    if (given[i].empty() && parameters[i].option != ops::DYNAMIC) tensors.emplace_back();
  }
}

std::unique_ptr<isa::Node> NodeFor(const Definition& definition, const TilingRequest& request,
                                   size_t combination) {
  auto node = std::make_unique<isa::Node>();
  node->type = definition.type.c_str();
  node->platform = PlatformOf(*request.soc);
  node->attributes.values = request.attributes;
  Flatten(definition.inputs, request.inputs, combination, node->inputs, node->input_parameters);
  Flatten(definition.outputs, request.outputs, combination, node->outputs, node->output_parameters);
  return node;
}

template <class Context>
void Call(ge::graphStatus (*function)(Context*), isa::Node& node, std::string_view what) {
  Context context(node);
  const UsersCode users_code(what, node.type);
  const ge::graphStatus status = function == nullptr ? ge::GRAPH_SUCCESS : function(&context);
  if (status == ge::GRAPH_SUCCESS) return;
  const std::string name = DescribeFunction(reinterpret_cast<const void*>(function));
  FailInvalid("the {} failed: {} returned {}", what, name.empty() ? "it" : Printable(name),
              status == ge::GRAPH_FAILED          ? "GRAPH_FAILED"
              : status == ge::GRAPH_PARAM_INVALID ? "GRAPH_PARAM_INVALID"
                                                  : std::to_string(status));
}

Tiling ResultOf(const isa::Node& node) {
  if (node.blocks < 1 || node.blocks > aicore::kMostBlocks) {
    FailInvalid("the tiling function set {} blocks; there must be from 1 to {}", node.blocks,
                aicore::kMostBlocks);
  }
  if (node.key == INVALID_TILING_KEY)
    FailInvalid("the tiling key has a value that ASCENDC_TPL_ARGS_DECL does not declare");
  if (node.tiling.GetDataSize() > node.tiling.GetCapacity()) {
    FailInvalid("the tiling data has {} bytes; at most {} are allowed", node.tiling.GetDataSize(),
                node.tiling.GetCapacity());
  }
  const auto* data = static_cast<const uint8_t*>(node.tiling.GetData());
  Tiling tiling{{}, node.blocks, node.key, {data, data + node.tiling.GetDataSize()}, 0};
  for (const size_t bytes : std::span(node.workspaces, node.workspace_count)) {
    if (__builtin_add_overflow(tiling.workspace_bytes, bytes, &tiling.workspace_bytes) ||
        tiling.workspace_bytes > uint64_t{1} << 56)
      FailInvalid("the tiling function asks for more than 2^56 bytes of workspace");
  }
  return tiling;
}

Tiling TileByName(const Definition& definition, const std::vector<TensorSpec>& inputs,
                  const std::vector<Attribute>& attributes) {
  const Settings& settings = CurrentSettings();
  if (settings.soc_is_set) RequireProduct(definition, *settings.soc);
  if (inputs.size() != definition.inputs.size())
    FailInvalid("{} inputs were given; it has {}", inputs.size(), definition.inputs.size());
  TilingRequest request{{}, {}, AttributesFor(definition, attributes), settings.soc};
  for (size_t i = 0; i < inputs.size(); ++i) {
    request.inputs.emplace_back();
    if (inputs[i].dtype != ge::DT_UNDEFINED)
      request.inputs[i].push_back(TensorFor(inputs[i], definition.inputs[i].name.c_str()));
  }
  const size_t combination = CombinationOf(definition, request);
  const std::vector<TensorSpec> outputs = InferOutputs(definition, request);
  for (size_t i = 0; i < outputs.size(); ++i)
    request.outputs.push_back({TensorFor(outputs[i], definition.outputs[i].name.c_str())});
  Tiling tiling = Tile(definition, request, combination);
  tiling.outputs = outputs;
  return tiling;
}

}  // namespace

gert::Tensor TensorFor(const TensorSpec& spec, std::string_view name) {
  if (spec.shape.size() > gert::Shape::kMaxDimNum) {
    FailInvalid("{} has {} dimensions; at most {} are allowed", name, spec.shape.size(),
                gert::Shape::kMaxDimNum);
  }
  gert::Tensor tensor;
  tensor.dtype = spec.dtype;
  for (const int64_t dim : spec.shape) tensor.shape.AppendDim(dim);
  if (tensor.GetShapeSize() < 0 ||
      std::ranges::any_of(spec.shape, [](int64_t dim) { return dim < 0; })) {
    FailInvalid("{} has shape {}, which is negative or too large", name, ShapeText(spec.shape));
  }
  return tensor;
}

bool IsConfiguredFor(const Definition& definition, const Soc& soc) {
  return std::ranges::any_of(definition.core.families, [&](const isa::Name& config) {
    return IsOfFamily(soc, config.c_str());
  });
}

void RequireProduct(const Definition& definition, const Soc& soc) {
  if (IsConfiguredFor(definition, soc)) return;
  std::string names;
  for (const isa::Name& config : definition.core.families)
    names.append(names.empty() ? "" : ", ").append(Printable(config.c_str()));
  FailInvalid("no AddConfig covers {}; the definition has {}", soc.name,
              names.empty() ? "none" : names);
}

std::vector<AttributeValue> AttributesFor(const Definition& definition,
                                          const std::vector<Attribute>& given) {
  for (const Attribute& attribute : given) {
    const std::string_view name = NotNull<Api::kAclnn>(attribute.name, "an attribute's name");
    if (std::ranges::none_of(definition.attributes, [&](const ops::OpAttrDef& each) {
          return each.name.c_str() == name;
        })) {
      FailInvalid("there is no attribute {}", Quoted(name));
    }
  }
  std::vector<AttributeValue> values;
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    const std::string_view name = attribute.name.c_str();
    const auto found =
        std::ranges::find_if(given, [&](const Attribute& each) { return each.name == name; });
    if (found == given.end() && attribute.option == ops::REQUIRED)
      FailInvalid("the attribute {} is required", name);
    values.push_back(found == given.end() ? attribute.default_value : found->value);
    if (values.back().kind() != attribute.default_value.kind())
      FailInvalid("the attribute {} was given a value of another type than it has", name);
  }
  return values;
}

size_t CombinationOf(const Definition& definition, const TilingRequest& request) {
  RequireGiven(definition.inputs, request.inputs);
  RequireGiven(definition.outputs, request.outputs);
  for (size_t column = 0; column < definition.Combinations(); ++column) {
    if (FitsColumn(definition.inputs, request.inputs, column) &&
        FitsColumn(definition.outputs, request.outputs, column))
      return column;
  }
  RefuseDtypes(definition, request);
}

std::vector<TensorSpec> InferOutputs(const Definition& definition, const TilingRequest& request) {
  const size_t combination = CombinationOf(definition, request);
  TilingRequest guessed = request;
  for (const ops::OpParamDef& output : definition.outputs) {
    if (combination >= output.dtypes.size())
      FailInvalid("the DataType list of {} is shorter than the inputs'", output.name.c_str());
    gert::Tensor& tensor = guessed.outputs.emplace_back(1).front();
    for (size_t i = 0; i < request.inputs.size(); ++i) {
      const isa::Name& input = definition.inputs[i].name;
      if ((input == output.shape_leader || input == output.name) && !request.inputs[i].empty())
        tensor.shape = request.inputs[i].front().shape;
    }
    tensor.dtype = output.dtypes[combination];
  }
  const std::unique_ptr<isa::Node> node = NodeFor(definition, guessed, combination);
  const PlatformInUse platform(*request.soc);
  Call(definition.infer_shape, *node, "shape inference function");
  Call(definition.infer_dtype, *node, "dtype inference function");
  std::vector<TensorSpec> outputs;
  for (const gert::Tensor& output : node->outputs) {
    TensorSpec& spec = outputs.emplace_back(TensorSpec{output.dtype, {}});
    for (size_t axis = 0; axis < output.shape.GetDimNum(); ++axis)
      spec.shape.push_back(output.shape[axis]);
  }
  return outputs;
}

Tiling Tile(const Definition& definition, const TilingRequest& request, size_t combination) {
  if (definition.core.tiling == nullptr) FailInvalid("the definition has no SetTiling");
  const std::unique_ptr<isa::Node> node = NodeFor(definition, request, combination);
  const PlatformInUse platform(*request.soc);
  Call(definition.core.tiling, *node, "tiling function");
  return ResultOf(*node);
}

Tiling Tile(const char* type, const std::vector<TensorSpec>& inputs,
            const std::vector<Attribute>& attributes) {
  const Definition definition = DefinitionOf(NotNull<Api::kAclnn>(type, "type"));
  try {
    return TileByName(definition, inputs, attributes);
  } catch (const Error& error) {
    Fail(error.status(), "{}: {}", type, error.what());
  }
}

}  // namespace foothill
