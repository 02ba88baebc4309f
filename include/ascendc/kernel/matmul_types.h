// The types and settings of the Matmul object, which itself is in lib/matmul_intf.h.
#pragma once

#include "ascendc/kernel/cube.h"
#include "ascendc/kernel_tiling/kernel_tiling.h"

// Kernels use these names bare, and in AscendC. From a namespace of their own they give way to a
// kernel's own in any named namespace.
namespace foothill::matmul_settings {

enum class LayoutMode : uint8_t { NONE, NORMAL, BSNGD, SBNGD, BNGS1S2 };
enum class BatchMode : uint8_t {
  NONE,
  BATCH_LESS_THAN_L1,
  BATCH_LARGE_THAN_L1,
  SINGLE_LARGE_THAN_L1
};
enum class IterateOrder : uint8_t { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType : uint8_t { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode : uint8_t {
  CONFIG_NORM,
  CONFIG_MDL,
  CONFIG_SPECIALMDL,
  CONFIG_IBSHARE
};

// The flags tune a device's code, and change no result. The sizes stand in for a tiling that is
// null.
struct MatmulConfig {
  bool doNorm = true;
  bool doBasicBlock = false;
  bool doMultiDataLoad = false;
  uint32_t basicM = 0;
  uint32_t basicN = 0;
  uint32_t basicK = 0;
  bool intrinsicsCheck = false;
  bool isNBatch = false;
  bool enVecND2NZ = false;
  bool doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0;
  uint32_t singleCoreM = 0;
  uint32_t singleCoreN = 0;
  uint32_t singleCoreK = 0;
  bool doIBShareNorm = false;
  bool enUnitFlag = false;
  bool enableSetBias = true;
};

struct MatmulShapeParams {
  isa::Field<uint32_t> singleCoreM = 0;
  isa::Field<uint32_t> singleCoreN = 0;
  isa::Field<uint32_t> singleCoreK = 0;
  isa::Field<uint32_t> basicM = 0;
  isa::Field<uint32_t> basicN = 0;
  isa::Field<uint32_t> basicK = 0;
};

struct MatmulApiStaticTiling : TCubeTiling {
  MatmulConfig cfg;
};

template <class... Flags>
constexpr MatmulConfig GetNormalConfig(Flags... /*flags*/) {
  return {};
}

template <class... Flags>
constexpr MatmulConfig GetMDLConfig(Flags... /*flags*/) {
  return {/*doNorm=*/false, /*doBasicBlock=*/false, /*doMultiDataLoad=*/true};
}

template <class... Flags>
constexpr MatmulConfig GetIBShareNormConfig(Flags... /*flags*/) {
  MatmulConfig config{/*doNorm=*/false};
  config.doIBShareNorm = true;
  return config;
}

template <MatmulConfigMode kMode>
constexpr MatmulConfig GetMMConfig(const MatmulShapeParams& shape = {}) {
  MatmulConfig config = kMode == MatmulConfigMode::CONFIG_NORM      ? GetNormalConfig()
                        : kMode == MatmulConfigMode::CONFIG_IBSHARE ? GetIBShareNormConfig()
                                                                    : GetMDLConfig();
  config.singleCoreM = shape.singleCoreM.value;
  config.singleCoreN = shape.singleCoreN.value;
  config.singleCoreK = shape.singleCoreK.value;
  config.basicM = shape.basicM.value;
  config.basicN = shape.basicN.value;
  config.basicK = shape.basicK.value;
  return config;
}

template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t /*l1_bytes*/ = 0) {
  MatmulApiStaticTiling tiling{};
  tiling.cfg = config;
  tiling.M = tiling.singleCoreM = static_cast<int32_t>(config.singleCoreM);
  tiling.N = tiling.singleCoreN = static_cast<int32_t>(config.singleCoreN);
  tiling.Ka = tiling.Kb = tiling.singleCoreK = static_cast<int32_t>(config.singleCoreK);
  tiling.baseM = static_cast<int32_t>(config.basicM);
  tiling.baseN = static_cast<int32_t>(config.basicN);
  tiling.baseK = static_cast<int32_t>(config.basicK);
  return tiling;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

}  // namespace foothill::matmul_settings

using namespace foothill::matmul_settings;  // NOLINT(google-build-using-namespace,
                                            // google-global-names-in-headers)

namespace AscendC {

using namespace foothill::matmul_settings;  // NOLINT(google-build-using-namespace)
using ::TCubeTiling;

template <TPosition kPosition, CubeFormat kFormat, class Element, bool kMayBeTransposed = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kIsShared = false,
          TPosition kSource = TPosition::GM>
struct MatmulType {
  using T = Element;

  // NOLINTBEGIN(readability-identifier-naming): they are Ascend's names
  static constexpr TPosition pos = kPosition;
  static constexpr CubeFormat format = kFormat;
  static constexpr bool isTrans = kMayBeTransposed;
  static constexpr LayoutMode layout = kLayout;
  static constexpr bool ibShare = kIsShared;
  // NOLINTEND(readability-identifier-naming)
};

// In order, these replace the copy of C out, of A in and of B in.
template <void (*kCopyOut)(const __gm__ void*, const LocalTensor<int8_t>&, const void*, uint64_t,
                           uint64_t) = nullptr,
          void (*kCopyA)(const LocalTensor<int8_t>&, const __gm__ void*, int, int, int, int,
                         uint64_t, uint64_t) = nullptr,
          void (*kCopyB)(const LocalTensor<int8_t>&, const __gm__ void*, int, int, int, int,
                         uint64_t, uint64_t) = nullptr>
struct MatmulCallBackFunc {
  static constexpr auto kOut = kCopyOut;
  static constexpr auto kA = kCopyA;
  static constexpr auto kB = kCopyB;
};

// The two differ only in that REGIST_MATMUL_OBJ is meant for the first.
template <class A, class B, class C, class Bias = C, const auto& kConfig = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>>
class Matmul;

template <class A, class B, class C, class Bias = C, const auto& kConfig = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>>
using MatmulImpl = Matmul<A, B, C, Bias, kConfig, Callbacks>;

}  // namespace AscendC

namespace matmul {
using namespace AscendC;  // NOLINT(google-build-using-namespace)
}
