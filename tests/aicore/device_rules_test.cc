// Each case is something that fails on a device, or in its compiler, beside a look-alike that
// works. docs/rules.md gives the sources: "TL" is a thread of tile-ai/tilelang-ascend, and "IR" is
// AscendNPU-IR.
#include "aicore/on_core.h"
#include "ascendc/tiling/scratch_sizes.h"

namespace foothill::test {
namespace {

// Each tensor is 4,096 written bytes, and no pipe is busy with it.
struct Tensors {
  explicit Tensors(TPipe& pipe) : all(Scratch<uint16_t>(pipe, 3 * 2048)) {
    Duplicate(all, 0, 3 * 2048);
    PipeBarrier<PIPE_ALL>();
  }

  template <class T>
  LocalTensor<T> At(int number) const {
    return all[number * 2048].ReinterpretCast<T>();
  }

  LocalTensor<uint16_t> all;
};

using RuleBody = std::function<void(TPipe&, const Tensors&)>;
#define WITH(T, ...)                                                            \
  [&]([[maybe_unused]] TPipe& pipe, const Tensors& o) {                         \
    [[maybe_unused]] const auto x = o.At<T>(0), y = o.At<T>(1), z = o.At<T>(2); \
    [[maybe_unused]] const auto bytes = o.At<uint8_t>(2);                       \
    __VA_ARGS__;                                                                \
  }

std::function<void()> RuleKernel(const RuleBody& body) {
  return [body] {
    TPipe pipe;
    body(pipe, Tensors(pipe));
  };
}

void Warns(Kind kind, std::string_view words, const RuleBody& body) {
  Finds(kind, words, 1, RuleKernel(body), Severity::kWarning);
}
void Lacks(std::string_view words, const RuleBody& body) {
  Warns(Kind::kUnsupportedType, words, body);
}
void Races(std::string_view words, const RuleBody& body) {
  Finds(Kind::kPipeRace, words, 1, RuleKernel(body));
}
void Works(const RuleBody& body) { OnCore(RuleKernel(body)); }

void Fill(TPipe& pipe, size_t left) { Scratch<uint8_t>(pipe, (192 << 10) - 3 * 4096 - left); }

// clang-format off
TEST(DeviceRules, TypesOfArithmetic) {
  Lacks("is given int32; on Ascend910B1 it takes only fp32, fp16", WITH(int32_t, HERE Div(z, x, y, 64)));  // TL 1613
  Lacks("is given int16", WITH(int16_t, HERE Abs(z, x, 64)));  // TL 1636
  Lacks("is given int32", WITH(int32_t, HERE Abs(z, x, 64)));  // TL 1636
  Lacks("is given int16", WITH(int16_t, HERE Power(z, x, y, 64)));  // TL 1636
  Lacks("is given int16", WITH(int16_t, HERE Relu(z, x, 64)));  // TL 1657
  Lacks("is given uint32", WITH(uint32_t, HERE Add(z, x, y, 64)));  // IR
  Lacks("is given uint16", WITH(uint16_t, HERE Muls(z, x, 2, 64)));  // IR
  Lacks("64-bit integers", WITH(int64_t, HERE Max(z, x, y, 64)));  // IR
  Lacks("is given uint16", WITH(uint16_t, HERE CreateVecIndex(z, 0, 64)));  // TL 1611
  Works(WITH(int32_t, Add(z, x, y, 64), Relu(z, x, 64), Power(z, x, y, 64), CreateVecIndex(z, 0, 64)));
  Works(WITH(half, Div(z, x, y, 64), Abs(z, x, 64)));
}

TEST(DeviceRules, TypesOfBitsAndMoves) {
  Lacks("is given int32", WITH(int32_t, HERE Or(z, x, y, 64)));  // TL 1655
  Lacks("is given int32", WITH(int32_t, HERE And(z, x, y, 64)));  // TL 1651
  Lacks("is given uint32", WITH(uint32_t, HERE Not(z, x, 64)));  // TL 1656
  Lacks("is given int8", WITH(int8_t, HERE Xor(z, x, y, 64)));  // TL 1681
  Lacks("uint8", WITH(uint8_t, HERE Duplicate(z, 1, 64)));  // TL 1628
  Lacks("8-bit", WITH(int8_t, HERE ShiftRight(z, x, 1, 64)));  // TL 1676
  Lacks("is given int8", WITH(int8_t, HERE Gather(z, x, o.At<uint32_t>(1), 0, 64)));  // TL 1614
  Lacks("is given uint32", WITH(float, HERE SetAtomicAdd<uint32_t>(), SetAtomicNone()));  // msSanitizer
  Works(WITH(uint16_t, Or(z, x, y, 64), Not(z, x, 64), Xor(z, x, y, 64), Gather(z, x, o.At<uint32_t>(1), 0, 64)));
  Works(WITH(bfloat16_t, Duplicate(z, 1, 64), SetAtomicAdd<bfloat16_t>(), SetAtomicNone()));
}

TEST(DeviceRules, ComparingAndSelecting) {
  Lacks("has only EQ", WITH(int32_t, HERE Compare(bytes, x, y, CMPMODE::LT, 64)));  // TL 1602
  Lacks("is given int16", WITH(int16_t, HERE Compare(bytes, x, y, CMPMODE::EQ, 128)));  // TL 1602
  Lacks("is given int32", WITH(int32_t, HERE Select(x, bytes, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64)));  // TL 1540
  Warns(Kind::kLimit, "160 bytes", WITH(float, HERE CompareScalar(bytes, x, 0.F, CMPMODE::GT, 40)));  // TL 741
  Warns(Kind::kLimit, "128 bytes", WITH(half, HERE Compare(bytes, x, y, CMPMODE::GT, 64)));  // TL 741
  Warns(Kind::kScratch, "8192 bytes", WITH(float, Fill(pipe, 8160), HERE Select(x, bytes, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64)));  // TL 1540
  Works(WITH(int32_t, Compare(bytes, x, y, CMPMODE::EQ, 64)));
  Works(WITH(float, Fill(pipe, 8192), Select(x, bytes, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64)));
  Works(WITH(float, Fill(pipe, 0), Select(x, bytes, x, y, SELMODE::VSEL_CMPMASK_SPR, 64)));
}

TEST(DeviceRules, Casts) {
  constexpr RoundMode kRint = RoundMode::CAST_RINT;  // All of these are from IR.
  Lacks("converts fp32 to int8", WITH(float, HERE Cast(o.At<int8_t>(1), x, kRint, 64)));
  Lacks("converts uint8 to fp32; Ascend910B1 converts uint8 to only fp16", WITH(float, HERE Cast(x, bytes, kRint, 64)));
  Lacks("converts fp16 to bf16", WITH(half, HERE Cast(o.At<bfloat16_t>(1), x, kRint, 64)));
  Lacks("converts int32 to bf16", WITH(int32_t, HERE Cast(o.At<bfloat16_t>(1), x, kRint, 64)));
  Lacks("converts int16 to int32", WITH(int16_t, HERE Cast(o.At<int32_t>(1), x, kRint, 64)));
  Lacks("converts int32 to int8", WITH(int32_t, HERE Cast(o.At<int8_t>(1), x, kRint, 64)));
  Lacks("converts uint32 to nothing", WITH(uint32_t, HERE Cast(o.At<float>(1), x, kRint, 64)));
  Lacks("converts fp16 to fp16", WITH(half, HERE Cast(y, x, kRint, 64)));  // TL 1707
  Lacks("rounds to odd", WITH(float, HERE Cast(o.At<int32_t>(1), x, RoundMode::CAST_ODD, 64)));
  Works(WITH(float, Cast(y, x, kRint, 64), Cast(o.At<half>(1), x, RoundMode::CAST_ODD, 64), Cast(o.At<int64_t>(1), x, kRint, 64)));
  const RuleBody from_int4 = WITH(half, HERE Cast(y, o.At<int4b_t>(0), RoundMode::CAST_NONE, 64));
  Works(from_int4);
  const Changed older([](Settings& settings) { settings.soc = FindSoc("Ascend310P3"); });
  Lacks("Ascend310P3 converts int4 to nothing", from_int4);  // llama.cpp 10556
}

TEST(DeviceRules, The950IsHeldToNoTypes) {
  const Changed product = OnThe950();
  Works(WITH(int32_t, Div(z, x, y, 64), Or(z, x, y, 64), Cast(o.At<int8_t>(1), x, RoundMode::CAST_NONE, 64)));
  Warns(Kind::kFlag, "V_V with id 0, from a pipe to itself", WITH(float, HERE SetFlag<HardEvent::V_V>(0), WaitFlag<HardEvent::V_V>(0)));  // TL 1458
}

TEST(DeviceRules, Limits) {
  const Gm<uint8_t> gm(4096 * 32);
  Warns(Kind::kLimit, "mask of 65 elements, but a repeat holds only 64", WITH(float, HERE Add(z, x, y, 65, 1, {})));
  Warns(Kind::kLimit, "holds only 64", WITH(half, HERE Cast(o.At<float>(1), x, RoundMode::CAST_NONE, 128, 1, {1, 1, 8, 4})));
  Warns(Kind::kLimit, "blockCount of 4096", WITH(float, HERE DataCopy(Scratch<uint8_t>(pipe, 4096 * 32), gm, {4096, 1, 0, 0})));  // IR
  Works(WITH(float, Add(z, x, y, 64, 1, {}), DataCopy(Scratch<uint8_t>(pipe, 4096 * 32), gm, {4095, 1, 0, 0})));
  Works(WITH(half, Add(z, x, y, 128, 1, {})));
}

TEST(DeviceRules, Overlap) {
  Warns(Kind::kOverlap, "starts at UB address 32", WITH(float, HERE Add(x[8], x, y, 512)));
  Warns(Kind::kOverlap, "overwrites", WITH(float, HERE Cast(x, o.At<half>(0), RoundMode::CAST_NONE, 512)));
  Warns(Kind::kOverlap, "on its source", WITH(float, HERE Silu(x, x, 64)));  // TL 1658
  Works(WITH(float, Add(x, x, x, 512), Add(x, x[8], y, 512), Add(x, x, x[256], 256), Sigmoid(x, x, 64), Silu(y, x, 64)));
  Works(WITH(float, Cast(o.At<half>(0), x, RoundMode::CAST_NONE, 512), Cast(x, o.At<half>(0)[512], RoundMode::CAST_NONE, 512)));
  Works(WITH(float, Add(x, x[64], x, 64, 8, {1, 1, 1, 0, 8, 0})));
}

TEST(DeviceRules, Scratch) {
  uint32_t most = 0, least = 0;
  GetSinMaxMinTmpSize(ge::Shape({64}), 4, false, most, least);
  Works(WITH(float, Sin(y, x, Scratch<uint8_t>(pipe, least), 64)));
  Warns(Kind::kScratch, "needs at least 256", WITH(float, HERE Sin(y, x, Scratch<uint8_t>(pipe, least - 32), 64)));
  GetSumMaxMinTmpSize(64, 4, false, most, least);
  Works(WITH(float, Fill(pipe, least), Sum(y, x, SumParams{4, 64, 64})));
  Warns(Kind::kScratch, "only 224 are left", WITH(float, Fill(pipe, least - 32), HERE Sum(y, x, SumParams{4, 64, 64})));  // TL 1523
  Warns(Kind::kScratch, "on top of an operand", WITH(float, HERE Sin(z, x, bytes, 64)));  // TL 1256
  Works(WITH(float, Sin(y, x, bytes, 64), Fill(pipe, 0), ClampMax(y, x, 1, 64)));  // TL 1496
}

TEST(DeviceRules, Flags) {
  constexpr HardEvent kEvent = HardEvent::V_MTE2;  // These are from msSanitizer.
  const auto wait_twice = [] { WaitFlag<kEvent>(0), WaitFlag<kEvent>(0); };
  Warns(Kind::kFlag, "leaves V_MTE2 with id 1 set", WITH(float, HERE SetFlag<kEvent>(1)));
  Warns(Kind::kFlag, "again", WITH(float, SetFlag<kEvent>(0), HERE SetFlag<kEvent>(0), wait_twice()));
  Works(WITH(float, SetFlag<kEvent>(0), Abs(y, x, 64), SetFlag<kEvent>(0), wait_twice()));
  Works(WITH(float, Order<kEvent>(), Order<kEvent>()));
  Finds(Kind::kUbBounds, "", 1, RuleKernel(WITH(float, SetFlag<kEvent>(0), HERE Abs(y, x, 1 << 20))));
}

TEST(DeviceRules, ArithmeticOnShortScalars) {
  Warns(Kind::kCompiler, "on half scalars", WITH(half, HERE y.SetValue(0, x.GetValue(0) * x.GetValue(1))));  // TL 1504
  Warns(Kind::kCompiler, "on half scalars", WITH(half, half sum = 0; HERE sum += 1.5F));  // TL 471
  Warns(Kind::kCompiler, "on bf16 scalars", WITH(bfloat16_t, HERE y.SetValue(0, x.GetValue(0) - x.GetValue(1))));
  Works(WITH(half, y.SetValue(0, static_cast<float>(x.GetValue(0)) * static_cast<float>(x.GetValue(1)))));
  EXPECT_EQ(half(1.5) * half(3), 4.5F);
}

TEST(DeviceRules, WithNoAutomaticSynchronisation) {
  const Gm<float> gm(64);
  const std::pair<std::string_view, RuleBody> faults[] = {
      {"earlier vector instruction", WITH(float, Duplicate(y, 1, 64), HERE Add(z, y, x, 64))},  // TL 1824
      {"writes UB bytes 4096", WITH(float, Duplicate(y, 1, 64), HERE Abs(y, x, 8))},
      {"earlier vector instruction", WITH(float, for (int i = 0; i < 2; ++i) HERE Add(y, y, x, 64))},
      {"nothing orders V_S", WITH(float, ReduceMax(y, x, z, 64), PipeBarrier<PIPE_V>(), HERE y.GetValue(0))},  // vllm-ascend 15181
      {"nothing orders MTE2_S", WITH(float, DataCopy(x, gm, 64), Order<HardEvent::MTE2_V>(), HERE x.GetValue(0))},  // TL 1346
      {"nothing orders S_V", WITH(float, x.SetValue(0, 1), HERE Abs(y, x, 64))},
      {"nothing orders S_MTE3", WITH(float, x.SetValue(0, 1), HERE DataCopy(gm, x, 64))},
      {"nothing orders V_S", WITH(float, Abs(y, x, 64), HERE x.SetValue(0, 1))}};
  for (const auto& [words, body] : faults) Works(body);
  const Changed strict([](Settings& settings) { settings.is_strict = true; });
  for (const auto& [words, body] : faults) Races(words, body);
  Works(WITH(float, Duplicate(y, 1, 64), PipeBarrier<PIPE_V>(), Add(z, y, x, 64)));
  Works(WITH(float, Abs(y, x, 64), Abs(z, x, 64), Abs(y[64], x, 64), Duplicate(x, 1, 64)));
  Works(WITH(float, Sin(y, x, bytes, 64), Cos(y[64], x, bytes, 64)));
  Works(WITH(float, ReduceMax(y, x, z, 64), Order<HardEvent::V_S>(), Muls(x, x, y.GetValue(0), 64)));
  Works(WITH(float, x.SetValue(0, 1), x.SetValue(1, x.GetValue(0)), Order<HardEvent::S_V>(), Abs(y, x, 64)));
}
// clang-format on

}  // namespace
}  // namespace foothill::test
