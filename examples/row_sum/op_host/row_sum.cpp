// The definition of y = the sum of x along its last axis, and how its rows are shared out.
#include "register/op_def_registry.h"
#include "row_sum_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus ShareRows(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  if (x.IsScalar()) return ge::GRAPH_FAILED;
  int64_t rows = 1;
  for (size_t axis = 0; axis + 1 < x.GetDimNum(); ++axis) rows *= x[axis];
  if (context->GetOutputShape(0)->GetStorageShape().GetShapeSize() != rows) return ge::GRAPH_FAILED;

  // No row is split between blocks, so they need no atomics and no barrier.
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const int64_t block_rows = (rows - 1) / platform.GetCoreNumAiv() + 1;
  context->SetBlockDim(static_cast<uint32_t>((rows - 1) / block_rows + 1));

  RowSumTiling tiling;
  tiling.set_rows(rows);
  tiling.set_columns(x[x.GetDimNum() - 1]);
  tiling.set_blockRows(block_rows);
  tiling.set_tileLength(2048);
  gert::TilingData& data = *context->GetRawTilingData();
  tiling.SaveToBuffer(data.GetData(), data.GetCapacity());
  data.SetDataSize(tiling.GetDataSize());
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

static ge::graphStatus DropLastAxis(gert::InferShapeContext* context) {
  gert::Shape& y = *context->GetOutputShape(0) = *context->GetInputShape(0);
  if (y.IsScalar()) return ge::GRAPH_FAILED;
  y.SetDimNum(y.GetDimNum() - 1);
  return ge::GRAPH_SUCCESS;
}

class RowSum : public OpDef {
 public:
  explicit RowSum(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x", FollowType::DTYPE);
    SetInferShape(DropLastAxis);
    AICore().SetTiling(optiling::ShareRows);
    for (const char* family : {"ascend910b", "ascend910_93", "ascend950"})
      AICore().AddConfig(family);
  }
};

OP_ADD(RowSum);

}  // namespace ops
