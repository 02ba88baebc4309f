// The definition of c = LeakyRelu(a * b + bias), and how the result is shared out.
#include "matmul_leaky_relu_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {

static ge::graphStatus ShareResult(gert::TilingContext* context) {
  using matmul_tiling::CubeFormat;
  using matmul_tiling::DataType;
  using matmul_tiling::TPosition;
  const gert::Shape& a = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& b = context->GetInputShape(1)->GetStorageShape();
  if (a.GetDimNum() != 2 || b.GetDimNum() != 2 || a[1] != b[0]) return ge::GRAPH_FAILED;
  if (context->GetInputShape(2)->GetStorageShape().GetShapeSize() != b[1]) return ge::GRAPH_FAILED;
  if (context->GetOutputShape(0)->GetStorageShape().GetShapeSize() != a[0] * b[1])
    return ge::GRAPH_FAILED;

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const DataType input = context->GetInputDesc(0)->GetDataType() == ge::DT_BF16
                             ? DataType::DT_BF16
                             : DataType::DT_FLOAT16;
  matmul_tiling::MultiCoreMatmulTiling search(platform);
  search.SetDim(static_cast<int32_t>(platform.GetCoreNumAiv()));
  search.SetAType(TPosition::GM, CubeFormat::ND, input);
  search.SetBType(TPosition::GM, CubeFormat::ND, input);
  search.SetCType(TPosition::VECIN, CubeFormat::ND_ALIGN, DataType::DT_FLOAT);
  search.SetBiasType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  search.SetBias(true);
  search.SetShape(a[0], b[1], a[1]);
  search.SetOrgShape(a[0], b[1], a[1]);
  search.SetFixSplit(128, 128, -1);  // Two such tiles of floats fit in the UB.
  search.SetTraverse(matmul_tiling::MatrixTraverse::FIRSTM);

  MatmulLeakyReluTiling tiling;
  if (search.GetTiling(tiling.cube) == -1) return ge::GRAPH_FAILED;
  tiling.set_slope(*context->GetAttrs()->GetAttrPointer<float>(0));
  // The tiling counts vector cores, and a block has two.
  context->SetBlockDim(static_cast<uint32_t>(tiling.cube.get_usedCoreNum() + 1) / 2);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  gert::TilingData& data = *context->GetRawTilingData();
  tiling.SaveToBuffer(data.GetData(), data.GetCapacity());
  data.SetDataSize(tiling.GetDataSize());
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

static ge::graphStatus RowsByColumns(gert::InferShapeContext* context) {
  const gert::Shape& a = *context->GetInputShape(0);
  const gert::Shape& b = *context->GetInputShape(1);
  if (a.GetDimNum() != 2 || b.GetDimNum() != 2) return ge::GRAPH_FAILED;
  *context->GetOutputShape(0) = {a[0], b[1]};
  return ge::GRAPH_SUCCESS;
}

class MatmulLeakyRelu : public OpDef {
 public:
  explicit MatmulLeakyRelu(const char* name) : OpDef(name) {
    Input("a").DataType({ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Input("b").Follow("a", FollowType::DTYPE);
    Input("bias").DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output("c").Follow("bias", FollowType::DTYPE);
    Attr("slope").AttrType(OPTIONAL).Float(0.01F);
    SetInferShape(RowsByColumns);
    AICore().SetTiling(optiling::ShareResult);
    for (const char* family : {"ascend910b", "ascend910_93", "ascend950"})
      AICore().AddConfig(family);
  }
};

OP_ADD(MatmulLeakyRelu);

}  // namespace ops
