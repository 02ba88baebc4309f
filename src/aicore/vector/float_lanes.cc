#include "aicore/vector/float_lanes.h"

#include <cstring>

#include "aicore/vector/library_math.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "aicore/vector/float_lanes.cc"
#include <hwy/foreach_target.h>

#include "simd/convert-inl.h"
#include "simd/precise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using isa::Op;

// Calls step(out, a, b) on whole vectors of kLanes elements, which have kIn bytes coming in and
// kOut going out. The tail is padded, and goes through the same call.
template <int64_t kLanes, int64_t kIn, int64_t kOut, class Step>
HWY_NOINLINE void ForEachVector(uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count,
                                const Step step) {
  std::array<uint8_t, 4 * kLanes> tails[3];
  uint8_t* tail_out = nullptr;
  const auto tail = static_cast<size_t>(count % kLanes);
  for (int64_t vectors = count / kLanes;; vectors = 1) {
#pragma GCC unroll 2
    for (; vectors > 0; --vectors, out += kLanes * kOut, a += kLanes * kIn, b += kLanes * kIn)
      step(out, a, b);
    if (tail_out != nullptr) std::memcpy(tail_out, tails[0].data(), tail * kOut);
    if (tail == 0 || tail_out != nullptr) return;
    tail_out = out;
    tails[0] = tails[1] = tails[2] = {};
    out = static_cast<uint8_t*>(std::memcpy(tails[0].data(), out, tail * kOut));
    a = static_cast<uint8_t*>(std::memcpy(tails[1].data(), a, tail * kIn));
    b = static_cast<uint8_t*>(std::memcpy(tails[2].data(), b, tail * kIn));
  }
}

constexpr int64_t kFloatLanes = hn::MaxLanes(df);

// A NaN on either side gives a NaN, and +0 counts as greater than -0.
template <bool kGreater>
HWY_INLINE Floats Extreme(Floats x, Floats y) {
  const Floats chosen = hn::IfThenElse(kGreater ? x > y : x < y, x, y);
  return hn::IfThenElse(x == y, kGreater ? x & y : x | y, hn::IfThenElse(hn::IsNaN(x), x, chosen));
}

template <Op kOp>
HWY_INLINE Floats Apply(Floats x, Floats y, Floats old) {
  const Floats zero = hn::Zero(df);
  if constexpr (kOp == Op::kAdd) return x + y;
  if constexpr (kOp == Op::kSub) return x - y;
  if constexpr (kOp == Op::kMul) return x * y;
  if constexpr (kOp == Op::kDiv) return x / y;
  if constexpr (kOp == Op::kMax) return Extreme<true>(x, y);
  if constexpr (kOp == Op::kMin) return Extreme<false>(x, y);
  if constexpr (kOp == Op::kAbs) return hn::AndNot(hn::SignBit(df), x);
  if constexpr (kOp == Op::kRelu) return hn::IfThenZeroElse(x <= zero, x);
  if constexpr (kOp == Op::kAddRelu) return Apply<Op::kRelu>(x + y, y, old);
  if constexpr (kOp == Op::kSubRelu) return Apply<Op::kRelu>(x - y, y, old);
  if constexpr (kOp == Op::kMulAddDst) return x * y + old;
  if constexpr (kOp == Op::kFusedMulAdd) return x * old + y;
  if constexpr (kOp == Op::kFusedMulAddRelu) return Apply<Op::kRelu>(x * old + y, y, old);
  if constexpr (kOp == Op::kLeakyRelu) return hn::IfThenElse(x < zero, x * y, x);
  if constexpr (kOp == Op::kSqrt) return hn::Sqrt(x);
  if constexpr (kOp == Op::kRsqrt) return Splat(1) / hn::Sqrt(x);
  if constexpr (kOp == Op::kReciprocal) return Splat(1) / x;
  if constexpr (kOp >= Op::kFloor) {
    // Adding 2^23 rounds to a whole number. Highway's own differ between targets for -0 and ties.
    const Floats size = hn::Abs(x);
    const Floats nearest =
        hn::IfThenElse(size < Splat(0x1p23F), size + Splat(0x1p23F) - Splat(0x1p23F), size);
    const Floats whole = hn::CopySignToAbs(nearest, x);
    const Floats one = Splat(1);
    if (kOp == Op::kRint) return whole;
    if (kOp == Op::kTrunc)
      return hn::CopySign(nearest - hn::IfThenElseZero(nearest > size, one), x);
    if (kOp == Op::kFloor) return hn::CopySign(whole - hn::IfThenElseZero(whole > x, one), x);
    return hn::CopySign(whole + hn::IfThenElseZero(whole < x, one), x);
  }
}

template <Op kOp>
struct FloatStep {
  HWY_INLINE void operator()(uint8_t* out, const uint8_t* a, const uint8_t* b) const {
    StoreBytes(Apply<kOp>(LoadBytes(df, a), LoadBytes(df, b), LoadBytes(df, out)), out);
  }
};

template <Op kOp>
struct ScalarStep {
  HWY_INLINE void operator()(uint8_t* out, const uint8_t* a, const uint8_t* /*b*/) const {
    StoreBytes(Apply<kOp>(LoadBytes(df, a), Splat(scalar), LoadBytes(df, out)), out);
  }

  float scalar;
};

// This works on several vectors of doubles at once, as each is one long chain of dependent
// operations.
#if HWY_TARGET == HWY_EMU128
constexpr size_t kPreciseVectors = 1;
#else
constexpr size_t kPreciseVectors = 4;
#endif
constexpr int64_t kPreciseLanes = kPreciseVectors * hn::MaxLanes(dd);

template <bool kExp>
struct PreciseStep {
  HWY_INLINE void operator()(uint8_t* out, const uint8_t* a, const uint8_t* /*b*/) const {
    const hn::Rebind<float, decltype(dd)> narrow;
    std::array<hn::Vec<decltype(narrow)>, kPreciseVectors> results;
#pragma GCC unroll 4
    for (size_t i = 0; i < kPreciseVectors; ++i) {
      const Doubles x = hn::PromoteTo(dd, LoadBytes(narrow, a + 4 * i * hn::MaxLanes(dd)));
      results[i] = hn::DemoteTo(narrow, kExp ? PreciseExp(x) : PreciseLog(x));
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < kPreciseVectors; ++i) {
      auto y = results[i];
#if HWY_TARGET == \
    HWY_EMU128  // it demotes an infinity to the greatest float, which no other result is
      y = hn::IfThenElse(hn::Abs(y) == hn::Set(narrow, hwy::HighestValue<float>()), y + y, y);
#endif
      StoreBytes(y, out + 4 * i * hn::MaxLanes(dd));
    }
  }
};

// Separate passes have short chains, and the usual range needs no tests. The bits are the same.
void ExpOfFloats(uint8_t* out, const uint8_t* a, int64_t count) {
  constexpr int64_t kRun = 128;
  constexpr int64_t kStep = hn::MaxLanes(dd);
  const hn::Rebind<float, decltype(dd)> narrow;
  aicore::Ahead ahead = aicore::next_in_gm;
  for (; count >= kRun; count -= kRun, out += 4 * kRun, a += 4 * kRun) {
    auto is_usual = hn::FirstN(df, kFloatLanes);
    for (int64_t i = 0; i < kRun; i += kFloatLanes)
      is_usual = hn::And(is_usual, hn::Abs(LoadBytes(df, a + 4 * i)) < Splat(88));
    if (!hn::AllTrue(df, is_usual)) {
      ForEachVector<kPreciseLanes, 4, 4>(out, a, a, kRun, PreciseStep<true>());
      continue;
    }
    HWY_ALIGN double parts[2][kRun];
    for (int64_t i = 0; i < kRun; i += kStep) {
      Doubles power;
      hn::Store(ReduceForExp(hn::PromoteTo(dd, LoadBytes(narrow, a + 4 * i)), power), dd,
                parts[0] + i);
      hn::Store(power, dd, parts[1] + i);
    }
    for (int64_t line = 0; line < kRun; line += 16, ahead.done += kCacheLine) {
      for (const uint8_t* stream : ahead.streams) PrefetchLines<kCacheLine>(stream, ahead.done);
#pragma GCC unroll 8
      for (int64_t i = line; i < line + 16; i += kStep)
        hn::Store(ExpOfReduced(hn::Load(dd, parts[0] + i)), dd, parts[0] + i);
    }
    for (int64_t i = 0; i < kRun; i += kStep)
      StoreBytes(hn::DemoteTo(narrow, hn::Load(dd, parts[0] + i) * hn::Load(dd, parts[1] + i)),
                 out + 4 * i);
  }
  aicore::next_in_gm = ahead;
  ForEachVector<kPreciseLanes, 4, 4>(out, a, a, count, PreciseStep<true>());
}

template <Op... kOps>
void MapOneOf(Op op, uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count) {
  ((op == kOps ? ForEachVector<kFloatLanes, 4, 4>(out, a, b, count, FloatStep<kOps>()) : void()),
   ...);
}

template <class Format>
struct WidenStep {
  HWY_INLINE void operator()(uint8_t* out, const uint8_t* a, const uint8_t* /*b*/) const {
    StoreBytes(Format::Load(a), out);
  }
};

template <class Format>
struct NarrowStep {
  HWY_INLINE void operator()(uint8_t* out, const uint8_t* a, const uint8_t* /*b*/) const {
    Format::Store(LoadBytes(df, a), out);
  }
};

struct ToInt32Step {
  HWY_INLINE void operator()(uint8_t* out, const uint8_t* a, const uint8_t* /*b*/) const {
    const Floats x = LoadBytes(df, a);
    const auto fits = hn::Abs(x) < Splat(0x1p31F);
    const auto beyond =
        hn::BitCast(df, hn::BroadcastSignBit(hn::BitCast(di, x)) ^ hn::Set(di, INT32_MAX));
    const auto whole = hn::BitCast(df, hn::ConvertTo(di, hn::IfThenElseZero(fits, x)));
    StoreBytes(hn::IfThenElse(hn::Or(fits, hn::IsNaN(x)), whole, beyond), out);
  }
};

struct FromInt32Step {
  HWY_INLINE void operator()(uint8_t* out, const uint8_t* a, const uint8_t* /*b*/) const {
    StoreBytes(hn::ConvertTo(df, LoadBytes(di, a)), out);
  }
};

// These two functions take 8 elements, whose bits make one byte.
uint8_t CompareEight(isa::Comparison comparison, const uint8_t* a, const uint8_t* b) {
  const hn::CappedTag<float, 8> d;
  uint32_t less = 0;
  uint32_t greater = 0;
  uint32_t equal = 0;
  for (size_t i = 0; i < 8; i += hn::MaxLanes(d)) {
    const auto x = LoadBytes(d, a + 4 * i);
    const auto y = LoadBytes(d, b + 4 * i);
    less |= MaskBits(d, x < y) << i;
    greater |= MaskBits(d, x > y) << i;
    equal |= MaskBits(d, x == y) << i;
  }
  const uint32_t results[] = {less, greater, equal, less | equal, greater | equal, ~equal};
  return static_cast<uint8_t>(results[static_cast<size_t>(comparison)]);
}

template <class Lane>
HWY_INLINE void SelectEight(uint8_t bits, uint8_t* out, const uint8_t* a, const uint8_t* b) {
  const hn::CappedTag<Lane, 8> d;
  static constexpr Lane kLaneBits[] = {1, 2, 4, 8, 16, 32, 64, 128};
  for (size_t i = 0; i < 8; i += hn::MaxLanes(d)) {
    const size_t at = i * sizeof(Lane);
    const auto is_set = hn::TestBit(hn::Set(d, bits), hn::LoadU(d, kLaneBits + i));
    StoreBytes(hn::IfThenElse(is_set, LoadBytes(d, a + at), LoadBytes(d, b + at)), out + at);
  }
}

}  // namespace

void MapVectors(Op op, uint8_t* out, const uint8_t* a, const uint8_t* b, int64_t count) {
  if (op == Op::kExp) return ExpOfFloats(out, a, count);
  if (op == Op::kLn)
    return ForEachVector<kPreciseLanes, 4, 4>(out, a, b, count, PreciseStep<false>());
  MapOneOf<Op::kAdd, Op::kSub, Op::kMul, Op::kDiv, Op::kMax, Op::kMin, Op::kAbs, Op::kRelu,
           Op::kAddRelu, Op::kSubRelu, Op::kMulAddDst, Op::kFusedMulAdd, Op::kFusedMulAddRelu,
           Op::kLeakyRelu, Op::kSqrt, Op::kRsqrt, Op::kReciprocal, Op::kFloor, Op::kCeil, Op::kRint,
           Op::kTrunc>(op, out, a, b, count);
}

void MapVectorsWithScalar(Op op, uint8_t* out, const uint8_t* a, float scalar, int64_t count) {
  if (op == Op::kAdd)
    return ForEachVector<kFloatLanes, 4, 4>(out, a, a, count, ScalarStep<Op::kAdd>{scalar});
  ForEachVector<kFloatLanes, 4, 4>(out, a, a, count, ScalarStep<Op::kMul>{scalar});
}

// One of the two types is float.
void ConvertVectors(isa::Type to, uint8_t* out, isa::Type from, const uint8_t* in, int64_t count) {
  using isa::Type;
  if (from == Type::kHalf) ForEachVector<kFloatLanes, 2, 4>(out, in, in, count, WidenStep<Fp16>());
  if (from == Type::kBfloat16)
    ForEachVector<kFloatLanes, 2, 4>(out, in, in, count, WidenStep<Bf16>());
  if (from == Type::kInt32) ForEachVector<kFloatLanes, 4, 4>(out, in, in, count, FromInt32Step());
  if (to == Type::kHalf) ForEachVector<kFloatLanes, 4, 2>(out, in, in, count, NarrowStep<Fp16>());
  if (to == Type::kBfloat16)
    ForEachVector<kFloatLanes, 4, 2>(out, in, in, count, NarrowStep<Bf16>());
  if (to == Type::kInt32) ForEachVector<kFloatLanes, 4, 4>(out, in, in, count, ToInt32Step());
}

void CompareVectors(isa::Comparison comparison, uint8_t* bits, const uint8_t* a, const uint8_t* b,
                    int64_t count) {
  for (; count >= 8; count -= 8, a += 32, b += 32) *bits++ = CompareEight(comparison, a, b);
  if (count == 0) return;
  uint8_t tails[2][32] = {};
  std::memcpy(tails[0], a, static_cast<size_t>(4 * count));
  std::memcpy(tails[1], b, static_cast<size_t>(4 * count));
  *bits = static_cast<uint8_t>(CompareEight(comparison, tails[0], tails[1]) & ((1 << count) - 1));
}

void SelectVectors(int64_t bytes, const uint8_t* bits, uint8_t* out, const uint8_t* a,
                   const uint8_t* b, int64_t count) {
  int64_t i = 0;
  for (; bytes == 2 && i + 8 <= count; i += 8)
    SelectEight<uint16_t>(bits[i / 8], out + 2 * i, a + 2 * i, b + 2 * i);
  for (; bytes == 4 && i + 8 <= count; i += 8)
    SelectEight<uint32_t>(bits[i / 8], out + 4 * i, a + 4 * i, b + 4 * i);
  for (; i < count; ++i) {
    std::memmove(out + i * bytes, ((bits[i / 8] >> i % 8 & 1) != 0 ? a : b) + i * bytes,
                 static_cast<size_t>(bytes));
  }
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(MapVectors);
HWY_EXPORT(MapVectorsWithScalar);
HWY_EXPORT(ConvertVectors);
HWY_EXPORT(CompareVectors);
HWY_EXPORT(SelectVectors);

void aicore::MapFloats(isa::Op op, uint8_t* out, const uint8_t* a, const uint8_t* b,
                       int64_t count) {
  if (op < isa::Op::kSin) return HWY_DYNAMIC_DISPATCH(MapVectors)(op, out, a, b, count);
  for (int64_t at = 0; at < 4 * count; at += 4) {
    StoreAs(static_cast<float>(LibraryFunction(op, LoadAs<float>(a + at), LoadAs<float>(b + at))),
            out + at);
  }
}

void aicore::AddOrMultiply(isa::Op op, uint8_t* out, const uint8_t* a, float scalar,
                           int64_t count) {
  HWY_DYNAMIC_DISPATCH(MapVectorsWithScalar)(op, out, a, scalar, count);
}

void aicore::CompareFloats(isa::Comparison comparison, uint8_t* bits, const uint8_t* a,
                           const uint8_t* b, int64_t count) {
  HWY_DYNAMIC_DISPATCH(CompareVectors)(comparison, bits, a, b, count);
}

void aicore::WidenToFloats(isa::Type type, const uint8_t* from, uint8_t* to, int64_t count) {
  HWY_DYNAMIC_DISPATCH(ConvertVectors)(isa::Type::kFloat, to, type, from, count);
}

void aicore::NarrowFloats(isa::Type type, const uint8_t* from, uint8_t* to, int64_t count) {
  HWY_DYNAMIC_DISPATCH(ConvertVectors)(type, to, isa::Type::kFloat, from, count);
}

void aicore::FloatsToInt32(const uint8_t* from, uint8_t* to, int64_t count) {
  NarrowFloats(isa::Type::kInt32, from, to, count);
}

void aicore::Int32ToFloats(const uint8_t* from, uint8_t* to, int64_t count) {
  WidenToFloats(isa::Type::kInt32, from, to, count);
}

void aicore::SelectByBits(int64_t element_bytes, const uint8_t* bits, uint8_t* out,
                          const uint8_t* a, const uint8_t* b, int64_t count) {
  HWY_DYNAMIC_DISPATCH(SelectVectors)(element_bytes, bits, out, a, b, count);
}

}  // namespace foothill
#endif
