// Products of floats and weights that are 8 or 4 bits wide, with a scale for each group of them.
#include <bit>

#include "engines/native/primitives.h"
#include "simd/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engines/native/quantized_gemm.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engines/native/tiled_product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

constexpr int64_t kChunk = 32;  // The fast paths need groups that are multiples of this.

constexpr hn::Repartition<int16_t, decltype(df)> ds;
using Shorts = hn::Vec<decltype(ds)>;
using Ints = hn::Vec<decltype(di)>;

// A line is the weights of one column of the result.
class Weights final : public LineSource {
 public:
  Weights(const QuantizedGemmStep& step, std::span<const TensorView> views)
      : scales_(Matrix::Of(views[QuantizedGemmStep::kScale]).Transposed()),
        offsets_(Matrix::Of(views[QuantizedGemmStep::kOffset]).Transposed()),
        group_(step.group),
        is_int4_(step.is_int4),
        data_(views[QuantizedGemmStep::kWeight].data()) {
    const Matrix bytes = is_int4_ ? Matrix() : Matrix::Of(views[QuantizedGemmStep::kWeight]);
    first_ = step.first;
    depth_stride_ = is_int4_ ? step.row_stride : bytes.row_step;
    line_stride_ = is_int4_ ? step.column_stride : bytes.column_step;
    is_regular_ = depth_stride_ == 1 && (!is_int4_ || (first_ | line_stride_) % 2 == 0) &&
                  group_ % kChunk == 0 && views[QuantizedGemmStep::kLeft].dims[1] % kChunk == 0 &&
                  offsets_.data == nullptr;
  }

  // Whether each line is dense, starts on a byte, has whole chunks, and has no offsets.
  bool is_regular() const { return is_regular_; }
  bool is_int4() const { return is_int4_; }

  const uint8_t* At(int64_t line, int64_t k) const {
    return data_ + (PlaceOf(line, k) >> (is_int4_ ? 1 : 0));
  }

  int64_t LineStep() const { return is_int4_ ? line_stride_ / 2 : line_stride_; }

  // Writes the scales of those chunks of one line after another, and may write a vector more.
  void WidenScales(int64_t line, int64_t lines, int64_t k, int64_t chunks, float* to) const {
    if (group_ == kChunk) {
      const bool is_one_run = scales_.row_step == chunks * scales_.column_step;
      return WidenRows(scales_.From(line, k / kChunk), is_one_run ? 1 : lines,
                       is_one_run ? lines * chunks : chunks, to, chunks);
    }
    const int64_t in_group = group_ / kChunk;
    const int64_t skipped = k % group_ / kChunk;
    WidenRows(scales_.From(line, k / group_), lines, DivideUp(skipped + chunks, in_group), to,
              chunks);
    for (; lines > 0; --lines, to += chunks) {
      for (int64_t group = (skipped + chunks - 1) / in_group, end = chunks; end > 0; --group) {
        const int64_t begin = std::max<int64_t>(group * in_group - skipped, 0);
        std::fill(to + begin, to + end, float{to[group]});
        end = begin;
      }
    }
  }

  void PrefetchScales(int64_t line, int64_t lines) const {
    if (scales_.HasDenseRows())
      PrefetchBytes(scales_.data, line * scales_.row_step, lines * scales_.row_step);
  }

  void Widen(int64_t line, int64_t lines, int64_t k, int64_t depth, float* to,
             int64_t to_step) const override {
    for (const int64_t end = line + lines; line < end; ++line, to += to_step) {
      if (is_regular_) {
        WidenRegular(line, k, depth, to);
      } else {
        WidenAny(line, k, depth, to);
      }
    }
  }

  void Prefetch(int64_t line, int64_t k, int64_t depth) const override {
    if (!is_regular_) return;
    PrefetchBytes(At(line, k), 0, is_int4_ ? depth / 2 : depth);
    PrefetchLines<kCacheLine>(scales_.At(line, k / group_), 0);
  }

 private:
  int64_t PlaceOf(int64_t line, int64_t k) const {
    return first_ + line * line_stride_ + k * depth_stride_;
  }

  void WidenRegular(int64_t line, int64_t k, int64_t depth, float* to) const {
    HWY_ALIGN float scales[kMostDepth / kChunk + kLanes];
    HWY_ALIGN uint8_t spread[kMostDepth];
    WidenScales(line, 1, k, depth / kChunk, scales);
    const uint8_t* bytes = At(line, k);
    if (is_int4_) {
      // Each weight goes to the top of a byte of its own.
      const hn::Full128<uint8_t> d8;
      for (int64_t at = 0; at < depth; at += kChunk) {
        const auto pairs = hn::LoadU(d8, bytes + at / 2);
        const auto even = hn::ShiftLeft<4>(pairs);
        const auto odd = pairs & hn::Set(d8, 0xF0);
        hn::StoreU(hn::InterleaveLower(d8, even, odd), d8, spread + at);
        hn::StoreU(hn::InterleaveUpper(d8, even, odd), d8, spread + at + kChunk / 2);
      }
      bytes = spread;
    }
    const Floats unit = Splat(is_int4_ ? 1.0F / 16 : 1.0F);
    const hn::Rebind<int8_t, decltype(df)> narrow;
    for (int64_t at = 0; at < depth; at += kChunk) {
      const Floats scale = Splat(scales[at / kChunk]) * unit;
#pragma GCC unroll 8
      for (int64_t i = at; i < at + kChunk; i += kLanes)
        StoreFloats(hn::ConvertTo(df, hn::PromoteTo(di, LoadBytes(narrow, bytes + i))) * scale,
                    to + i);
    }
  }

  void WidenAny(int64_t line, int64_t k, int64_t depth, float* to) const {
    HWY_ALIGN float scale[kLanes];
    HWY_ALIGN float offset[kLanes] = {};
    for (int64_t at = 0; at < depth;) {
      const int64_t group = (k + at) / group_;
      WidenRows(scales_.From(line, group), 1, 1, scale, 0);
      if (offsets_.data != nullptr) WidenRows(offsets_.From(line, group), 1, 1, offset, 0);
      for (const int64_t end = std::min(depth, (group + 1) * group_ - k); at < end; ++at) {
        const uint8_t byte = *At(line, k + at);
        const int bits = !is_int4_                          ? byte
                         : (PlaceOf(line, k + at) & 1) != 0 ? byte & 0xF0
                                                            : byte << 4;
        const int weight = static_cast<int8_t>(bits) / (is_int4_ ? 16 : 1);
        to[at] = (static_cast<float>(weight) + offset[0]) * scale[0];
      }
    }
    std::fill(to + depth, to + RoundUp(depth, kLanes), 0.0F);
  }

  Matrix scales_;
  Matrix offsets_;
  int64_t group_;
  bool is_int4_;
  bool is_regular_ = false;
  const uint8_t* data_;
  // These three count weights.
  int64_t first_ = 0;
  int64_t depth_stride_ = 0;
  int64_t line_stride_ = 0;
};

// With few rows, converting each weight to a float would take longer than reading it from memory.
// So each chunk of a row becomes 16-bit integers times a power of two, and integers are multiplied.
// A vector of weights is read as 16-bit lanes with kInLane weights in each.
template <int64_t kInLane>
class FixedPointRows {
 public:
  FixedPointRows(int64_t rows, int64_t depth)
      : rows_(rows),
        depth_(depth),
        integers_step_(RoundUp(depth, std::max(kInVector, kChunk))),
        scales_step_(kLanes * (depth / kChunk)),
        integers_(rows * integers_step_),
        scales_(rows * scales_step_) {}

  // Returns false if an element is infinite or a NaN, or a chunk is too small to be scaled up.
  bool TryToTake(const Matrix& left) {
    const Scratch<float> floats(depth_);
    for (int64_t row = 0; row < rows_; ++row) {
      WidenRows(left.From(row, 0), 1, depth_, floats.data(), 0);
      int16_t* integers = &integers_[row * integers_step_];
      for (int64_t at = 0; at < depth_; at += kChunk) {
        if (!TryToRound(&floats[at], integers + at, scales_[row * scales_step_ + at / kChunk]))
          return false;
      }
      // There is a copy of the scales for each line of a square.
      float* scales = &scales_[row * scales_step_];
      for (int64_t done = depth_ / kChunk; done < scales_step_; done *= 2)
        std::copy_n(scales, done, scales + done);
      std::fill(integers + depth_, integers + integers_step_, 0);
      for (int64_t at = 0; at < integers_step_; at += kInVector) SortByPlaceInLane(integers + at);
    }
    return true;
  }

  void Multiply(const Weights& weights, int64_t begin, int64_t end,
                const Destination& result) const {
    constexpr int64_t kLinesAhead = 4 * kLanes;
    const Scratch<float> room(2 * (scales_step_ + kLanes));
    float* own_scales = room.data();
    float* both_scales = own_scales + scales_step_ + kLanes;
    std::fill_n(room.data(), 2 * (scales_step_ + kLanes), 0.0F);
    weights.PrefetchScales(begin, kLinesAhead);
    for (int64_t first = begin; first < end; first += kLanes) {
      const int64_t count = std::min(kLanes, end - first);
      if (first + kLinesAhead < end) weights.PrefetchScales(first + kLinesAhead, kLanes);
      weights.WidenScales(first, count, 0, depth_ / kChunk, own_scales);
      for (int64_t row = 0; row < rows_; ++row) {
        const float* scales = &scales_[row * scales_step_];
        for (int64_t at = 0; at < scales_step_; at += kLanes)
          StoreFloats(LoadFloats(own_scales + at) * LoadFloats(scales + at), both_scales + at);
        HWY_ALIGN float sums[kLanes];
        StoreFloats(DotsOfSquare(weights, first, count, row, both_scales), sums);
        result.From(row, first).Store(sums, 0, 1, count);
      }
    }
  }

 private:
  static constexpr int64_t kInVector = kInLane * 2 * kLanes;
  static constexpr int64_t kVectorBytes = sizeof(Shorts);

  static HWY_INLINE bool TryToRound(const float* chunk, int16_t* integers, float& scale) {
    constexpr int32_t kLeastExponent = 64;
    Ints greatest = hn::Zero(di);
    for (int64_t i = 0; i < kChunk; i += kLanes)
      greatest = hn::Max(greatest, hn::BitCast(di, hn::Abs(LoadFloats(chunk + i))));
    const int32_t bits = hn::GetLane(hn::MaxOfLanes(di, greatest));
    const int32_t exponent = bits == 0 ? kLeastExponent : bits >> 23;
    if (exponent == 255 || exponent < kLeastExponent) return false;
    // The greatest lands from 2^14 up. It has at most 11 bits, so it cannot round up to 2^15.
    scale = std::bit_cast<float>((exponent - 14) << 23);
    const Floats factor = Splat(std::bit_cast<float>((254 + 14 - exponent) << 23));
    const hn::Rebind<int16_t, decltype(df)> half;
    for (int64_t i = 0; i < kChunk; i += kLanes)
      hn::StoreU(hn::DemoteTo(half, hn::NearestInt(LoadFloats(chunk + i) * factor)), half,
                 integers + i);
    return true;
  }

  // Vector j then has the factors of the jth weight of each lane.
  static HWY_INLINE void SortByPlaceInLane(int16_t* integers) {
    std::array<Shorts, kInLane> vectors;
    for (int64_t i = 0; i < kInLane; ++i) vectors[i] = hn::LoadU(ds, integers + i * 2 * kLanes);
    for (int64_t round = 1; round < kInLane; round *= 2) {
      const auto before = vectors;
      for (int64_t i = 0; i < kInLane / 2; ++i) {
        vectors[i] = hn::ConcatEven(ds, before[2 * i + 1], before[2 * i]);
        vectors[i + kInLane / 2] = hn::ConcatOdd(ds, before[2 * i + 1], before[2 * i]);
      }
    }
    for (int64_t i = 0; i < kInLane; ++i) hn::StoreU(vectors[i], ds, integers + i * 2 * kLanes);
  }

  // Each 16 bytes of weights lie in one chunk, and their sum is spread over four lanes.
  static FOOTHILL_STEP Floats SumsOfVector(Shorts packed, const int16_t* integers) {
    constexpr int kBits = 16 / kInLane;
    Ints other = hn::Zero(di);
    Ints sums = hn::Zero(di);
    const Shorts at_top[] = {hn::ShiftLeft<16 - kBits>(packed),
                             hn::ShiftLeft<(16 - 2 * kBits) % 16>(packed), hn::ShiftLeft<4>(packed),
                             packed};
#pragma GCC unroll 4
    for (int64_t j = 0; j < kInLane; ++j) {
      sums = hn::ReorderWidenMulAccumulate(di, hn::ShiftRight<16 - kBits>(at_top[j]),
                                           hn::Load(ds, integers + j * 2 * kLanes), sums, other);
    }
    return hn::ConvertTo(df, sums + other);
  }

  // Gives each lane the scale of its chunk.
  static HWY_INLINE Floats Spread(const float* scales) {
    if constexpr (kInVector <= kChunk) {
      return Splat(*scales);
    } else {
      const Ints chunks = hn::ShiftRight < kInLane == 4 ? 2 : 3 > (hn::Iota(di, 0));
      return hn::TableLookupLanes(LoadFloats(scales), hn::IndicesFromVec(df, chunks));
    }
  }

  HWY_INLINE Floats DotsOfSquare(const Weights& weights, int64_t first, int64_t count, int64_t row,
                                 const float* scales) const {
    const int16_t* integers = &integers_[row * integers_step_];
    const auto whole = static_cast<size_t>(depth_ - depth_ % kInVector);
    const int64_t rest = depth_ % kInVector / (2 * kInLane);  // in lanes
    const auto in_rest = hn::FirstN(df, static_cast<size_t>(rest));
    const int64_t chunks = depth_ / kChunk;
    const int64_t line_step = weights.LineStep();
    const uint8_t* start = weights.At(first, 0);
    Floats dots[kLanes];
    for (int64_t line = count; line < kLanes; ++line) dots[line] = hn::Zero(df);
    for (int64_t line = 0; line < count; ++line, scales += chunks) {
      const uint8_t* bytes = start + line * line_step;
      Floats sum = hn::Zero(df);
#pragma GCC unroll 2
      for (size_t k = 0; k < whole; k += kInVector, bytes += kVectorBytes) {
        PrefetchLines<kCacheLine>(bytes, kPrefetchBytes);
        sum = hn::MulAdd(SumsOfVector(LoadBytes(ds, bytes), integers + k),
                         Spread(scales + k / kChunk), sum);
      }
      if (rest != 0) {
        PrefetchLines<kCacheLine>(bytes, kPrefetchBytes);
        sum =
            hn::MulAdd(SumsOfVector(hn::BitCast(ds, LoadSome<Fp32>(bytes, rest)), integers + whole),
                       hn::IfThenElseZero(in_rest, Spread(scales + whole / kChunk)), sum);
      }
      dots[line] = sum;
    }
    return SumOfEach(dots);
  }

  int64_t rows_;
  int64_t depth_;
  int64_t integers_step_;
  int64_t scales_step_;
  Scratch<int16_t> integers_;
  Scratch<float> scales_;
};

template <int64_t kInLane>
bool TryInFixedPoint(const Matrix& left, const Weights& weights, const Destination& result,
                     int64_t rows, int64_t columns, int64_t depth) {
  FixedPointRows<kInLane> fixed(rows, depth);
  if (!fixed.TryToTake(left)) return false;
  const int64_t work = kLanes * depth * (rows + kProductsPerRead / kInLane);
  ShareOut(DivideUp(columns, kLanes), DivideUp(kLeastSharedProducts / 2, work),
           [&](int64_t begin, int64_t end) {
             fixed.Multiply(weights, begin * kLanes, std::min(end * kLanes, columns), result);
           });
  return true;
}

void RunQuantizedGemm(const QuantizedGemmStep& step, std::span<const TensorView> views) {
  const TensorView& out = views[QuantizedGemmStep::kOut];
  if (out.Count() == 0) return;
  const int64_t rows = out.dims[0];
  const int64_t columns = out.dims[1];
  const int64_t depth = views[QuantizedGemmStep::kLeft].dims[1];
  const Matrix left = Matrix::Of(views[QuantizedGemmStep::kLeft]);
  const Weights weights(step, views);
  const Destination result{Matrix::Of(out), Matrix::Of(views[QuantizedGemmStep::kBias])};
  if (rows <= kMostFewRows && weights.is_regular() && left.dtype != ACL_FLOAT) {
    const auto attempt = weights.is_int4() ? TryInFixedPoint<4> : TryInFixedPoint<2>;
    if (attempt(left, weights, result, rows, columns, depth)) return;
  }
  const FloatLines floats(left);
  const bool turns = rows < columns && rows < kBlockWidth;
  const ProductBlocks blocks(turns ? columns : rows, turns ? rows : columns, depth, 1,
                             UsableThreads());
  ShareOut(blocks.Count(), blocks.Grain(), [&](int64_t begin, int64_t end) {
    for (int64_t block = begin; block < end; ++block) {
      if (turns) {
        blocks.Multiply(block, weights, floats, result.Transposed());
      } else {
        blocks.Multiply(block, floats, weights, result);
      }
    }
  });
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(RunQuantizedGemm);

void native::Run(const QuantizedGemmStep& step, const BoundStep& bound) {
  HWY_DYNAMIC_DISPATCH(RunQuantizedGemm)(step, bound.views);
}

}  // namespace foothill
#endif
