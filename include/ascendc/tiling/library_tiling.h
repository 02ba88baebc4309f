// The library's tiling structs as the host sees them, and the functions that fill them in. Each
// function also takes the kernel's plain struct of the same name.
#pragma once

#include "ascendc/graph/tensor.h"
#include "ascendc/kernel_tiling/fields.h"
#include "ascendc/register/tilingdata_base.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and declarations
#define FOOTHILL_STRUCT(Name, FIELDS)                     \
  namespace optiling {                                    \
  struct Name : ::foothill::isa::TilingMethods<Name> {    \
    static const char* FoothillName() { return #Name; }   \
    FIELDS                                                \
  };                                                      \
  }                                                       \
  namespace foothill::isa {                               \
  template <>                                             \
  struct KernelsKnow<optiling::Name> : std::true_type {}; \
  }
#define FOOTHILL_U32(name) FOOTHILL_TILING_MEMBER(uint32_t, name)
#define FOOTHILL_I32(name) FOOTHILL_TILING_MEMBER(int32_t, name)
// NOLINTEND(bugprone-macro-parentheses)
FOOTHILL_LIBRARY_TILINGS(FOOTHILL_STRUCT, FOOTHILL_U32, FOOTHILL_I32)
#undef FOOTHILL_I32
#undef FOOTHILL_U32
#undef FOOTHILL_STRUCT

namespace foothill::isa {

inline uint32_t SizeAlong(const ge::Shape& shape, size_t axis) {
  return static_cast<uint32_t>(shape.GetDim(axis));
}

}  // namespace foothill::isa

namespace AscendC {

template <class Tiling>
void PadTilingFunc(const ge::Shape& shape, const ge::Shape& used, uint32_t /*scratch_bytes*/,
                   uint32_t /*element_bytes*/, Tiling& tiling) {
  tiling.srcHeight = foothill::isa::SizeAlong(shape, 0);
  tiling.srcWidth = foothill::isa::SizeAlong(shape, 1);
  tiling.srcOriWidth = foothill::isa::SizeAlong(used, 1);
}

template <class Tiling>
void UnPadTilingFunc(const ge::Shape& shape, uint32_t /*scratch_bytes*/, uint32_t /*element_bytes*/,
                     Tiling& tiling) {
  tiling.srcHeight = foothill::isa::SizeAlong(shape, 0);
  tiling.srcWidth = foothill::isa::SizeAlong(shape, 1);
}

// Every axis but the last counts rows.
template <class Tiling>
void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t /*element_bytes*/,
                       uint32_t /*scratch_bytes*/, Tiling& tiling) {
  tiling.srcK = foothill::isa::SizeAlong(shape, shape.GetDimNum() - 1);
  tiling.srcM = tiling.srcK == 0 ? 0 : static_cast<uint32_t>(shape.GetShapeSize() / tiling.srcK);
}

template <class Tiling>
void SoftMaxFlashTilingFunc(const ge::Shape& shape, uint32_t element_bytes, uint32_t scratch_bytes,
                            Tiling& tiling, bool /*updates*/ = false) {
  SoftMaxTilingFunc(shape, element_bytes, scratch_bytes, tiling);
}

template <class Tiling>
void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t element_bytes,
                              uint32_t /*total_bytes*/, uint32_t scratch_bytes, Tiling& tiling,
                              bool /*updates*/, bool /*is_basic_block*/ = false,
                              bool /*writes_totals_briefly*/ = false) {
  SoftMaxTilingFunc(shape, element_bytes, scratch_bytes, tiling);
}

// The shape is B, S, H with its padding, and H without, if that differs.
template <class Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                              uint32_t /*element_bytes*/, bool /*reuses_source*/, Tiling& tiling) {
  tiling.bLength = foothill::isa::SizeAlong(shape, 0);
  tiling.sLength = foothill::isa::SizeAlong(shape, 1);
  tiling.hLength = foothill::isa::SizeAlong(shape, 2);
  tiling.originalHLength = foothill::isa::SizeAlong(shape, shape.GetDimNum() > 3 ? 3 : 2);
}

// This is an earlier spelling of the function above.
template <class Tiling>
void GetLayerNormNDTillingInfo(const ge::Shape& shape, uint32_t scratch_bytes,
                               uint32_t element_bytes, bool reuses_source, Tiling& tiling) {
  GetLayerNormNDTilingInfo(shape, scratch_bytes, element_bytes, reuses_source, tiling);
}

// Both shapes are B, S and H, and the first has its padding. The result is false unless the padded
// rows are whole data blocks.
template <class Tiling>
bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& used, uint32_t /*scratch_bytes*/,
                          uint32_t element_bytes, Tiling& tiling, bool /*is_basic_block*/ = false) {
  if (shape.GetDimNum() != 3 || used.GetDimNum() != 3 || used.GetDim(2) > shape.GetDim(2) ||
      shape.GetDim(2) * element_bytes % 32 != 0)
    return false;
  tiling.bLength = foothill::isa::SizeAlong(shape, 0);
  tiling.sLength = foothill::isa::SizeAlong(shape, 1);
  tiling.hLength = foothill::isa::SizeAlong(shape, 2);
  tiling.originalHLength = foothill::isa::SizeAlong(used, 2);
  return true;
}

}  // namespace AscendC
