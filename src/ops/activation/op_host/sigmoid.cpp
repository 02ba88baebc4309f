// Sigmoid's definition, shape inference and tiling.
#include <algorithm>

#include "../op_kernel/sigmoid_tiling.h"
#include "register/op_def_registry.h"

namespace sigmoid_op {
namespace {

constexpr int64_t kBlockGrain = 2048;     // elements
constexpr int64_t kBytesPerElement = 16;  // in all the kernel's buffers, for any dtype

int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }

ge::graphStatus Tile(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const int64_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const int64_t grains = std::max<int64_t>(CeilDiv(total, kBlockGrain), 1);
  const int64_t grains_per_block = CeilDiv(grains, platform.GetCoreNumAiv());

  TilingData tiling;
  tiling.set_totalLength(total);
  tiling.set_blockLength(grains_per_block * kBlockGrain);
  tiling.set_tileLength(
      std::min(tiling.get_blockLength(), static_cast<int64_t>(ub_bytes) / kBytesPerElement));
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(),
                      context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(context->GetInputDesc(0)->GetDataType());
  return context->SetBlockDim(static_cast<uint32_t>(CeilDiv(grains, grains_per_block)));
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class Sigmoid : public ops::OpDef {
 public:
  explicit Sigmoid(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};
    const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
    Input("x").ParamType(ops::REQUIRED).DataType(dtypes).Format(formats);
    Output("y").ParamType(ops::REQUIRED).DataType(dtypes).Format(formats);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile);
    for (const char* family :
         {"ascend950", "ascend910_93", "ascend910b", "ascend310p", "ascend910", "ascend310b"})
      AICore().AddConfig(family);
  }
};

OP_ADD(Sigmoid);

}  // namespace
}  // namespace sigmoid_op
