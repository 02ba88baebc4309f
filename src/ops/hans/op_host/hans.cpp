// The definitions and tiling of HansEncode and HansDecode. The operator table has validated the
// sizes. Those of the outputs are the caller's choice, so no shape is inferred.
#include <algorithm>

#include "../op_kernel/hans_format.h"
#include "../op_kernel/hans_tiling.h"
#include "register/op_def_registry.h"

namespace hans_op {
namespace {

constexpr int64_t kTailBytesPerCore = 8448;
constexpr int64_t kMostBytesPerSymbol = 3;  // a wide refill and an escape

int64_t CountOf(const gert::StorageShape* shape) { return shape->GetStorageShape().GetShapeSize(); }

int64_t ElementBytes(const gert::TilingContext& context) {
  return ge::GetSizeByDataType(context.GetInputDesc(0)->GetDataType());
}

int64_t CoresFor(int64_t count, const platform_ascendc::PlatformAscendC& platform) {
  return std::min<int64_t>({count / kLeastPerCore, platform.GetCoreNumAiv(), kMostCores});
}

ge::graphStatus TileEncode(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const int64_t count = CountOf(context->GetInputShape(0));
  const int64_t cores = CoresFor(count, platform);
  if (cores == 0) return ge::GRAPH_FAILED;
  const int64_t fixed_bytes = CountOf(context->GetOutputShape(2)) * ElementBytes(*context);
  const int64_t largest_block = std::min(kBlock, ShareOf(count, cores, cores - 1).count);
  const int64_t bound = count + count / kLoop + kTailBytesPerCore * cores + kHeaderBytes;

  EncodeTiling& tiling = *context->GetTilingData<EncodeTiling>();
  tiling.count = count;
  tiling.statistic = *context->GetAttrs()->GetBool(0);
  tiling.reshuff = *context->GetAttrs()->GetBool(1);
  tiling.room = tiling.reshuff ? 0 : (fixed_bytes - kHeaderBytes) / cores / kAlignment * kAlignment;
  tiling.stream_room =
      kLanes * (CeilDiv(largest_block, kRow) * kMostBytesPerSymbol + CodingOf(kWide).state_bytes);
  tiling.totals_at = cores * kPdfBytes;
  tiling.streams_at = tiling.totals_at + cores * 4 * kTotalSlots;
  tiling.blocks_at = tiling.streams_at + cores * kStreams * tiling.stream_room;
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + tiling.blocks_at + bound;
  context->SetTilingKey(ElementBytes(*context));
  return context->SetBlockDim(static_cast<uint32_t>(cores));
}

ge::graphStatus TileDecode(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  DecodeTiling& tiling = *context->GetTilingData<DecodeTiling>();
  tiling.count = CountOf(context->GetOutputShape(0));
  tiling.fixed_bytes = CountOf(context->GetInputShape(1)) * ElementBytes(*context);
  tiling.var_bytes = CountOf(context->GetInputShape(2)) * ElementBytes(*context);
  tiling.reshuff = *context->GetAttrs()->GetBool(0);
  context->SetTilingKey(ElementBytes(*context));
  return context->SetBlockDim(static_cast<uint32_t>(CoresFor(tiling.count, platform)));
}

void Require(ops::OpParamDef& tensor, const std::vector<ge::DataType>& dtypes) {
  const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
  tensor.ParamType(ops::REQUIRED).DataType(dtypes).Format(formats);
}

void RequireFloats(ops::OpParamDef& tensor) {
  Require(tensor, {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16});
}

void RequireCounts(ops::OpParamDef& tensor) {
  Require(tensor, {ge::DT_INT32, ge::DT_INT32, ge::DT_INT32});
}

class HansEncode : public ops::OpDef {
 public:
  explicit HansEncode(const char* name) : OpDef(name) {
    RequireFloats(Input("input_tensor"));
    RequireCounts(Input("pdf"));
    RequireCounts(Output("pdf"));
    for (const char* part : {"mantissa", "fixed", "var"}) RequireFloats(Output(part));
    Attr("statistic").AttrType(ops::OPTIONAL).Bool(false);
    Attr("reshuff").AttrType(ops::OPTIONAL).Bool(false);
    AICore().SetTiling(TileEncode).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

class HansDecode : public ops::OpDef {
 public:
  explicit HansDecode(const char* name) : OpDef(name) {
    for (const char* part : {"mantissa", "fixed", "var"}) RequireFloats(Input(part));
    RequireCounts(Input("pdf"));
    RequireFloats(Output("output"));
    Attr("reshuff").AttrType(ops::OPTIONAL).Bool(false);
    AICore().SetTiling(TileDecode).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(HansEncode);
OP_ADD(HansDecode);

}  // namespace
}  // namespace hans_op
