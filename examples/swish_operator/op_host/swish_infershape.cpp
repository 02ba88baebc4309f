// Shape inference: y has the shape of x.
#include "register/op_impl_registry.h"

namespace ops {

static ge::graphStatus InferSwishShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Swish).InferShape(InferSwishShape);

}  // namespace ops
