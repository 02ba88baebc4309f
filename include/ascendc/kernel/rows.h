// Library functions that sum, or otherwise reduce, the rows or the columns of a matrix.
#pragma once

#include "ascendc/kernel/math.h"

namespace AscendC {

// The matrix has `outter` rows of `n` elements. Each row is padded to `inner` elements, which must
// be whole data blocks.
struct SumParams {
  using Field = isa::Field<uint32_t>;

  SumParams() = default;
  SumParams(Field rows, Field pitch, Field columns)
      : outter(rows.value), inner(pitch.value), n(columns.value) {}

  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};

struct MeanParams : SumParams {
  using SumParams::SumParams;
};

template <class T, int32_t kAxis = -1, bool... kOptions>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const isa::ScratchTensor& scratch,
         const SumParams& params, isa::Site site = isa::Here()) {
  static_assert(kAxis == -1, "Sum adds along the last axis only");
  isa::UseScratch({"Sum", site}, scratch.local());
  isa::Summarize({"Sum", site}, isa::Summary::kSum, isa::Along::kRows, dst.local(),
                 {src.local(), params.outter, params.n, params.inner});
}

template <class T, int32_t kAxis = -1, bool... kOptions>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params,
         isa::Site site = isa::Here()) {
  Sum<T, kAxis>(dst, src, isa::ScratchTensor(), params, site);
}

template <class T, class Accumulator = T, bool... kOptions>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const isa::ScratchTensor& scratch,
          const MeanParams& params, isa::Site site = isa::Here()) {
  isa::UseScratch({"Mean", site}, scratch.local());
  isa::Summarize(
      {"Mean", site}, sizeof(Accumulator) == 4 ? isa::Summary::kMeanInFloat : isa::Summary::kMean,
      isa::Along::kRows, dst.local(), {src.local(), params.outter, params.n, params.inner});
}

template <class T, class Accumulator = T, bool... kOptions>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& params,
          isa::Site site = isa::Here()) {
  Mean<T, Accumulator>(dst, src, isa::ScratchTensor(), params, site);
}

// Of a matrix's two axes, R is the one that is reduced.
namespace Pattern::Reduce {
struct AR {
  static constexpr isa::Along kAlong = isa::Along::kRows;
};
struct RA {
  static constexpr isa::Along kAlong = isa::Along::kColumns;
};
}  // namespace Pattern::Reduce

// NOLINTBEGIN(bugprone-macro-parentheses): NAME is a template
#define FOOTHILL_REDUCE_AXIS(NAME, SUMMARY)                                              \
  template <class T, class Axes, bool kReuseSource = false>                              \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src,                        \
            const isa::ScratchTensor& scratch, const uint32_t* shape, bool padded,       \
            isa::Site site = isa::Here()) {                                              \
    const int64_t unit = padded ? ONE_BLK_SIZE / sizeof(T) : 1;                          \
    isa::UseScratch({#NAME, site}, scratch.local());                                     \
    isa::Summarize(                                                                      \
        {#NAME, site}, isa::Summary::SUMMARY, Axes::kAlong, dst.local(),                 \
        {src.local(), shape[0], shape[1], (shape[1] + unit - 1) / unit * unit, padded}); \
  }                                                                                      \
  template <class T, class Axes, bool kReuseSource = false>                              \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, \
            bool padded, isa::Site site = isa::Here()) {                                 \
    NAME<T, Axes>(dst, src, isa::ScratchTensor(), shape, padded, site);                  \
  }
// NOLINTEND(bugprone-macro-parentheses)
FOOTHILL_REDUCE_AXIS(ReduceMax, kMax)
FOOTHILL_REDUCE_AXIS(ReduceMean, kMeanInFloat)
FOOTHILL_REDUCE_AXIS(ReduceMin, kMin)
FOOTHILL_REDUCE_AXIS(ReduceProd, kProduct)
FOOTHILL_REDUCE_AXIS(ReduceSum, kSum)
#undef FOOTHILL_REDUCE_AXIS

// The sum of a ^ b goes to dst[0].
template <class T, bool kReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                  const isa::ScratchTensor& scratch, int64_t count, isa::Site site = isa::Here()) {
  isa::UseScratch({"ReduceXorSum", site}, scratch.local());
  isa::ReduceXorSum({"ReduceXorSum", site}, dst.local(), a.local(), b.local(), count);
}

template <class T, bool kReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                  int64_t count, isa::Site site = isa::Here()) {
  ReduceXorSum(dst, a, b, isa::ScratchTensor(), count, site);
}

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = true;
};

inline constexpr CumSumConfig defaultCumSumConfig;

struct CumSumInfo {
  CumSumInfo() = default;
  constexpr CumSumInfo(isa::Field<uint32_t> rows, isa::Field<uint32_t> columns)
      : outter(rows.value), inner(columns.value) {}

  uint32_t outter = 0;
  uint32_t inner = 0;
};

template <class T, const CumSumConfig& kConfig = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src,
            const isa::ScratchTensor& scratch, const CumSumInfo& info,
            isa::Site site = isa::Here()) {
  isa::UseScratch({"CumSum", site}, scratch.local());
  isa::CumSum({"CumSum", site}, kConfig.isLastAxis ? isa::Along::kRows : isa::Along::kColumns,
              dst.local(), kConfig.outputLastRow ? &last_row.local() : nullptr,
              {src.local(), info.outter, info.inner, info.inner});
}

template <class T, const CumSumConfig& kConfig = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src,
            const CumSumInfo& info, isa::Site site = isa::Here()) {
  CumSum<T, kConfig>(dst, last_row, src, isa::ScratchTensor(), info, site);
}

}  // namespace AscendC
