// The definition of z = x + alpha * y, and how its work is split.
#include <algorithm>

#include "register/op_def_registry.h"
#include "scaled_add_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

constexpr int64_t kTileLength = 2048;

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (context->GetInputShape(1)->GetStorageShape() != shape ||
      context->GetOutputShape(0)->GetStorageShape() != shape) {
    return ge::GRAPH_FAILED;
  }
  const int64_t cores =
      platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  const int64_t tiles =
      std::max<int64_t>((shape.GetShapeSize() + kTileLength - 1) / kTileLength, 1);
  const int64_t tiles_per_block = (tiles + cores - 1) / cores;

  ScaledAddTiling tiling;
  tiling.set_totalLength(shape.GetShapeSize());
  tiling.set_blockLength(tiles_per_block * kTileLength);
  tiling.set_tileLength(kTileLength);
  tiling.set_alpha(*context->GetAttrs()->GetFloat(0));
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(),
                      context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(
      static_cast<uint32_t>((tiles + tiles_per_block - 1) / tiles_per_block));
}

}  // namespace optiling

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class ScaledAdd : public OpDef {
 public:
  explicit ScaledAdd(const char* name) : OpDef(name) {
    // The kernel is compiled once for each column of these lists.
    const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT, ge::DT_FLOAT16};
    const std::vector<ge::Format> formats = {ge::FORMAT_ND, ge::FORMAT_ND};
    Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats);
    Input("y").ParamType(REQUIRED).DataType(dtypes).Format(formats);
    Output("z").ParamType(REQUIRED).DataType(dtypes).Format(formats);
    Attr("alpha").AttrType(OPTIONAL).Float(1);
    SetInferShape(InferShape);
    AICore()
        .SetTiling(optiling::Tile)
        .AddConfig("ascend910b")
        .AddConfig("ascend910_93")
        .AddConfig("ascend950");
  }
};

OP_ADD(ScaledAdd);

}  // namespace ops
