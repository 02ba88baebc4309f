// Softmax and the norms, over each row of a matrix. A row's padding becomes 0.
#pragma once

#include "ascendc/kernel/math.h"
#include "ascendc/kernel_tiling/kernel_tiling.h"

namespace AscendC {

// The matrix has M rows of K elements. The fields give them with and without their padding.
struct SoftMaxShapeInfo {
  using Field = isa::Field<uint32_t>;

  SoftMaxShapeInfo() = default;
  constexpr SoftMaxShapeInfo(Field rows, Field pitch, Field used_rows, Field columns)
      : srcM(rows.value), srcK(pitch.value), oriSrcM(used_rows.value), oriSrcK(columns.value) {}

  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

}  // namespace AscendC

namespace foothill::isa {

// The shape is the argument's, else the tensor's own, else the tiling's.
template <class T>
Matrix SoftmaxRows(const Call& call, const AscendC::LocalTensor<T>& src,
                   const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& given) {
  if (given.srcK != 0) return {src.local(), given.srcM, given.oriSrcK, given.srcK};
  const AscendC::ShapeInfo own = src.GetShapeInfo();
  if (GetShapeSize(own) != 0 && own.originalShapeDim != 0) {
    const int64_t pitch = own.shape[own.shapeDim - 1];
    return {src.local(), GetShapeSize(own) / pitch, own.originalShape[own.originalShapeDim - 1],
            pitch};
  }
  if (tiling.srcK == 0) Refuse(call, "no SoftMaxShapeInfo, ShapeInfo or tiling gives the shape");
  return {src.local(), tiling.srcM, tiling.srcK, tiling.srcK};
}

}  // namespace foothill::isa

namespace AscendC {

template <class T, bool... kOptions>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const isa::ScratchTensor& scratch, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, isa::Site site = isa::Here()) {
  const isa::Call call = {"SoftMax", site};
  isa::UseScratch(call, scratch.local());
  isa::Softmax(call, dst.local(), isa::SoftmaxRows(call, src, tiling, shape), {});
}

template <class T, bool... kOptions>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {}, isa::Site site = isa::Here()) {
  SoftMax(dst, src, isa::ScratchTensor(), tiling, shape, site);
}

// Each row's sum, and its maximum, fills a data block. SoftMax writes them, and SimpleSoftMax reads
// them.
#define FOOTHILL_SOFTMAX(NAME, GIVEN)                                                            \
  template <class T, bool... kOptions, class U>                                                  \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima, \
            const LocalTensor<T>& src, const isa::ScratchTensor& scratch,                        \
            const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},                     \
            isa::Site site = isa::Here()) {                                                      \
    const isa::Call call = {#NAME, site};                                                        \
    isa::UseScratch(call, scratch.local());                                                      \
    isa::Softmax(call, dst.local(), isa::SoftmaxRows(call, src, tiling, shape),                  \
                 {&sums.local(), &maxima.local(), GIVEN});                                       \
  }                                                                                              \
  template <class T, bool... kOptions, class U>                                                  \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima, \
            const LocalTensor<T>& src, const SoftMaxTiling& tiling,                              \
            const SoftMaxShapeInfo& shape = {}, isa::Site site = isa::Here()) {                  \
    NAME(dst, sums, maxima, src, isa::ScratchTensor(), tiling, shape, site);                     \
  }
FOOTHILL_SOFTMAX(SimpleSoftMax, /*GIVEN=*/true)
FOOTHILL_SOFTMAX(SoftMax, /*GIVEN=*/false)
#undef FOOTHILL_SOFTMAX

// These two take one more stretch of each row. If they update, they go on from the earlier sums and
// maxima, and give the factor by which a result of the earlier stretches must be multiplied.
// SoftmaxFlash divides by the sum so far, and SoftmaxFlashV2 leaves that to its caller.
#define FOOTHILL_RUNNING_TENSORS                                                                 \
  const LocalTensor<T>&dst, const LocalTensor<U>&sums, const LocalTensor<U>&maxima,              \
      const LocalTensor<T>&src, const LocalTensor<T>&factors, const LocalTensor<U>&earlier_sums, \
      const LocalTensor<U>&earlier_maxima

template <class T, bool... kOptions, class U>
void SoftmaxFlash(FOOTHILL_RUNNING_TENSORS, const isa::ScratchTensor& scratch,
                  const SoftMaxTiling& tiling, bool updates = false,
                  const SoftMaxShapeInfo& shape = {}, isa::Site site = isa::Here()) {
  const isa::Call call = {"SoftmaxFlash", site};
  isa::UseScratch(call, scratch.local());
  isa::SoftmaxFlash(call, dst.local(), isa::SoftmaxRows(call, src, tiling, shape),
                    {sums.local(), maxima.local(), factors.local(), earlier_sums.local(),
                     earlier_maxima.local(), updates, /*divides=*/true});
}

template <class T, bool... kOptions, class U>
void SoftmaxFlash(FOOTHILL_RUNNING_TENSORS, const SoftMaxTiling& tiling, bool updates = false,
                  const SoftMaxShapeInfo& shape = {}, isa::Site site = isa::Here()) {
  SoftmaxFlash(dst, sums, maxima, src, factors, earlier_sums, earlier_maxima, isa::ScratchTensor(),
               tiling, updates, shape, site);
}

template <class T, bool kUpdates = false, bool kReuseSource = false, bool kBasicBlock = false,
          bool kIsNz = false, class U>
void SoftmaxFlashV2(FOOTHILL_RUNNING_TENSORS, const isa::ScratchTensor& scratch,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                    isa::Site site = isa::Here()) {
  static_assert(!kIsNz, "Foothill does not support SoftmaxFlashV2 in the NZ format");
  const isa::Call call = {"SoftmaxFlashV2", site};
  isa::UseScratch(call, scratch.local());
  isa::SoftmaxFlash(call, dst.local(), isa::SoftmaxRows(call, src, tiling, shape),
                    {sums.local(), maxima.local(), factors.local(), earlier_sums.local(),
                     earlier_maxima.local(), kUpdates, /*divides=*/false});
}

template <class T, bool... kOptions, class U>
void SoftmaxFlashV2(FOOTHILL_RUNNING_TENSORS, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {}, isa::Site site = isa::Here()) {
  SoftmaxFlashV2<T, kOptions...>(dst, sums, maxima, src, factors, earlier_sums, earlier_maxima,
                                 isa::ScratchTensor(), tiling, shape, site);
}
#undef FOOTHILL_RUNNING_TENSORS

// On an NPU a kernel can work out the tiling itself. Here it holds only the shape.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(
    const SoftMaxShapeInfo& shape, uint32_t /*element_bytes*/, uint32_t /*total_bytes*/,
    uint32_t /*scratch_bytes*/, bool /*updates*/ = false, bool /*is_basic_block*/ = false,
    bool /*is_nz*/ = false) {
  return {shape.srcM, shape.srcK};
}

template <class T, bool kReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& means,
               const LocalTensor<T>& variances, const LocalTensor<T>& src,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const isa::ScratchTensor& scratch, isa::Same<T> epsilon,
               const LayerNormTiling& tiling, isa::Site site = isa::Here()) {
  isa::UseScratch({"LayerNorm", site}, scratch.local());
  isa::Normalize({"LayerNorm", site}, dst.local(),
                 {src.local(), int64_t{tiling.bLength} * tiling.sLength, tiling.originalHLength,
                  tiling.hLength},
                 {epsilon, gamma.local(), &beta.local(), &means.local(), &variances.local()});
}

template <class T, bool kReuseSource = false>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& means,
               const LocalTensor<T>& variances, const LocalTensor<T>& src,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta, isa::Same<T> epsilon,
               const LayerNormTiling& tiling, isa::Site site = isa::Here()) {
  LayerNorm(dst, means, variances, src, gamma, beta, isa::ScratchTensor(), epsilon, tiling, site);
}

template <class T, bool kBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const isa::ScratchTensor& scratch, isa::Same<T> epsilon, const RmsNormTiling& tiling,
             isa::Site site = isa::Here()) {
  isa::UseScratch({"RmsNorm", site}, scratch.local());
  isa::Normalize({"RmsNorm", site}, dst.local(),
                 {src.local(), int64_t{tiling.bLength} * tiling.sLength, tiling.originalHLength,
                  tiling.hLength},
                 {epsilon, gamma.local()});
}

template <class T, bool kBasicBlock = false>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             isa::Same<T> epsilon, const RmsNormTiling& tiling, isa::Site site = isa::Here()) {
  RmsNorm(dst, src, gamma, isa::ScratchTensor(), epsilon, tiling, site);
}

}  // namespace AscendC
