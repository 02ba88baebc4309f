// Sums and extremes. Each operation is written once, for numbers and for the compiler's vectors.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/bytes.h"
#include "engines/native/primitives.h"
#include "simd/lines.h"
#include "simd/map.h"
#include "simd/scratch.h"
#include "simd/team.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/native/reduce.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/convert-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using Kind = ReduceStep::Kind;

template <class T, size_t kBytes = sizeof(Floats)>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kBytes)));  // `using` drops the attribute
  static constexpr int64_t kCount = kBytes / sizeof(T);

  static HWY_INLINE Type Load(const T* from) {
    Type vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
  }
};

// `Term` is what an element brings, and `Join` puts two results together.
template <Kind kKind>
struct Operation {
  static constexpr bool kIsSum = kKind < Kind::kProduct;

  template <class V>
  static HWY_INLINE V Term(V x) {
    if constexpr (kKind == Kind::kSumOfSquares) return x * x;
    if constexpr (kKind == Kind::kSumOfMagnitudes) return x < 0 ? -x : x;
    return x;
  }

  // NOLINTBEGIN(misc-redundant-expression): only a NaN differs from itself
  template <class V>
  static HWY_INLINE V Join(V a, V b) {
    if constexpr (kIsSum) return a + b;
    if constexpr (kKind == Kind::kProduct) return a * b;
    const V chosen = kKind == Kind::kMax ? (b > a ? b : a) : (b < a ? b : a);
    return b != b ? b : chosen;
  }
  // NOLINTEND(misc-redundant-expression)
};

template <class Op, class T, size_t kBytes>
HWY_INLINE T JoinLanes(typename VectorOf<T, kBytes>::Type vector) {
  if constexpr (kBytes == 2 * sizeof(T)) {
    return Op::Join(T{vector[0]}, T{vector[1]});
  } else {
    typename VectorOf<T, kBytes / 2>::Type halves[2];
    std::memcpy(halves, &vector, kBytes);
    return JoinLanes<Op, T, kBytes / 2>(Op::Join(halves[0], halves[1]));
  }
}

template <class Op, class T>
HWY_INLINE T ReduceLine(const T* line, int64_t length) {
  using Vector = VectorOf<T>;
  constexpr int64_t kCount = Vector::kCount;
  int64_t at = 1;
  T result = Op::Term(line[0]);
  if (length >= kCount) {
    auto all = Op::Term(Vector::Load(line));
    at = kCount;
    if (length >= 4 * kCount) {
      typename Vector::Type parts[4];
#pragma GCC unroll 4
      for (int64_t i = 0; i < 4; ++i) parts[i] = Op::Term(Vector::Load(line + i * kCount));
      for (at = 4 * kCount; at + 4 * kCount <= length; at += 4 * kCount) {
        PrefetchLines<4 * sizeof(Floats)>(reinterpret_cast<const uint8_t*>(line + at), 2048);
#pragma GCC unroll 4
        for (int64_t i = 0; i < 4; ++i)
          parts[i] = Op::Join(parts[i], Op::Term(Vector::Load(line + at + i * kCount)));
      }
      all = Op::Join(Op::Join(parts[0], parts[1]), Op::Join(parts[2], parts[3]));
    }
    for (; at + kCount <= length; at += kCount)
      all = Op::Join(all, Op::Term(Vector::Load(line + at)));
    result = JoinLanes<Op, T, sizeof all>(all);
  }
  for (; at < length; ++at) result = Op::Join(result, Op::Term(line[at]));
  return result;
}

template <class Op, class T>
void ReduceLines(const Lines& lines, int64_t length) {
  for (int64_t line = 0; line < lines.count; ++line)
    *lines.Of<T>(1, line) = ReduceLine<Op>(lines.Of<T>(0, line), length);
}

// Finds the first stretch that has the extreme, and looks only there for its place.
template <Kind kKind, class T>
void FindPlaces(const Lines& lines, int64_t length) {
  constexpr int64_t kStretch = 256;
  const auto is_nan = [](T value) { return std::isnan(value); };
  for (int64_t line = 0; line < lines.count; ++line) {
    const T* values = lines.Of<T>(0, line);
    T extreme = values[0];
    int64_t place = 0;
    for (int64_t at = 0; at < length && !is_nan(extreme); at += kStretch) {
      const T own = ReduceLine<Operation<kKind>>(values + at, std::min(kStretch, length - at));
      if (kKind == Kind::kMax ? own <= extreme : own >= extreme) continue;
      extreme = own;
      place = at;
    }
    while (place + 1 < length && values[place] != extreme && !is_nan(values[place])) ++place;
    *lines.Of<int64_t>(1, line) = place;
  }
}

// Some rows of a matrix, each of whose columns is reduced.
struct Columns {
  const uint8_t* first;
  int64_t row_step;
  int64_t rows;
  int64_t count;
  uint8_t* results;
  bool continues;  // The results already hold those of the rows above.
};

template <class Op, class T>
void ReduceColumns(const Columns& columns) {
  using Vector = VectorOf<T>;
  const Columns own = columns;
  const auto row = [&](int64_t i) {
    return reinterpret_cast<const T*>(own.first + i * own.row_step);
  };
  T* results = reinterpret_cast<T*>(own.results);
  int64_t at = 0;
  for (; at + Vector::kCount <= own.count; at += Vector::kCount) {
    auto result = Op::Term(Vector::Load(row(0) + at));
    for (int64_t i = 1; i < own.rows; ++i)
      result = Op::Join(result, Op::Term(Vector::Load(row(i) + at)));
    if (own.continues) result = Op::Join(Vector::Load(results + at), result);
    std::memcpy(results + at, &result, sizeof result);
  }
  for (; at < own.count; ++at) {
    T result = Op::Term(row(0)[at]);
    for (int64_t i = 1; i < own.rows; ++i) result = Op::Join(result, Op::Term(row(i)[at]));
    results[at] = own.continues ? Op::Join(results[at], result) : result;
  }
}

struct Kernels {
  void (*lines)(const Lines& lines, int64_t length);
  void (*columns)(const Columns& columns);
};

template <Kind kKind, class T>
constexpr Kernels kKernels = {ReduceLines<Operation<kKind>, T>, ReduceColumns<Operation<kKind>, T>};

template <class T>
Kernels KernelsFor(Kind kind) {
  if (kind == Kind::kPlaceOfMax) return {FindPlaces<Kind::kMax, T>, nullptr};
  if (kind == Kind::kPlaceOfMin) return {FindPlaces<Kind::kMin, T>, nullptr};
  if (kind == Kind::kMax) return kKernels<Kind::kMax, T>;
  if (kind == Kind::kMin) return kKernels<Kind::kMin, T>;
  if constexpr (std::is_integral_v<T>) {
    // Unsigned numbers wrap as the signed ones must.
    return kind == Kind::kProduct ? kKernels<Kind::kProduct, uint64_t>
                                  : kKernels<Kind::kSum, uint64_t>;
  } else {
    if (kind == Kind::kProduct) return kKernels<Kind::kProduct, T>;
    if (kind == Kind::kSumOfSquares) return kKernels<Kind::kSumOfSquares, T>;
    return kind == Kind::kSum ? kKernels<Kind::kSum, T> : kKernels<Kind::kSumOfMagnitudes, T>;
  }
}

TensorView GridAt(uint8_t* address, aclDataType dtype, int64_t rows, int64_t row_step,
                  int64_t columns, int64_t column_step) {
  const int64_t size = SizeOf(dtype);
  return {address, 0, dtype, size, 2, {rows, columns}, {row_step / size, column_step / size}};
}

// Neighbouring results lie along the lanes. That suits lines that are short, or not dense.
void RunAcrossLines(const ReduceStep& step, const TensorView& in, const TensorView& out,
                    OuterLoops loops, const Kernels& kernels) {
  constexpr int64_t kRows = 16;
  constexpr int64_t kMostColumns = 1024;
  constexpr int64_t kLeastSharedElements = 1 << 15;
  const OuterLoops::Loop across = loops.Remove(0);
  const int64_t length = in.dims[in.rank - 1];
  const int64_t row_step = length == 1 ? 0 : in.strides[in.rank - 1] * in.element_bytes;
  const int64_t size = SizeOf(step.dtype);
  const bool is_ready =
      in.dtype == step.dtype && across.step[0] == size && AddressOf(in.storage) % size == 0;
  const int64_t width = std::min(is_ready ? kMostColumns : kMostColumns / 4, across.length);
  const int64_t pieces = DivideUp(across.length, width);
  ShareOut(loops.Count() * pieces, DivideUp(kLeastSharedElements, width * length),
           [&](int64_t begin, int64_t end) {
             const Scratch<uint8_t> results(width * size);
             const Scratch<uint8_t> staged(is_ready ? 0 : kRows * width * size);
             for (int64_t piece = begin; piece < end; ++piece) {
               const OuterLoops::Addresses at = loops.At(piece / pieces);
               const int64_t first = piece % pieces * width;
               const int64_t count = std::min(width, across.length - first);
               for (int64_t row = 0; row < length; row += kRows) {
                 uint8_t* corner = at[0] + first * across.step[0] + row * row_step;
                 Columns columns{corner, row_step,       std::min(kRows, length - row),
                                 count,  results.data(), row != 0};
                 if (!is_ready) {
                   const TensorView from =
                       GridAt(corner, in.dtype, columns.rows, row_step, count, across.step[0]);
                   columns.first = staged.data();
                   columns.row_step = count * size;
                   Map({}, {}, step.dtype, {&from, 1},
                       GridAt(staged.data(), step.dtype, columns.rows, count * size, count, size));
                 }
                 kernels.columns(columns);
               }
               const TensorView from = GridAt(results.data(), step.dtype, 1, 0, count, size);
               Map({}, {}, out.dtype, {&from, 1},
                   GridAt(at[1] + first * across.step[1], out.dtype, 1, 0, count, across.step[1]));
             }
           });
}

void RunReduce(const ReduceStep& step, std::span<const TensorView> views) {
  constexpr int64_t kShortestLine = 16;
  const TensorView& in = views[0];
  const TensorView& out = views[1];
  if (out.Count() == 0) return;
  const Kernels kernels = step.dtype == ACL_FLOAT    ? KernelsFor<float>(step.kind)
                          : step.dtype == ACL_DOUBLE ? KernelsFor<double>(step.kind)
                                                     : KernelsFor<int64_t>(step.kind);
  const int64_t length = in.dims[in.rank - 1];
  const OuterLoops loops(std::array{&in, &out}, out.rank);
  const OuterLoops::Loop& across = loops.innermost();
  const bool is_denser_across =
      length > 1 && std::abs(across.step[0]) < std::abs(in.strides[in.rank - 1]) * in.element_bytes;
  if (kernels.columns != nullptr && across.length >= kShortestLine / 2 &&
      (length < kShortestLine || is_denser_across))
    return RunAcrossLines(step, in, out, loops, kernels);
  const aclDataType result = step.FindsPlaces() ? ACL_INT64 : step.dtype;
  ForEachLine({{in, step.dtype}, {out, result, true}}, out.rank, 1,
              [&](const Lines& lines) { kernels.lines(lines, length); });
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(RunReduce);

void native::Run(const ReduceStep& step, const BoundStep& bound) {
  HWY_DYNAMIC_DISPATCH(RunReduce)(step, bound.views);
}

}  // namespace foothill
#endif
