// HardShrink's definition, shape inference and tiling.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "../op_kernel/hard_shrink_tiling.h"
#include "register/op_def_registry.h"

namespace hard_shrink_op {
namespace {

constexpr int64_t kReservedBytes = 1024;
constexpr int64_t kMostSingleBuffered = 1024;  // elements
constexpr int64_t kRepeatBytes = 256;

int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }

// An element is in each buffer of the two queues, in the two thresholds, in the first select's
// result and, for bf16, in a widened copy. It also has one bit in the mask.
int64_t TileLength(int64_t ub_bytes, ge::DataType dtype, int64_t buffers) {
  const int64_t stored = ge::GetSizeByDataType(dtype);
  const int64_t compared = dtype == ge::DT_FLOAT16 ? 2 : 4;
  const int64_t bits_each =
      8 * (2 * buffers * stored + (dtype == ge::DT_BF16 ? 4 : 3) * compared) + 1;
  const int64_t lanes = kRepeatBytes / compared;
  return 8 * (ub_bytes - kReservedBytes) / bits_each / lanes * lanes;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const ge::DataType dtype = context->GetInputDesc(0)->GetDataType();
  const int64_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const int64_t buffer_mode = total > kMostSingleBuffered ? 1 : 0;
  ASCENDC_TPL_SEL_PARAM(context, dtype, buffer_mode, dtype == ge::DT_BF16);
  context->GetWorkspaceSizes(1)[0] = 0;

  TilingData& tiling = *context->GetTilingData<TilingData>();
  if (total == 0) return context->SetBlockDim(1);
  tiling.totalNum = total;
  tiling.blockFactor = CeilDiv(total, platform.GetCoreNumAiv());
  tiling.ubFactor = TileLength(static_cast<int64_t>(ub_bytes), dtype, buffer_mode + 1);
  tiling.lambd = *context->GetAttrs()->GetFloat(0);
  if (!std::isfinite(tiling.lambd)) {
    std::fprintf(stderr, "HardShrink: warning: lambd is %g, so the output may be all zeros\n",
                 tiling.lambd);
  }
  return context->SetBlockDim(static_cast<uint32_t>(CeilDiv(total, tiling.blockFactor)));
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class HardShrink : public ops::OpDef {
 public:
  explicit HardShrink(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_BF16};
    const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
    Input("self").ParamType(ops::REQUIRED).DataType(dtypes).Format(formats).AutoContiguous();
    Output("out").ParamType(ops::REQUIRED).DataType(dtypes).Format(formats).AutoContiguous();
    Attr("lambd").AttrType(ops::OPTIONAL).Float(0.5F);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig(
        "ascend950",
        ops::OpAICoreConfig().DynamicShapeSupportFlag(true).DynamicRankSupportFlag(true));
  }
};

OP_ADD(HardShrink);

}  // namespace
}  // namespace hard_shrink_op
