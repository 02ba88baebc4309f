// The innermost loops of matrix products. All of them sum in fp32, and the order of an element's
// sum does not depend on where it lies in the result.
#if defined(FOOTHILL_SIMD_MATMUL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_MATMUL_INL_H_
#undef FOOTHILL_SIMD_MATMUL_INL_H_
#else
#define FOOTHILL_SIMD_MATMUL_INL_H_
#endif

#include "simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// A tile of sums stays in registers, of which AVX-512 and NEON have 32, and the others 16.
inline constexpr int64_t kTileRows = 6;
inline constexpr int64_t kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;
inline constexpr int64_t kPanelWidth = kTileVectors * kLanes;

// kTileRows rows of floats, whose elements are each broadcast to a vector.
struct TileRows {
  const float* data;
  int64_t row_step;
  int64_t depth_step;
};

template <int64_t kVectors>
HWY_NOINLINE void MultiplyTileOf(TileRows rows, const float* panel, int64_t depth, float* sums,
                                 int64_t sums_step, bool adds) {
  Floats tile[kTileRows][kVectors];
#pragma GCC unroll 24
  for (int64_t i = 0; i < kTileRows * kVectors; ++i)
    tile[i / kVectors][i % kVectors] = hn::Zero(df);
  const float* factors = rows.data;
  const float* end = panel + depth * kPanelWidth;
  do {
    Floats across[kVectors];
#pragma GCC unroll 4
    for (int64_t v = 0; v < kVectors; ++v) across[v] = LoadFloats(panel + v * kLanes);
#pragma GCC unroll 6
    for (int64_t row = 0; row < kTileRows; ++row) {
      const Floats factor = Splat(factors[row * rows.row_step]);
#pragma GCC unroll 4
      for (int64_t v = 0; v < kVectors; ++v)
        tile[row][v] = hn::MulAdd(factor, across[v], tile[row][v]);
    }
    factors += rows.depth_step;
    panel += kPanelWidth;
  } while (panel != end);
#pragma GCC unroll 6
  for (int64_t row = 0; row < kTileRows; ++row) {
#pragma GCC unroll 4
    for (int64_t v = 0; v < kVectors; ++v) {
      float* to = sums + row * sums_step + v * kLanes;
      StoreFloats(adds ? tile[row][v] + LoadFloats(to) : tile[row][v], to);
    }
  }
}

// Sets the sums to rows times panel, or adds that. The panel has `depth` rows of kPanelWidth, of
// which the vectors that cover `width` are used.
HWY_INLINE void MultiplyTile(TileRows rows, const float* panel, int64_t depth, int64_t width,
                             float* sums, int64_t sums_step, bool adds) {
  auto multiply = width > kLanes ? MultiplyTileOf<2> : MultiplyTileOf<1>;
  if constexpr (kTileVectors == 4) {
    if (width > 2 * kLanes) multiply = width > 3 * kLanes ? MultiplyTileOf<4> : MultiplyTileOf<3>;
  }
  multiply(rows, panel, depth, sums, sums_step, adds);
}

// A product with few rows on the left reads each element on the right once, and packs nothing.
// Both kinds of row here are floats, with room for whole vectors. The factors' rest is zeros.
struct FewRows {
  const float* factors;
  int64_t factors_step;
  float* sums;
  int64_t sums_step;
  int64_t count;
};

inline constexpr int64_t kRowsAtOnce = kTileVectors == 4 ? 3 : 2;
inline constexpr int64_t kStreamsAtOnce = 4;

// How far ahead of its reads a kernel that streams from memory asks for the bytes.
inline constexpr int64_t kPrefetchBytes = 8192;

template <class Format, int64_t kRows>
HWY_NOINLINE void DotsOfSquare(const FewRows& few, const Matrix& right, int64_t count,
                               int64_t depth) {
  constexpr int64_t kStep = kLanes * kBytesOf<Format>;
  Floats dots[kRows][kLanes];
  for (int64_t first = 0; first < kLanes; first += kStreamsAtOnce) {
    const uint8_t* streams[kStreamsAtOnce];
    Floats sums[kRows][kStreamsAtOnce];
#pragma GCC unroll 4
    for (int64_t i = 0; i < kStreamsAtOnce; ++i) {
      streams[i] = right.At(std::min(first + i, count - 1), 0);
#pragma GCC unroll 3
      for (int64_t row = 0; row < kRows; ++row) sums[row][i] = hn::Zero(df);
    }
    const int64_t ahead = kStreamsAtOnce * right.row_step + kPrefetchBytes;
    int64_t k = first < count ? 0 : depth;
    for (; k + kLanes <= depth; k += kLanes) {
      PrefetchLines<kStreamsAtOnce * kStep>(streams[0],
                                            ahead + kStreamsAtOnce * k * kBytesOf<Format>);
#pragma GCC unroll 4
      for (int64_t i = 0; i < kStreamsAtOnce; ++i) {
        const Floats weights = Format::Load(streams[i] + k * kBytesOf<Format>);
#pragma GCC unroll 3
        for (int64_t row = 0; row < kRows; ++row) {
          sums[row][i] = hn::MulAdd(weights, LoadFloats(few.factors + row * few.factors_step + k),
                                    sums[row][i]);
        }
      }
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < kStreamsAtOnce; ++i) {
#pragma GCC unroll 3
      for (int64_t row = 0; row < kRows; ++row) dots[row][first + i] = sums[row][i];
    }
    for (int64_t i = 0; k < depth && i < kStreamsAtOnce; ++i) {
      const Floats weights =
          LoadSome<Format>(right.At(std::min(first + i, count - 1), k), depth - k);
      for (int64_t row = 0; row < kRows; ++row) {
        dots[row][first + i] = hn::MulAdd(
            weights, LoadFloats(few.factors + row * few.factors_step + k), dots[row][first + i]);
      }
    }
  }
  for (int64_t row = 0; row < kRows; ++row)
    StoreFloats(SumOfEach(dots[row]), few.sums + row * few.sums_step);
}

template <class Format>
HWY_NOINLINE void DotsOf(const FewRows& few, const Matrix& right, int64_t count, int64_t depth) {
  for (int64_t first = 0; first < count; first += kLanes) {
    for (int64_t row = 0; row < few.count; row += kRowsAtOnce) {
      const FewRows some{few.factors + row * few.factors_step, few.factors_step,
                         few.sums + row * few.sums_step + first, few.sums_step,
                         std::min(kRowsAtOnce, few.count - row)};
      const auto dots = some.count == 1   ? DotsOfSquare<Format, 1>
                        : some.count == 2 ? DotsOfSquare<Format, 2>
                                          : DotsOfSquare<Format, kRowsAtOnce>;
      dots(some, right.From(first, 0), std::min(kLanes, count - first), depth);
    }
  }
}

// Sets sum (i, j) to the product of the factors' row i and right's row j, which must be dense.
HWY_INLINE void Dots(const FewRows& few, const Matrix& right, int64_t count, int64_t depth) {
  FOOTHILL_FOR_DTYPE(right.dtype, DotsOf)(few, right, count, depth);
}

template <class Format>
HWY_NOINLINE void AddScaledRowsOf(const FewRows& few, const Matrix& matrix, int64_t depth,
                                  int64_t width) {
  // The processor can follow this many streams, and the rows stay in the cache for the next
  // factors.
  constexpr int64_t kDepthAtOnce = 16;
  constexpr int64_t kVectors = 4;
  const Matrix right = matrix;
  for (int64_t first = 0; first < depth; first += kDepthAtOnce) {
    const int64_t last = std::min(first + kDepthAtOnce, depth);
    for (int64_t at = 0; at < width;) {
      const bool is_wide = at + kVectors * kLanes <= width;
      for (int64_t row = 0; row < few.count; ++row) {
        const float* factors = few.factors + row * few.factors_step;
        float* to = few.sums + row * few.sums_step + at;
        if (!is_wide) {
          Floats sum = hn::Zero(df);
          for (int64_t k = first; k < last; ++k) {
            const Floats part = LoadSome<Format>(right.At(k, at), std::min(kLanes, width - at));
            sum = hn::MulAdd(Splat(factors[k]), part, sum);
          }
          StoreFloats(LoadFloats(to) + sum, to);
          continue;
        }
        Floats sums[kVectors] = {hn::Zero(df), hn::Zero(df), hn::Zero(df), hn::Zero(df)};
        for (int64_t k = first; k < last; ++k) {
          const uint8_t* from = right.At(k, at);
          PrefetchLines<kVectors * kLanes * kBytesOf<Format>>(from, kDepthAtOnce * right.row_step);
#pragma GCC unroll 4
          for (int64_t v = 0; v < kVectors; ++v) {
            sums[v] = hn::MulAdd(Splat(factors[k]),
                                 Format::Load(from + v * kLanes * kBytesOf<Format>), sums[v]);
          }
        }
#pragma GCC unroll 4
        for (int64_t v = 0; v < kVectors; ++v)
          StoreFloats(LoadFloats(to + v * kLanes) + sums[v], to + v * kLanes);
      }
      at += is_wide ? kVectors * kLanes : kLanes;
    }
  }
}

// Adds right's row k, which must be dense, times factor (i, k) to the sums' row i, for every k.
HWY_INLINE void AddScaledRows(const FewRows& few, const Matrix& right, int64_t depth,
                              int64_t width) {
  FOOTHILL_FOR_DTYPE(right.dtype, AddScaledRowsOf)(few, right, depth, width);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
