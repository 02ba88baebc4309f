// Each rule of the cube unit has a kernel that breaks it, and a look-alike that is left in peace.
#include "aicore/matrices.h"

namespace foothill::test {
namespace {

// All of these are written, and no pipe is busy with them.
struct CubeBuffers {
  explicit CubeBuffers(TPipe& pipe)
      : l1(Scratch<half, TPosition::A1>(pipe, 2048)),
        a(Scratch<half, TPosition::A2>(pipe, 2048)),
        b(Scratch<half, TPosition::B2>(pipe, 2048)),
        c(Scratch<float, TPosition::CO1>(pipe, 4096)),
        bias(Scratch<float, TPosition::C2>(pipe, 64)) {
    InitConstValue(l1, {1, 128, 0, 0});
    InitConstValue(a, {1, 8, 0, 0});
    InitConstValue(b, {1, 8, 0, 0});
    PipeBarrier<PIPE_ALL>();
    DataCopy(bias, l1.ReinterpretCast<float>(), {1, 4, 0, 0});
    Mmad(c, a, b, {64, 64, 16});
    PipeBarrier<PIPE_ALL>();
  }

  LocalTensor<half> l1, a, b;
  LocalTensor<float> c, bias;
};

using CubeBody = std::function<void(TPipe&, CubeBuffers&, const Gm<half>&, const Gm<float>&)>;
#define CUBE(...)                                                    \
  [&]([[maybe_unused]] TPipe& pipe, [[maybe_unused]] CubeBuffers& o, \
      [[maybe_unused]] const Gm<half>& in, [[maybe_unused]] const Gm<float>& out) { __VA_ARGS__; }

std::function<void()> KernelOf(const CubeBody& body) {
  return [body, in = std::make_shared<Gm<half>>(4096), out = std::make_shared<Gm<float>>(4096)] {
    TPipe pipe;
    CubeBuffers buffers(pipe);
    body(pipe, buffers, *in, *out);
  };
}

void Breaks(Kind kind, std::string_view words, const CubeBody& body,
            Severity severity = Severity::kError) {
  Finds(kind, words, kOneCube, KernelOf(body), severity);
}
void Keeps(const CubeBody& body) { OnCores(kOneCube, KernelOf(body)); }

const FixpipeParamsV220 kOneFractal(16, 16, 16, 16, false);
const LoadData2DParams kOnce(0, 1, 1, 0, 0, false, 0);
const LoadData2DParams kOnceTurned(0, 1, 1, 0, 0, true, 0);
const Nd2NzParams kSixteenSquare(1, 16, 16, 0, 16, 16, 1, 0);
constexpr Severity kWarns = Severity::kWarning;

// clang-format off
TEST(CubeRules, CapacitiesAndBounds) {
  Keeps(CUBE(Scratch<uint8_t, TPosition::B1>(pipe, 508 << 10), Scratch<uint8_t, TPosition::A2>(pipe, 60 << 10), Scratch<uint8_t, TPosition::CO1>(pipe, 112 << 10)));
  Breaks(Kind::kCubeCapacity, "of L1's 524288", CUBE(HERE Scratch<uint8_t, TPosition::B1>(pipe, (508 << 10) + 1)));
  Breaks(Kind::kCubeCapacity, "of L0A's 65536", CUBE(HERE Scratch<uint8_t, TPosition::A2>(pipe, 61 << 10)));
  Breaks(Kind::kCubeCapacity, "of L0B's 65536", CUBE(HERE Scratch<uint8_t, TPosition::B2>(pipe, 61 << 10)));
  Breaks(Kind::kCubeCapacity, "of L0C's 131072", CUBE(HERE Scratch<uint8_t, TPosition::CO1>(pipe, 113 << 10)));
  Breaks(Kind::kCubeCapacity, "the bias table has only 1024", CUBE(HERE LocalTensor<float>(TPosition::C2, 0, 257)));
  Keeps(CUBE(Mmad(Scratch<float, TPosition::CO1>(pipe, 32 * 16), o.a, o.b, {17, 16, 16})));
  Breaks(Kind::kCubeBounds, "0 to 2048 of a buffer of 1088 bytes in L0C", CUBE(HERE Mmad(Scratch<float, TPosition::CO1>(pipe, 17 * 16), o.a, o.b, {17, 16, 16})));
}

TEST(CubeRules, PositionsAndCores) {
  Breaks(Kind::kPosition, "has A in L0B", CUBE(HERE Mmad(o.c, o.b, o.b, {16, 16, 16})));
  Breaks(Kind::kPosition, "has its bias in L0C", CUBE(HERE Mmad(o.c, o.a, o.b, o.c, {16, 16, 16, 0, false, false})));
  Breaks(Kind::kPosition, "has its source in L0A", CUBE(HERE LoadData(o.b, o.a, kOnce)));
  Breaks(Kind::kPosition, "cannot go from L0A to GM", CUBE(HERE DataCopy(in, o.a, 256)));
  Breaks(Kind::kPosition, "it must be in the UB", CUBE(HERE o.l1.GetValue(0)));
  Breaks(Kind::kPosition, "needs a vector core", CUBE(HERE Duplicate(Scratch<half>(pipe, 16), 0, 16)));
  const auto fill = [](isa::Site site = isa::Here()) { TPipe pipe; InitConstValue(Scratch<half, TPosition::A1>(pipe, 16), {1, 1, 0, 0}, site); };
  Finds(Kind::kPosition, "needs a cube core", 1, [&] { HERE fill(); });
  Finds(Kind::kPosition, "if ASCEND_IS_AIC", kOneMixed, [&] { HERE fill(); }, kWarns);
  OnCores(kOneMixed, [&] { if ASCEND_IS_AIC fill(); });
  Finds(Kind::kPosition, "has an operand in L1", 1, [] { TPipe pipe; HERE Duplicate(Scratch<half, TPosition::A1>(pipe, 16), 0, 16); });
}

TEST(CubeRules, UnwrittenBytes) {
  const auto half_written = [](TPipe& pipe, CubeBuffers& o, const Gm<half>& in, const LocalTensor<half>& to, const LoadData2DParams& load) {
    const auto l1 = Scratch<half, TPosition::A1>(pipe, 256);
    DataCopy(l1, in, 128);
    PipeBarrier<PIPE_ALL>(), LoadData(to, l1, load), PipeBarrier<PIPE_ALL>();
    return o.c;
  };
  const auto send = [](const Gm<float>& out, const LocalTensor<float>& c, int m, int n, isa::Site site = isa::Here()) {
    PipeBarrier<PIPE_ALL>(), Fixpipe(out, c, FixpipeParamsV220(n, m, 16, 16, false), site);
  };
  Keeps(CUBE(Mmad(half_written(pipe, o, in, o.a, kOnce), o.a, o.b, {16, 16, 16}), send(out, o.c, 8, 16)));
  Breaks(Kind::kUninitialized, "come from L1", CUBE(Mmad(half_written(pipe, o, in, o.a, kOnce), o.a, o.b, {16, 16, 16}); HERE send(out, o.c, 9, 16)));
  Keeps(CUBE(Mmad(half_written(pipe, o, in, o.b, kOnce), o.a, o.b, {16, 16, 16}), send(out, o.c, 16, 8)));
  Breaks(Kind::kUninitialized, "come from L1", CUBE(Mmad(half_written(pipe, o, in, o.b, kOnce), o.a, o.b, {16, 16, 16}); HERE send(out, o.c, 16, 9)));
  Breaks(Kind::kUninitialized, "come from L1", CUBE(Mmad(half_written(pipe, o, in, o.b, kOnceTurned), o.a, o.b, {16, 16, 9}); HERE send(out, o.c, 1, 1)));
  Breaks(Kind::kUninitialized, "the rest of B's last fractals", CUBE(HERE Mmad(half_written(pipe, o, in, o.b, kOnceTurned), o.a, o.b, {16, 16, 8}), send(out, o.c, 16, 16)), kWarns);
  Keeps(CUBE(Mmad(o.c, o.a, o.b, {16, 16, 8}), send(out, o.c, 16, 16)));
  Breaks(Kind::kUninitialized, "come from L0C", CUBE(o.c = Scratch<float, TPosition::CO1>(pipe, 256), Mmad(o.c, o.a, o.b, {16, 16, 16, true, 0, 0, 0, 0}); HERE send(out, o.c, 16, 16)));
  Breaks(Kind::kUninitialized, "come from C2", CUBE(Mmad(o.c, o.a, o.b, Scratch<float, TPosition::C2>(pipe, 16), {16, 16, 16, 0, false, false}); HERE send(out, o.c, 16, 16)));
  Keeps(CUBE(Mmad(o.c, Scratch<half, TPosition::A2>(pipe, 256), o.b, {1, 1, 1})));
}

TEST(CubeRules, Fractals) {
  const auto bytes = [](const LocalTensor<half>& tensor) { return tensor.ReinterpretCast<int8_t>(); };
  Breaks(Kind::kFractal, "only for 16-bit types", CUBE(HERE LoadData(bytes(o.b), bytes(o.l1), kOnceTurned)));
  Keeps(CUBE(LoadDataWithTranspose(bytes(o.b), bytes(o.l1), {0, 2, 1, 1, 0})));
  Breaks(Kind::kFractal, "in the same place", CUBE(HERE LoadDataWithTranspose(bytes(o.b), bytes(o.l1), {0, 2, 1, 0, 0})), kWarns);
  // A is 32 by 64 bytes, so its rows of fractals are two long, and not four.
  const auto load = [&](CubeBuffers& o, const Gm<half>& in, int row_length) {
    DataCopy(bytes(o.l1), in.ReinterpretCast<int8_t>(), Nd2NzParams(1, 32, 64, 0, 64, 32, 1, 0));
    PipeBarrier<PIPE_ALL>();
    for (int i = 0; i < 2; ++i) LoadData(bytes(o.a)[512 * row_length * i], bytes(o.l1), {i, row_length, row_length == 2 ? 2 : 1, 0, 0, false, 0});
    PipeBarrier<PIPE_ALL>();
    return bytes(o.a);
  };
  Keeps(CUBE(Mmad(o.c.ReinterpretCast<int32_t>(), load(o, in, 2), bytes(o.b), {32, 16, 64})));
  Breaks(Kind::kFractal, "as 2 fractals along M by 2 along K", CUBE(HERE Mmad(o.c.ReinterpretCast<int32_t>(), load(o, in, 4), bytes(o.b), {32, 16, 64})), kWarns);
  Breaks(Kind::kFractal, "loaded as elements of 8", CUBE(load(o, in, 2); HERE Mmad(o.c, o.a, o.b, {16, 16, 16})), kWarns);
  Breaks(Kind::kUnsupportedType, "float16 by float16 into int32", CUBE(HERE Mmad(o.c.ReinterpretCast<int32_t>(), o.a, o.b, {16, 16, 16})));
}

TEST(CubeRules, FixpipeTakesWholeFractals) {
  Keeps(CUBE(Fixpipe(out, o.c, FixpipeParamsV220(20, 20, 32, 20, false))));
  Breaks(Kind::kAlignment, "20 for srcStride", CUBE(HERE Fixpipe(out, o.c, FixpipeParamsV220(20, 20, 20, 20, false))));
  Breaks(Kind::kAlignment, "20 for nSize", CUBE(HERE Fixpipe<float, float, CFG_NZ>(out, o.c, FixpipeParamsV220(20, 32, 32, 64, false))));
  Breaks(Kind::kBadArgument, "its quantPre makes float32", CUBE(HERE Fixpipe(in, o.c, kOneFractal)), kWarns);
}

TEST(CubeRules, PipesAreOrderedByFlagsOrUnitFlags) {
  Keeps(CUBE(DataCopy(o.l1, in, 256), Order<HardEvent::MTE2_MTE1>(), LoadData(o.a, o.l1, kOnce), Order<HardEvent::MTE1_M>(), Mmad(o.c, o.a, o.b, {16, 16, 16}), Order<HardEvent::M_FIX>(), Fixpipe(out, o.c, kOneFractal)));
  Breaks(Kind::kPipeRace, "nothing orders M_FIX", CUBE(Mmad(o.c, o.a, o.b, {16, 16, 16}), Order<HardEvent::FIX_M>(); HERE Fixpipe(out, o.c, kOneFractal)));
  FixpipeParamsV220 flagged = kOneFractal;
  flagged.unitFlag = 3;
  Keeps(CUBE(for (int i = 0; i < 2; ++i) Mmad(o.c, o.a, o.b, {16, 16, 16, 3, false, true}), Fixpipe(out, o.c, flagged)));
  const auto twice = [](CubeBuffers& o, int n, bool has_barrier, isa::Site site = isa::Here()) {
    Mmad(o.c, o.a, o.b, {32, n, 16});
    if (has_barrier) PipeBarrier<PIPE_M>();
    Mmad(o.c, o.a, o.b, {32, n, 16, 0, false, false}, site);
  };
  Keeps(CUBE(twice(o, 80, false)));
  Keeps(CUBE(twice(o, 64, true)));
  Breaks(Kind::kPipeRace, "only 8 result fractals", CUBE(HERE twice(o, 64, false)), kWarns);
}

TEST(CubeRules, AQueueInL1IsFilledByFixpipeAndKept) {
  Keeps(CUBE(
    TQue<TPosition::B1, 1> queue;
    pipe.InitBuffer(queue, 1, 512);
    for (int i = 0; i < 2; ++i) {
      const auto l1 = queue.AllocTensor<half>();
      Fixpipe<half, float, CFG_NZ>(l1, o.c, FixpipeParamsV220(16, 16, 16, 16, false, F322F16, 0, 1, 0, 0, 0));
      for (int use = 0; use < 2; ++use) queue.EnQue(l1), LoadData(o.b, queue.DeQue<half>(), kOnce);
      queue.FreeTensor(l1);
    }));
}

// `source` and `target` pick the operands that a fault is then put into.
struct CubeInstruction {
  const char* text;
  int line;
  LocalTensor<half> CubeBuffers::*source;
  LocalTensor<half> CubeBuffers::*target;
  CubeBody run;
};
#define ROW(SOURCE, TARGET, ...) CubeInstruction{#__VA_ARGS__, __LINE__, SOURCE, TARGET, CUBE(__VA_ARGS__)}

TEST(EveryCubeInstruction, IsSeenByEveryCheck) {
  using B = CubeBuffers;
  const CubeInstruction all[] = {
      ROW(nullptr, &B::l1, DataCopy(o.l1, in, 256)),
      ROW(nullptr, &B::l1, DataCopy(o.l1, in, kSixteenSquare)),
      ROW(nullptr, &B::l1, InitConstValue(o.l1, {1, 16, 0, 1})),
      ROW(nullptr, &B::a, InitConstValue(o.a, {1, 1, 0, 1})),
      ROW(nullptr, &B::b, LoadData(o.b, in, kOnce)),
      ROW(&B::l1, nullptr, DataCopy(in, o.l1, 256)),
      ROW(&B::l1, &B::a, LoadData(o.a, o.l1, kOnce)),
      ROW(&B::l1, &B::b, LoadData(o.b, o.l1, kOnceTurned)),
      ROW(&B::l1, &B::b, LoadDataWithTranspose(o.b, o.l1, {0, 1, 1, 0, 0})),
      ROW(&B::l1, nullptr, DataCopy(o.bias, o.l1, {1, 1, 0, 0})),
      ROW(&B::a, nullptr, Mmad(o.c, o.a, o.b, {16, 16, 16})),
      ROW(&B::b, nullptr, Mmad(o.c, o.a, o.b, {16, 16, 16})),
      ROW(nullptr, &B::l1, Fixpipe(o.l1, o.c, FixpipeParamsV220(16, 16, 16, 16, false, F322F16, 0, 1, 0, 0, 0))),
  };
  for (const CubeInstruction& each : all) {
    SCOPED_TRACE(each.text);
    const auto expect = [&](Kind kind, const CubeBody& spoil) {
      Breaks(kind, "", CUBE(marked_line = each.line, spoil(pipe, o, in, out), each.run(pipe, o, in, out)));
    };
    Keeps(each.run);
    for (const auto operand : {each.source, each.target}) {
      if (operand == nullptr) continue;
      expect(Kind::kCubeBounds, CUBE(o.*operand = (o.*operand)[2048]));
      expect(Kind::kAlignment, CUBE(o.*operand = (o.*operand)[operand == &B::l1 ? 8 : 128]));
    }
    if (each.source != nullptr) expect(Kind::kPipeRace, CUBE(InitConstValue(o.*each.source, {1, 1, 0, 0})));
    if (each.target == &B::l1) expect(Kind::kPipeRace, CUBE(LoadData(o.a, o.l1, kOnce)));
    if (each.target != nullptr && each.target != &B::l1) expect(Kind::kPipeRace, CUBE(Mmad(o.c, o.a, o.b, {16, 16, 16})));
  }
  Breaks(Kind::kAlignment, "1024-byte boundary", CUBE(HERE Mmad(o.c[128], o.a, o.b, {16, 16, 16})));
  Breaks(Kind::kAlignment, "64-byte boundary", CUBE(HERE Fixpipe(out, o.c[8], kOneFractal)));
  Breaks(Kind::kCubeBounds, "in L0C", CUBE(HERE Fixpipe(out, o.c[4080], kOneFractal)));
  Breaks(Kind::kGmBounds, "Fixpipe writes", CUBE(HERE Fixpipe(out[4000], o.c, kOneFractal)));
  Breaks(Kind::kGmBounds, "DataCopy reads", CUBE(HERE DataCopy(o.l1, in[5000], kSixteenSquare)));
}
#undef ROW

TEST(CrossCoreRules, AFlagCoversOnlyItsOwnPipe) {
  const Gm<float> shared(256);
  const auto kernel = [&](pipe_t pipe_of_flag, bool waits_first) {
    return [=, &shared] {
      TPipe pipe;
      if ASCEND_IS_AIC {
        HERE Fixpipe(shared, CubeBuffers(pipe).c, kOneFractal);
        ffts_cross_core_sync(pipe_of_flag, 1 | 2 << 4);
      } else {
        if (waits_first) CrossCoreWaitFlag(0);
        DataCopy(Scratch<float>(pipe, 256), shared, 256);
        if (!waits_first) CrossCoreWaitFlag(0);
      }
    };
  };
  OnCores(kOneMixed, kernel(PIPE_FIX, true));
  const Finding finding = Finds(Kind::kCoreRace, "block 0's vector core 0 reads", kOneMixed, kernel(PIPE_MTE2, true));
  EXPECT_EQ(finding.core, "cube core");
  Finds(Kind::kCoreRace, "CrossCoreSetFlag", kOneMixed, kernel(PIPE_FIX, false));
}

TEST(CrossCoreRules, FlagsPairUp) {
  const auto kernel = [](int sets_by_first, int sets_by_second, int waits) {
    return [=] {
      const int sets = g_coreType == AIC ? 0 : GetSubBlockIdx() == 0 ? sets_by_first : sets_by_second;
      for (int i = 0; i < sets; ++i) waits < sets ? (HERE CrossCoreSetFlag<2, PIPE_MTE3>(3)) : CrossCoreSetFlag<2, PIPE_MTE3>(3);
      for (int i = 0; g_coreType == AIC && i < waits; ++i) waits > sets_by_second ? (HERE CrossCoreWaitFlag(3)) : CrossCoreWaitFlag(3);
    };
  };
  OnCores(kOneMixed, kernel(4, 4, 4));
  Finds(Kind::kDeadlock, "no core is left to set", kOneMixed, kernel(0, 0, 1));
  Finds(Kind::kDeadlock, "block 0's vector core 1 never sets", kOneMixed, kernel(1, 0, 1));
  Finds(Kind::kFlag, "cube core lacks 2 waits", kOneMixed, kernel(3, 3, 1), kWarns);
  Finds(Kind::kDeadlock, "runs only 72 at once", {25, isa::KernelType::kOneToTwo}, [] { HERE SyncAll<false>(); });
  Finds(Kind::kBadArgument, "from 0 to 15", kOneCube, [] { HERE CrossCoreSetFlag<0, PIPE_FIX>(16); });
}
// clang-format on
#undef CUBE

TEST(Boundary, RefusesAKernelOfAnotherVersion) {
  OnCore([] { isa::RequireBoundary(isa::kBoundaryVersion); });
  const std::string text =
      Reports(RunBlocks(1, [] { isa::RequireBoundary(isa::kBoundaryVersion + 1); }));
  EXPECT_NE(text.find("compile it again"), std::string::npos) << text;
}

}  // namespace
}  // namespace foothill::test
