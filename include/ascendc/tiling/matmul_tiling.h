// Tilings for the Matmul object. They fit the product's memories, but are not those that Ascend's
// own search would find.
#pragma once

#include <cstdio>

#include "ascendc/kernel_tiling/kernel_tiling.h"
#include "ascendc/tiling/library_tiling.h"
#include "ascendc/tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  TSCM
};
enum class CubeFormat : uint8_t { ND, NZ, ND_ALIGN, VECTOR };
enum class DataType : uint8_t {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_BF16,
  DT_BFLOAT16 = DT_BF16,
  DT_UINT8,
  DT_INT4
};
enum class MatrixTraverse : uint8_t { NOSET, FIRSTM, FIRSTN };
enum class DequantType : uint8_t { SCALAR, TENSOR };

}  // namespace matmul_tiling

namespace foothill {
namespace isa {

// The sizes are M, N and K. One that is -1 is left to the search.
struct MatmulWishes {
  fe::PlatFormInfos platform;
  matmul_tiling::DataType input = matmul_tiling::DataType::DT_FLOAT16;
  bool result_is_local = false;
  bool has_bias = false;
  bool goes_along_n = false;
  int32_t cores = 1;
  int64_t shape[3] = {-1, -1, -1};
  int64_t pitches[4] = {-1, -1, -1, -1};  // M, N, Ka and Kb
  int64_t single[3] = {-1, -1, -1};
  int64_t base[3] = {-1, -1, -1};
  int64_t l1_bytes = -1;
  int64_t l0c_bytes = -1;
};

// Returns null, or why there is no such tiling.
__attribute__((visibility("default"))) const char* PlanMatmul(const MatmulWishes& wishes,
                                                              TCubeTiling& tiling);

}  // namespace isa
}  // namespace foothill

namespace matmul_tiling {

// This class tiles a product for one core. Each setting returns 0.
class MatmulApiTiling {
 public:
  MatmulApiTiling() = default;
  explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC& platform) {
    wishes_.platform = platform.FoothillFacts();
  }

  int32_t SetAType(TPosition /*position*/, CubeFormat /*format*/, DataType type,
                   bool /*is_transposed*/ = false) {
    return Set(wishes_.input, type);
  }
  int32_t SetBType(TPosition /*position*/, CubeFormat /*format*/, DataType type,
                   bool /*is_transposed*/ = false) {
    return Set(wishes_.input, type);
  }
  int32_t SetCType(TPosition position, CubeFormat /*format*/, DataType /*type*/) {
    return Set(wishes_.result_is_local, position != TPosition::GM);
  }
  int32_t SetBias(bool has_bias = false) { return Set(wishes_.has_bias, has_bias); }
  int32_t EnableBias(bool has_bias = false) { return SetBias(has_bias); }
  int32_t SetTraverse(MatrixTraverse order) {
    return Set(wishes_.goes_along_n, order == MatrixTraverse::FIRSTN);
  }

  int32_t SetShape(int64_t m, int64_t n, int64_t k) { return SetSizes(wishes_.shape, m, n, k); }
  int32_t SetOrgShape(int64_t m, int64_t n, int64_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int64_t m, int64_t n, int64_t ka, int64_t kb) {
    wishes_.pitches[3] = kb;
    return SetSizes(wishes_.pitches, m, n, ka);
  }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return SetSizes(wishes_.single, m, n, k);
  }
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return SetSizes(wishes_.base, m, n, k);
  }
  int32_t SetDim(int32_t cores) { return Set(wishes_.cores, cores); }
  int32_t SetBufferSpace(int32_t l1_bytes = -1, int32_t l0c_bytes = -1, int32_t /*ub_bytes*/ = -1,
                         int32_t /*bias_bytes*/ = -1) {
    wishes_.l1_bytes = l1_bytes;
    return Set<int64_t>(wishes_.l0c_bytes, l0c_bytes);
  }

  // These two change no tiling here.
  static int32_t SetBiasType(TPosition /*position*/, CubeFormat /*format*/, DataType /*type*/) {
    return 0;
  }
  static int32_t SetDequantType(DequantType /*type*/) { return 0; }

  // Takes the host's struct or the kernel's. On failure it says why, and returns -1.
  template <class Tiling>
  int64_t GetTiling(Tiling& tiling) {
    static_assert(sizeof tiling == sizeof planned_, "GetTiling takes a TCubeTiling");
    if (const char* reason = foothill::isa::PlanMatmul(wishes_, planned_)) {
      std::fprintf(stderr, "GetTiling: %s\n", reason);
      return -1;
    }
    std::memcpy(static_cast<void*>(&tiling), &planned_, sizeof planned_);
    return 0;
  }

  // These are of the latest tiling.
  int32_t GetBaseM() const { return planned_.baseM; }
  int32_t GetBaseN() const { return planned_.baseN; }
  int32_t GetBaseK() const { return planned_.baseK; }

 protected:
  template <class T>
  static int32_t Set(T& wish, T value) {
    wish = value;
    return 0;
  }

  foothill::isa::MatmulWishes wishes_;

 private:
  static int32_t SetSizes(int64_t* sizes, int64_t m, int64_t n, int64_t k) {
    sizes[0] = m;
    sizes[1] = n;
    return Set(sizes[2], k);
  }

  TCubeTiling planned_;
};

// This class splits M and N over the cores that SetDim gives, or else over all the vector cores.
class MultiCoreMatmulTiling : public MatmulApiTiling {
 public:
  MultiCoreMatmulTiling() { wishes_.cores = -1; }
  explicit MultiCoreMatmulTiling(const platform_ascendc::PlatformAscendC& platform)
      : MatmulApiTiling(platform) {
    wishes_.cores = -1;
  }
};

}  // namespace matmul_tiling
