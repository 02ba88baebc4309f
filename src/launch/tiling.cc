#include "launch/tiling.h"

#include <algorithm>
#include <memory>

#include "aicore/grid.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "base/dtype.h"
#include "base/error.h"
#include "base/settings.h"
#include "base/text.h"
#include "launch/platform.h"
#include "launch/registry.h"
#include "runtime/guard.h"

namespace foothill {
namespace {

using Definition = ops::OpDef::Contents;

void RequireProduct(const Definition& definition) {
  const Settings& settings = CurrentSettings();
  const auto covers = [&](const isa::Name& config) {
    return IsOfFamily(*settings.soc, config.c_str());
  };
  if (settings.soc_is_set && std::ranges::none_of(definition.core.families, covers)) {
    FailInvalid("no AddConfig covers {}, which FOOTHILL_SOC names", settings.soc->name);
  }
}

gert::Tensor InputFor(const ops::OpParamDef& parameter, const TensorSpec& given) {
  const char* name = parameter.name.c_str();
  if (parameter.option == ops::DYNAMIC)
    FailInvalid("Foothill does not support DYNAMIC parameters, such as {}", name);
  if (given.dtype == ge::DT_UNDEFINED && parameter.option == ops::REQUIRED)
    FailInvalid("{} is required", name);
  if (given.shape.size() > gert::Shape::kMaxDimNum) {
    FailInvalid("{} has {} dimensions; at most {} are allowed", name, given.shape.size(),
                gert::Shape::kMaxDimNum);
  }
  gert::Tensor tensor;
  tensor.dtype = given.dtype;
  for (const int64_t dim : given.shape) tensor.shape.AppendDim(dim);
  if (tensor.GetShapeSize() < 0 ||
      std::ranges::any_of(given.shape, [](int64_t dim) { return dim < 0; })) {
    FailInvalid("{} has shape {}, which is negative or too large", name, ShapeText(given.shape));
  }
  return tensor;
}

// The first of the definition's combinations of dtypes that the inputs have.
size_t CombinationOf(const Definition& definition, const std::vector<gert::Tensor>& inputs) {
  const size_t count = inputs.empty() ? 1 : definition.inputs[0].dtypes.size();
  for (size_t combination = 0; combination < count; ++combination) {
    const auto fits = [&](const ops::OpParamDef& parameter, const gert::Tensor& input) {
      return input.dtype == ge::DT_UNDEFINED || (combination < parameter.dtypes.size() &&
                                                 parameter.dtypes[combination] == input.dtype);
    };
    if (std::ranges::equal(definition.inputs, inputs, fits)) return combination;
  }
  std::string given;
  for (const gert::Tensor& input : inputs)
    given += (given.empty() ? "" : ", ") + NameOf(static_cast<aclDataType>(input.dtype));
  FailInvalid("the inputs have dtypes ({}), which no column of the DataType lists has", given);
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

template <class Context>
void Call(ge::graphStatus (*function)(Context*), isa::Node& node, std::string_view what) {
  Context context(node);
  if (function != nullptr && function(&context) != ge::GRAPH_SUCCESS)
    FailInvalid("the {} function failed", what);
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
  for (const size_t bytes : std::span(node.workspaces, node.workspace_count))
    tiling.workspace_bytes += bytes;
  for (const gert::Tensor& output : node.outputs) {
    TensorSpec& spec = tiling.outputs.emplace_back(TensorSpec{output.dtype, {}});
    for (size_t axis = 0; axis < output.shape.GetDimNum(); ++axis)
      spec.shape.push_back(output.shape[axis]);
  }
  return tiling;
}

}  // namespace

Tiling Tile(const Definition& definition, const std::vector<TensorSpec>& inputs,
            const std::vector<Attribute>& attributes) {
  RequireProduct(definition);
  if (definition.core.tiling == nullptr) FailInvalid("the definition has no SetTiling");
  if (inputs.size() != definition.inputs.size())
    FailInvalid("{} inputs were given; it has {}", inputs.size(), definition.inputs.size());
  const auto node = std::make_unique<isa::Node>();
  node->type = definition.type.c_str();
  node->platform = PlatformOf(*CurrentSettings().soc);
  node->attributes.values = AttributesFor(definition, attributes);
  for (size_t i = 0; i < inputs.size(); ++i)
    node->inputs.push_back(InputFor(definition.inputs[i], inputs[i]));
  const size_t combination = CombinationOf(definition, node->inputs);
  for (const ops::OpParamDef& output : definition.outputs) {
    if (combination >= output.dtypes.size())
      FailInvalid("the DataType list of {} is shorter than the inputs'", output.name.c_str());
    node->outputs.emplace_back().dtype = output.dtypes[combination];
  }
  Call(definition.infer_shape, *node, "shape inference");
  Call(definition.infer_dtype, *node, "dtype inference");
  Call(definition.core.tiling, *node, "tiling");
  return ResultOf(*node);
}

Tiling Tile(const char* type, const std::vector<TensorSpec>& inputs,
            const std::vector<Attribute>& attributes) {
  const Definition definition =
      DefinitionOf(NotNull<Api::kAclnn>(type, "type"), Registered::kLatest);
  try {
    return Tile(definition, inputs, attributes);
  } catch (const Error& error) {
    Fail(error.status(), "{}: {}", type, error.what());
  }
}

}  // namespace foothill
