// Rows of fp32, fp16 or bf16, to and from floats.
#if defined(FOOTHILL_SIMD_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_ROWS_INL_H_
#undef FOOTHILL_SIMD_ROWS_INL_H_
#else
#define FOOTHILL_SIMD_ROWS_INL_H_
#endif

#include <algorithm>

#include "simd/math-inl.h"
#include "simd/matrix.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

inline constexpr int64_t kLanes = hn::MaxLanes(df);

template <class Format>
inline constexpr int64_t kBytesOf = sizeof(typename Format::Lane);

// Returns the instance of a function template that suits the dtype.
#undef FOOTHILL_FOR_DTYPE
// NOLINTBEGIN(bugprone-macro-parentheses): a template's name cannot stand in parentheses
#define FOOTHILL_FOR_DTYPE(DTYPE, FUNCTION) \
  ((DTYPE) == ACL_FLOAT ? FUNCTION<Fp32> : (DTYPE) == ACL_FLOAT16 ? FUNCTION<Fp16> : FUNCTION<Bf16>)
// NOLINTEND(bugprone-macro-parentheses)

HWY_INLINE const uint8_t* BytesAt(const float* floats) {
  return reinterpret_cast<const uint8_t*>(floats);
}
HWY_INLINE Floats LoadFloats(const float* from) { return hn::LoadU(df, from); }
HWY_INLINE void StoreFloats(Floats v, float* to) { hn::StoreU(v, df, to); }
HWY_INLINE float SumOf(Floats v) { return hn::GetLane(hn::SumOfLanes(df, v)); }
HWY_INLINE float MaxOf(Floats v) { return hn::GetLane(hn::MaxOfLanes(df, v)); }

// These two move the first `count` lanes, and touch no other memory. The other lanes load as 0.
template <class Format>
FOOTHILL_STEP Floats LoadSome(const uint8_t* from, int64_t count) {
  HWY_ALIGN uint8_t padded[sizeof(Floats)];
#if HWY_TARGET == HWY_AVX3
  const hn::Rebind<typename Format::Lane, decltype(df)> lanes;
  const auto* elements = reinterpret_cast<const typename Format::Lane*>(from);
  StoreBytes(hn::MaskedLoad(hn::FirstN(lanes, static_cast<size_t>(count)), lanes, elements),
             padded);
#else
  StoreBytes(hn::Zero(df), padded);
  std::memcpy(padded, from, static_cast<size_t>(count * kBytesOf<Format>));
#endif
  return Format::Load(padded);
}

template <class Format>
FOOTHILL_STEP void StoreSome(Floats v, uint8_t* to, int64_t count) {
  HWY_ALIGN uint8_t padded[sizeof(Floats)];
  Format::Store(v, padded);
#if HWY_TARGET == HWY_AVX3
  const hn::Rebind<typename Format::Lane, decltype(df)> lanes;
  hn::BlendedStore(LoadBytes(lanes, padded), hn::FirstN(lanes, static_cast<size_t>(count)), lanes,
                   reinterpret_cast<typename Format::Lane*>(to));
#else
  std::memcpy(to, padded, static_cast<size_t>(count * kBytesOf<Format>));
#endif
}

// A place in a line of floats, at which a kernel loads and stores. The last may be a part of a
// vector.
template <bool kIsWhole>
struct VectorAt {
  HWY_INLINE Floats Load(const float* line) const {
    return kIsWhole ? LoadFloats(line + at) : LoadSome<Fp32>(BytesAt(line + at), count);
  }
  HWY_INLINE void Store(Floats v, float* line) const {
    if constexpr (kIsWhole) return StoreFloats(v, line + at);
    StoreSome<Fp32>(v, reinterpret_cast<uint8_t*>(line + at), count);
  }
  // Puts `other` in the lanes that are past the line's end.
  HWY_INLINE Floats Or(Floats v, Floats other) const {
    return kIsWhole ? v : hn::IfThenElse(hn::FirstN(df, static_cast<size_t>(count)), v, other);
  }

  int64_t at;
  int64_t count = kLanes;
};

// A lambda would not get this target's instructions, so `step` is an object with a template.
template <class Step>
HWY_INLINE void ForEachVector(int64_t begin, int64_t end, const Step& step) {
  for (; begin + kLanes <= end; begin += kLanes) step(VectorAt<true>{begin});
  if (begin < end) step(VectorAt<false>{begin, end - begin});
}

template <class Format>
HWY_NOINLINE void WidenRowsOf(const Matrix& matrix, int64_t rows, int64_t columns, float* to,
                              int64_t to_step) {
  using Lane = typename Format::Lane;
  const Matrix from = matrix;
  for (int64_t row = 0; row < rows; ++row, to += to_step) {
    const uint8_t* source = from.At(row, 0);
    int64_t at = 0;
    if (from.HasDenseRows()) {
#pragma GCC unroll 4
      for (; at + kLanes <= columns; at += kLanes)
        StoreFloats(Format::Load(source + at * kBytesOf<Format>), to + at);
      if (at < columns)
        StoreFloats(LoadSome<Format>(source + at * kBytesOf<Format>, columns - at), to + at);
      continue;
    }
    for (; at < columns; at += kLanes) {
      HWY_ALIGN Lane gathered[kLanes] = {};
      for (int64_t i = 0; i < std::min(kLanes, columns - at); ++i)
        gathered[i] = LoadAs<Lane>(source + (at + i) * from.column_step);
      StoreFloats(Format::Load(reinterpret_cast<const uint8_t*>(gathered)), to + at);
    }
  }
}

// Each row that is written is filled up with zeros to a whole number of vectors.
HWY_INLINE void WidenRows(const Matrix& from, int64_t rows, int64_t columns, float* to,
                          int64_t to_step) {
  FOOTHILL_FOR_DTYPE(from.dtype, WidenRowsOf)(from, rows, columns, to, to_step);
}

template <class Format>
HWY_NOINLINE void NarrowRowsOf(const float* from, int64_t from_step, int64_t rows, int64_t columns,
                               const Matrix& matrix) {
  using Lane = typename Format::Lane;
  const Matrix to = matrix;
  for (int64_t row = 0; row < rows; ++row, from += from_step) {
    uint8_t* target = to.At(row, 0);
    int64_t at = 0;
    if (to.HasDenseRows()) {
      for (; at + kLanes <= columns; at += kLanes)
        Format::Store(LoadFloats(from + at), target + at * kBytesOf<Format>);
      if (at < columns)
        StoreSome<Format>(LoadFloats(from + at), target + at * kBytesOf<Format>, columns - at);
      continue;
    }
    for (; at < columns; at += kLanes) {
      HWY_ALIGN Lane narrowed[kLanes];
      Format::Store(LoadFloats(from + at), reinterpret_cast<uint8_t*>(narrowed));
      for (int64_t i = 0; i < std::min(kLanes, columns - at); ++i)
        StoreAs(narrowed[i], target + (at + i) * to.column_step);
    }
  }
}

// Each row that is read must have room for a whole number of vectors.
HWY_INLINE void NarrowRows(const float* from, int64_t from_step, int64_t rows, int64_t columns,
                           const Matrix& to) {
  FOOTHILL_FOR_DTYPE(to.dtype, NarrowRowsOf)(from, from_step, rows, columns, to);
}

// Transposes whole squares of kLanes by kLanes, which cover those rows and columns of `from`.
HWY_NOINLINE inline void TransposeSquares(const float* from, int64_t from_step, int64_t rows,
                                          int64_t columns, float* to, int64_t to_step) {
  for (int64_t row = 0; row < rows; row += kLanes) {
    for (int64_t column = 0; column < columns; column += kLanes) {
      std::array<Floats, kLanes> square;
#pragma GCC unroll 16
      for (int64_t i = 0; i < kLanes; ++i)
        square[i] = LoadFloats(from + (row + i) * from_step + column);
#pragma GCC unroll 4
      for (int64_t round = 1; round < kLanes; round *= 2) {
        const auto before = square;
#pragma GCC unroll 8
        for (int64_t i = 0; i < kLanes / 2; ++i) {
          square[i] = hn::ConcatEven(df, before[2 * i + 1], before[2 * i]);
          square[i + kLanes / 2] = hn::ConcatOdd(df, before[2 * i + 1], before[2 * i]);
        }
      }
#pragma GCC unroll 16
      for (int64_t i = 0; i < kLanes; ++i)
        StoreFloats(square[i], to + (column + i) * to_step + row);
    }
  }
}

// Lane i of the result is the sum of the lanes of vector i. It spoils the vectors.
HWY_INLINE Floats SumOfEach(Floats* vectors) {
#pragma GCC unroll 4
  for (int64_t left = kLanes / 2; left > 0; left /= 2) {
#pragma GCC unroll 8
    for (int64_t i = 0; i < left; ++i) {
      vectors[i] = hn::ConcatEven(df, vectors[2 * i + 1], vectors[2 * i]) +
                   hn::ConcatOdd(df, vectors[2 * i + 1], vectors[2 * i]);
    }
  }
  return vectors[0];
}

// exp(-x) for x >= 0. A result below the normal floats is 0.
HWY_INLINE Floats Fade(Floats x) {
  const ExpParts parts = ExpOfNegated(x);
  return hn::IfThenZeroElse(x > Splat(kOrdinaryLimit), parts.fraction * PowerOfTwo(parts.biased_n));
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
