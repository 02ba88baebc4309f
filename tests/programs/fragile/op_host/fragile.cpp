// An operator whose part that BREAK names crashes, or never ends. The line that a crash must name
// ends in a comment with that name.
// clang-format off
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "register/op_def_registry.h"

namespace {

bool Breaks(const std::string& part) { return std::getenv("BREAK") != nullptr && part == std::getenv("BREAK"); }

int* volatile nowhere = nullptr;
const int kLoaded = Breaks("static") ? *nowhere : 0;  // static

ge::graphStatus Tile(gert::TilingContext* context) {
  if (Breaks("tiling")) *nowhere = 1;  // tiling
  while (Breaks("endless")) usleep(1000);
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  if (Breaks("shape")) *nowhere = 2;  // shape
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class Fragile : public ops::OpDef {
 public:
  explicit Fragile(const char* name) : OpDef(name) {
    if (Breaks("definition")) *nowhere = 3;  // definition
    if (Breaks("exit")) std::exit(0);
    Input("x").DataType({ge::DT_FLOAT});
    Output("y").DataType({ge::DT_FLOAT});
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Fragile);

}  // namespace
