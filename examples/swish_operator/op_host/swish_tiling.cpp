// Tiling: how many cores to use, how much each takes, and how much of that fits the UB at once.
#include <algorithm>

#include "register/op_impl_registry.h"
#include "swish_tiling_data.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

constexpr int64_t kLeastBytesPerCore = 16 << 10;
constexpr int64_t kCacheLineBytes = 512;

// For each element of a tile, the kernel has four buffers of its dtype and two of floats.
constexpr int64_t kQueuedBuffers = 4;
constexpr int64_t kFloatBuffers = 2;

static int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }

static ge::graphStatus TileSwish(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const int64_t size = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  const int64_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const int64_t cores =
      std::clamp<int64_t>(total * size / kLeastBytesPerCore, 1, platform.GetCoreNumAiv());
  const int64_t line = kCacheLineBytes / size;
  const int64_t bytes_per_element = kQueuedBuffers * size + kFloatBuffers * int64_t{sizeof(float)};

  SwishTilingData& tiling = *context->GetTilingData<SwishTilingData>();
  tiling.totalLength = total;
  tiling.blockLength = CeilDiv(CeilDiv(total, cores), line) * line;
  tiling.tileLength = static_cast<int64_t>(ub_bytes) / bytes_per_element / line * line;
  tiling.scale = *context->GetAttrs()->GetFloat(0);
  return context->SetBlockDim(static_cast<uint32_t>(CeilDiv(total, tiling.blockLength)));
}

IMPL_OP_OPTILING(Swish).Tiling(TileSwish);

}  // namespace optiling
