// Conversions between integers and floats, with a scale and an offset.
#pragma once

#include "ascendc/kernel/math.h"

namespace foothill::isa {

template <class T>
Operand TermOf(const AscendC::LocalTensor<T>& tensor) {
  return tensor.operand();
}

inline Operand TermOf(float scalar) { return ScalarOperand(scalar); }

template <class T>
inline constexpr bool kIsTensor = false;
template <class T>
inline constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;

// A single row may hold several runs of `columns`, which all have the same scales.
inline void Dequantize(const Call& call, const Local& dst, const Local& src, const Operand& scale,
                       const ScratchTensor& scratch, int64_t rows, int64_t pitch, int64_t columns,
                       bool splits_row) {
  const int64_t per_block = 32 / dst.element.bytes;
  if (splits_row && rows == 1 && columns > 0 && columns % per_block == 0 && pitch % columns == 0) {
    rows = pitch / columns;
    pitch = columns;
  }
  UseScratch(call, scratch.local());
  Rescale(call, {dst, 0, 0, (pitch + per_block - 1) / per_block * per_block},
          {src, rows, columns, pitch}, {{}, scale});
}

}  // namespace foothill::isa

namespace AscendC {

// The source has m rows of n elements, of which the first calCount of each row are converted.
struct DequantParams {
  using Field = isa::Field<uint32_t>;

  DequantParams() = default;
  DequantParams(Field rows, Field pitch, Field columns)
      : m(rows.value), n(pitch.value), calCount(columns.value) {}

  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t calCount = 0;
};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

// dst = src * scale, where the scale is a number or has an element for each column. The result's
// rows are padded to whole data blocks.
#define FOOTHILL_DEQUANT(SCALE)                                                                   \
  template <class T, class U, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>           \
  void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,                  \
                     const SCALE& scale, const isa::ScratchTensor& scratch, DequantParams params, \
                     isa::Site site = isa::Here()) {                                              \
    isa::Dequantize({"AscendDequant", site}, dst.local(), src.local(), isa::TermOf(scale),        \
                    scratch, params.m, params.n, params.calCount,                                 \
                    kMode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW);                               \
  }                                                                                               \
  template <class T, class U, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>           \
  void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src,                  \
                     const SCALE& scale, DequantParams params, isa::Site site = isa::Here()) {    \
    AscendDequant<T, U, kMode>(dst, src, scale, isa::ScratchTensor(), params, site);              \
  }
FOOTHILL_DEQUANT(U)
FOOTHILL_DEQUANT(LocalTensor<U>)
#undef FOOTHILL_DEQUANT

// dst = src * scale + offset, rounded to the nearest int8. A tensor of scales or offsets is used
// again when it runs out.
template <class T, bool kReuseSource = false>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,
                 const isa::ScratchTensor& scratch, float scale, float offset, uint32_t count,
                 isa::Site site = isa::Here()) {
  isa::UseScratch({"AscendQuant", site}, scratch.local());
  isa::Rescale({"AscendQuant", site}, {dst.local()}, {src.local(), 1, count},
               {{}, isa::TermOf(scale), isa::TermOf(offset)});
}

template <class T, bool kReuseSource = false>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, float scale,
                 float offset, uint32_t count, isa::Site site = isa::Here()) {
  AscendQuant(dst, src, isa::ScratchTensor(), scale, offset, count, site);
}

template <class T, bool kReuseSource = false>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,
                 const isa::ScratchTensor& scratch, float scale, float offset,
                 isa::Site site = isa::Here()) {
  AscendQuant(dst, src, scratch, scale, offset, src.GetSize(), site);
}

template <class T, bool kReuseSource = false>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, float scale,
                 float offset, isa::Site site = isa::Here()) {
  AscendQuant(dst, src, scale, offset, src.GetSize(), site);
}

template <class T, bool kReuseSource = false, class Offset>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,
                 const isa::ScratchTensor& scratch, const LocalTensor<T>& scales,
                 const Offset& offset, isa::Site site = isa::Here()) {
  const isa::Call call = {"AscendQuant", site};
  const int64_t period = scales.GetSize();
  if (period == 0 || src.GetSize() % period != 0)
    isa::Refuse(call, "the source's size must be a multiple of the number of scales");
  isa::UseScratch(call, scratch.local());
  isa::Rescale(call, {dst.local(), 0, 0, period},
               {src.local(), src.GetSize() / period, period, period},
               {{}, isa::TermOf(scales), isa::TermOf(offset)});
}

template <class T, bool kReuseSource = false, class Offset>
void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src,
                 const LocalTensor<T>& scales, const Offset& offset, isa::Site site = isa::Here()) {
  AscendQuant(dst, src, isa::ScratchTensor(), scales, offset, site);
}

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

// dst = (src + offset) * scale, for a source of K by N, or N by K if it is transposed. The terms
// are numbers, or have an element for each of N in each group of K.
template <class Input, class T, bool kIsTransposed, class Term>
void AscendAntiQuant(const LocalTensor<T>& dst, const LocalTensor<Input>& src, const Term& offset,
                     const Term& scale, const isa::ScratchTensor& scratch, uint32_t k,
                     const AntiQuantShapeInfo& /*shape*/ = {}, isa::Site site = isa::Here()) {
  const isa::Call call = {"AscendAntiQuant", site};
  if (k == 0 || src.GetSize() < k) isa::Refuse(call, "K must be from 1 to the source's size");
  const int64_t n = src.GetSize() / k;
  int64_t groups = 1;
  if constexpr (isa::kIsTensor<Term>) groups = scale.GetSize() < n ? 1 : scale.GetSize() / n;
  const int64_t columns = kIsTransposed ? k : n;
  isa::UseScratch(call, scratch.local());
  isa::Rescale(
      call, {dst.local(), 0, 0, columns}, {src.local(), kIsTransposed ? n : k, columns, columns},
      {isa::TermOf(offset), isa::TermOf(scale), {}, (k + groups - 1) / groups, kIsTransposed});
}

}  // namespace AscendC
