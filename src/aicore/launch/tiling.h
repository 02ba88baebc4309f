// The host side of a registered operator: its checks, its inference and its tiling function.
#pragma once

#include "ascendc/register/op_def.h"
#include "base/soc.h"
#include "foothill/tiling.h"

namespace foothill {

using Definition = ops::OpDef::Contents;

// Each parameter has one tensor, none if it is optional and absent, or the tensors of its list.
using TensorsByParameter = std::vector<std::vector<gert::Tensor>>;

struct TilingRequest {
  TensorsByParameter inputs;
  TensorsByParameter outputs;
  std::vector<AttributeValue> attributes;  // all attributes, in the definition's order
  const Soc* soc = nullptr;
};

gert::Tensor TensorFor(const TensorSpec& spec, std::string_view name);

bool IsConfiguredFor(const Definition& definition, const Soc& soc);

// Throws unless an AddConfig covers the product.
void RequireProduct(const Definition& definition, const Soc& soc);

// An attribute that is not given takes its default.
std::vector<AttributeValue> AttributesFor(const Definition& definition,
                                          const std::vector<Attribute>& given);

// The first column of the DataType lists that the tensors have. The outputs may be left out.
size_t CombinationOf(const Definition& definition, const TilingRequest& request);

// Infers each output from the inputs and the attributes.
std::vector<TensorSpec> InferOutputs(const Definition& definition, const TilingRequest& request);

// The result lists no outputs.
Tiling Tile(const Definition& definition, const TilingRequest& request, size_t combination);

}  // namespace foothill
