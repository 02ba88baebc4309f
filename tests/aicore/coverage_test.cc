// Each way into the vector unit is seen by each check.
#include "aicore/on_core.h"

namespace foothill::test {
namespace {

// An instruction writes dst from src. The rest are in order, and hold zeros.
template <class T>
struct Operands {
  template <class U>
  LocalTensor<U> As(const LocalTensor<T>& tensor) const {
    return tensor.template ReinterpretCast<U>();
  }

  LocalTensor<T> dst;
  LocalTensor<T> src;
  LocalTensor<T> other;
  LocalTensor<T> spare;
  LocalTensor<uint32_t> offsets;
  LocalTensor<uint8_t> bits;
};

enum Traits : uint8_t { kMoves, kComputes, kAnyDst = 2 };  // kAnyDst: off a block boundary too

template <class T>
struct Instruction {
  const char* text;
  int line;
  int traits;
  void (*run)(const Operands<T>& o);
};

constexpr uint32_t kSquare[] = {16, 16};
constexpr uint32_t kOneColumn[] = {16, 1};
constexpr uint16_t kTwoLists[] = {8, 8, 0, 0};

template <class T>
void TransposeLists(const Operands<T>& o, isa::Site site = isa::Here()) {
  LocalTensor<T> lists[2][16];
  for (size_t i = 0; i < 16; ++i) lists[0][i] = o.dst[16 * i], lists[1][i] = o.src[16 * i];
  TransDataTo5HD(lists[0], lists[1], {}, site);
}

// clang-format off
#define ROW(TRAITS, ...) {#__VA_ARGS__, __LINE__, TRAITS, [](const Operands<T>& o) { __VA_ARGS__; }}
template <class T>
std::vector<Instruction<T>> Instructions() {
  return {
      ROW(kComputes, Add(o.dst, o.other, o.src, 256)),
      ROW(kComputes, Adds(o.dst, o.src, 1, 128, 2, {})),
      ROW(kComputes, o.dst = o.src * o.other),
      ROW(kComputes, Asin(o.dst, o.src, 256)),
      ROW(kComputes, Axpy(o.dst, o.src, 2, 256)),
      ROW(kComputes, Power(o.dst, o.src, 2, 256)),
      ROW(kComputes, ClampMin(o.dst, o.src, 0, 256)),
      ROW(kComputes, SwiGLU(o.dst, o.other, o.src, 1, 256)),
      ROW(kComputes, MulCast(o.template As<int8_t>(o.dst), o.src, o.other, 256)),
      ROW(kMoves, Cast(o.template As<float>(o.dst), o.src, RoundMode::CAST_NONE, 128)),
      ROW(kMoves, Cast(o.template As<int4b_t>(o.dst), o.template As<half>(o.src), {}, 256)),
      ROW(kMoves, Copy(o.dst, o.src, 128, 2, {})),
      ROW(kMoves, DataCopy(o.dst, o.src, 256)),
      ROW(kComputes, Compare(o.dst, o.src, o.other, CMPMODE::LT, 256)),
      ROW(kComputes, CompareScalar(o.dst, o.src, 1, CMPMODE::LT, 256)),
      ROW(kComputes, o.dst = o.src < o.other),
      ROW(kComputes, Select(o.dst, o.bits, o.other, o.src, SELMODE::VSEL_TENSOR_TENSOR_MODE, 256)),
      ROW(kMoves, SetCmpMask(o.src), GetCmpMask(o.dst)),
      ROW(kMoves, Gather(o.dst, o.src, o.offsets, 0, 256)),
      ROW(kMoves, Gatherb(o.dst, o.src, o.offsets, 2, {})),
      ROW(kMoves, Scatter(o.dst, o.src, o.offsets, 0, 256)),
      ROW(kMoves, uint64_t kept = 0; GatherMask(o.dst, o.src, 1, false, 0, {1, 2, 8, 0}, kept)),
      ROW(kMoves, Brcb(o.dst, o.src, 2, {})),
      ROW(kMoves, Broadcast<T, 2, 1>(o.dst, o.src, kSquare, kOneColumn)),
      ROW(kMoves, Pad(o.dst, o.src, {0, 1, 0}, {16, 16, 15})),
      ROW(kMoves, UnPad(o.dst, o.src, {0, 1}, {16, 16})),
      ROW(kMoves, Transpose(o.dst, o.src)),
      ROW(kMoves, TransposeLists(o)),
      ROW(kComputes | kAnyDst, ReduceMax(o.dst, o.src, o.spare, 256)),
      ROW(kComputes | kAnyDst, ReduceSum(o.dst, o.src, o.spare, 256)),
      ROW(kComputes | kAnyDst, WholeReduceSum(o.dst, o.src, 128, 2, 1, 1, 8)),
      ROW(kComputes | kAnyDst, BlockReduceSum(o.dst, o.src, 2, 128, 1, 1, 8)),
      ROW(kComputes | kAnyDst, PairReduceSum(o.dst, o.src, 2, 128, 1, 1, 8)),
      ROW(kComputes | kAnyDst, RepeatReduceSum(o.dst, o.src, 2, 128, 0, 1, 1, 8)),
      ROW(kComputes | kAnyDst, Sum(o.dst, o.src, {16, 16, 9})),
      ROW(kComputes, ReduceMin<T, Pattern::Reduce::RA>(o.dst, o.src, kSquare, true)),
      ROW(kMoves, ReduceXorSum(o.template As<int16_t>(o.dst), o.template As<int16_t>(o.src), o.template As<int16_t>(o.other), 256)),
      ROW(kComputes, CumSum(o.dst, o.spare, o.src, {16, 16})),
      ROW(kComputes, SoftMax(o.dst, o.src, SoftMaxTiling{16, 16})),
      ROW(kComputes, SoftmaxFlashV2(o.dst, o.spare, o.other, o.src, o.spare, o.spare, o.other, SoftMaxTiling{16, 16})),
      ROW(kMoves, AscendQuant(o.template As<int8_t>(o.dst), o.src, 1, 0, 256)),
      ROW(kComputes, LayerNorm(o.dst, o.spare, o.spare[16], o.other, o.other, o.src, 1, {1, 16, 16, 16})),
      ROW(kComputes, RmsNorm(o.dst, o.other, o.src, 1, {1, 16, 16, 16})),
      ROW(kComputes, Sort32(o.dst, o.src, o.offsets, 2)),
      ROW(kComputes, RpSort16(o.dst, o.src, 2)),
      ROW(kComputes, MrgSort(o.dst, {o.src, o.other, {}, {}}, {kTwoLists, false, 3, 1})),
      ROW(kMoves, Extract(o.dst, o.offsets, o.src, 2)),
  };
}
// clang-format on

// Runs the instruction after `spoil`, and then sends its first block to GM.
template <class T>
std::vector<Finding> Try(const Instruction<T>& instruction,
                         const std::function<void(TPipe&, Operands<T>&, const Gm<T>&)>& spoil) {
  const Gm<T> gm(512);
  return RunBlocks(1, [&] {
    TPipe pipe;
    const auto zeros = [&](size_t count) {
      const auto tensor = Scratch<T>(pipe, count);
      Duplicate(tensor, 0, count);
      tensor.GetValue(0);  // waits for it
      return tensor;
    };
    Operands<T> o{zeros(512),
                  zeros(512),
                  zeros(256),
                  zeros(256),
                  zeros(512).template ReinterpretCast<uint32_t>(),
                  zeros(16).template ReinterpretCast<uint8_t>()};
    const LocalTensor<T> result = o.dst;
    spoil(pipe, o, gm);
    o.dst.SetSize(256);
    o.src.SetSize(256);
    instruction.run(o);
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm[256], result, 16);
  });
}

template <class T>
void ExpectFound(Kind kind, const Instruction<T>& instruction,
                 const std::function<void(TPipe&, Operands<T>&, const Gm<T>&)>& spoil) {
  const std::vector<Finding> found = Try(instruction, spoil);
  const bool is_right =
      found.size() == 1 && found[0].kind == kind &&
      (kind == Kind::kUninitialized ? found[0].note && found[0].note->where.line == instruction.line
                                    : found[0].where.line == instruction.line);
  EXPECT_TRUE(is_right) << "wanted " << FactsOf(kind).name << " from " << instruction.text
                        << "; got:\n"
                        << Reports(found);
}

TEST(EveryInstruction, IsSeenByEveryCheck) {
  using O = Operands<half>;
  using G = const Gm<half>;
  for (const Instruction<half>& each : Instructions<half>()) {
    EXPECT_EQ(Reports(Try(each, {[](TPipe&, O&, G&) {}})), "") << each.text;
    ExpectFound(Kind::kUbBounds, each, {[](TPipe&, O& o, G&) { o.src = o.src[512]; }});
    ExpectFound(Kind::kUbBounds, each, {[](TPipe&, O& o, G&) { o.dst = o.dst[512]; }});
    ExpectFound(Kind::kAlignment, each, {[](TPipe&, O& o, G&) { o.src = o.src[8]; }});
    if ((each.traits & kAnyDst) == 0)
      ExpectFound(Kind::kAlignment, each, {[](TPipe&, O& o, G&) { o.dst = o.dst[8]; }});
    ExpectFound(Kind::kUninitialized, each, {[](TPipe& pipe, O& o, G&) {
                  o.src = Scratch<half>(pipe, 256), Duplicate(o.other, -1000, 256);
                }});
    ExpectFound(Kind::kPipeRace, each, {[](TPipe&, O& o, G& gm) { DataCopy(o.src, gm, 16); }});
    ExpectFound(Kind::kPipeRace, each, {[](TPipe&, O& o, G& gm) { DataCopy(gm, o.dst, 16); }});
  }
  for (const Instruction<bfloat16_t>& each : Instructions<bfloat16_t>()) {
    const auto nothing = [](TPipe&, Operands<bfloat16_t>&, const Gm<bfloat16_t>&) {};
    if ((each.traits & kComputes) != 0) {
      ExpectFound(Kind::kUnsupportedType, each, {nothing});
    } else {
      EXPECT_EQ(Reports(Try(each, {nothing})), "") << each.text;
    }
  }
}

TEST(EveryInstruction, SoAreThoseWithNoSource) {
  using T = half;
  using O = Operands<half>;
  using G = const Gm<half>;
  const Instruction<half> writers[] = {ROW(kMoves, Duplicate(o.dst, 1, 256)),
                                       ROW(kComputes, ArithProgression(o.dst, 1, 2, 256))};
  for (const Instruction<half>& each : writers) {
    EXPECT_EQ(Reports(Try(each, {[](TPipe&, O&, G&) {}})), "") << each.text;
    ExpectFound(Kind::kUbBounds, each, {[](TPipe&, O& o, G&) { o.dst = o.dst[512]; }});
    ExpectFound(Kind::kAlignment, each, {[](TPipe&, O& o, G&) { o.dst = o.dst[8]; }});
    ExpectFound(Kind::kPipeRace, each, {[](TPipe&, O& o, G& gm) { DataCopy(gm, o.dst, 16); }});
  }
}
#undef ROW

TEST(EveryInstruction, ScratchAndPatternsAreOperandsToo) {
  const Gm<float> gm(64);
  Finds(Kind::kPipeRace, "Sin writes", 1, [&] {
    TPipe pipe;
    const auto x = Filled(pipe, Floats(8));
    const auto scratch = Filled(pipe, Floats(64));
    DataCopy(gm, scratch, 64);
    HERE Sin(x, x, scratch.ReinterpretCast<uint8_t>());
  });
  Finds(Kind::kAlignment, "Sum has an operand", 1, [] {
    TPipe pipe;
    const auto x = Filled(pipe, Floats(64));
    HERE Sum(x, x, {2, 9, 9});
  });
  Finds(Kind::kUninitialized, "GatherMask read", 1, [&] {
    TPipe pipe;
    const auto x = Filled(pipe, Floats(64));
    uint64_t kept = 0;
    GatherMask(x, x, Scratch<uint32_t>(pipe, 2), false, 0, {1, 1, 8, 0}, kept);
    Order<HardEvent::V_MTE3>();
    HERE DataCopy(gm, x, 8);
  });
}

// Half the rows are written, so afterwards half of each row is.
TEST(EveryInstruction, UnwrittenBytesFollowATransposeInPlace) {
  const Gm<half> gm(256);
  const auto send = [&](int bytes_each) {
    return [&gm, bytes_each] {
      TPipe pipe;
      const auto x = Scratch<half>(pipe, 256);
      Duplicate(x, 1, 128);
      Transpose(x, x);
      Order<HardEvent::V_MTE3>();
      HERE DataCopyPad(gm, x, DataCopyExtParams{16, bytes_each, 0, 0, 0});
    };
  };
  OnCore(send(16));
  Finds(Kind::kUninitialized, "of which 2, from byte 16 on", 1, send(18));
}

}  // namespace
}  // namespace foothill::test
