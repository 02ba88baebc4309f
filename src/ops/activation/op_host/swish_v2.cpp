// Swish's definition, shape inference and tiling.
#include <algorithm>

#include "../op_kernel/swish_tiling.h"
#include "register/op_def_registry.h"

namespace swish_op {
namespace {

constexpr int64_t kLeastBytesPerCore = 16 << 10;
constexpr int64_t kCacheLineBytes = 512;
constexpr int64_t kBlockBytes = 32;
constexpr int64_t kTilesPerUb = 16;

int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }

ge::graphStatus Tile(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const ge::DataType dtype = context->GetInputDesc(0)->GetDataType();
  const int64_t size = ge::GetSizeByDataType(dtype);
  const int64_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const int64_t cores =
      std::clamp<int64_t>(total / (kLeastBytesPerCore / size), 1, platform.GetCoreNumAiv());
  const int64_t line = kCacheLineBytes / size;

  TilingData& tiling = *context->GetTilingData<TilingData>();
  tiling.formerLength = std::max<int64_t>(CeilDiv(CeilDiv(total, cores), line), 1) * line;
  tiling.formerNum = std::max<int64_t>(total - 1, 0) / tiling.formerLength;
  tiling.tailLength = total - tiling.formerNum * tiling.formerLength;
  // A sixteenth of the UB in bytes: in elements, the float kernel's six buffers would not fit.
  tiling.tileLength =
      static_cast<int64_t>(ub_bytes) / kTilesPerUb / kBlockBytes * kBlockBytes / size;
  tiling.scale = *context->GetAttrs()->GetFloat(0);
  ASCENDC_TPL_SEL_PARAM(context, dtype);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  return context->SetBlockDim(static_cast<uint32_t>(tiling.formerNum + 1));
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class SwishV2 : public ops::OpDef {
 public:
  explicit SwishV2(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};
    const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
    Input("x").ParamType(ops::REQUIRED).DataType(dtypes).Format(formats);
    Output("y").ParamType(ops::REQUIRED).DataType(dtypes).Format(formats);
    Attr("scale").AttrType(ops::OPTIONAL).Float(1);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile);
    for (const char* family :
         {"ascend950", "ascend910_93", "ascend910b", "ascend310p", "ascend910"})
      AICore().AddConfig(family);
  }
};

OP_ADD(SwishV2);

}  // namespace
}  // namespace swish_op
