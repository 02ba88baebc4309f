// The small names that kernels lean on: helpers, constants, event ids, fields and pools.
#include "aicore/on_core.h"

namespace foothill::test {
namespace {

TEST(Printf, AnArgumentThatDoesNotSuitIsPrintedByItsOwnType) {
  testing::internal::CaptureStdout();
  RunBlocks(1, [] { AscendC::printf("%d is %3d%%, %s and %d\n", "size", 7, 2); });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "size is   7%, 2 and %d\n");
}

static_assert(ONE_BLK_SIZE == 32 && GetVecLen() == 256 && B32_BYTE_SIZE == sizeof(float));
static_assert(B32_DATA_NUM_PER_BLOCK == 8 && B32_DATA_NUM_PER_REPEAT == 64 &&
              ONE_REPEAT_FLOAT_SIZE == 64 && FULL_MASK + 1 == 0);
static_assert(IsSameType<half, half>::value && !IsSameType<half, bfloat16_t>::value);
static_assert(std::is_default_constructible_v<TBuf<TPosition::A1>> &&
                  std::is_default_constructible_v<TQue<TPosition::B1, 1>>,
              "a header may declare these for another kernel");
static_assert(g_coreType == AIV);

TEST(Language, DivisionsRoundUp) {
  for (uint32_t b = 1; b < 20; ++b) {
    for (uint32_t a = 0, wanted = 0; a < 100; ++a) {
      if (wanted * b < a) ++wanted;
      EXPECT_EQ(DivCeil(a, b), wanted);
      EXPECT_EQ(Ceil(a, b), wanted);
      EXPECT_EQ(CeilDivision(a, b), static_cast<int32_t>(wanted));
      EXPECT_EQ(AlignUp(a, b), wanted * b);
    }
  }
  EXPECT_EQ(DivCeil(UINT32_MAX, 2), 1U << 31);
  EXPECT_EQ(DivCeil(5, 0), 0U);
}

TEST(Language, AnEventIdIsTakenOnlyByAlloc) {
  OnCores(3, [] {
    EXPECT_EQ(GetBlockNum(), 3);
    TPipe pipe;
    EXPECT_EQ(GetTPipePtr(), &pipe);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_MTE2), EVENT_ID0);
    const TEventID first = pipe.AllocEventID<HardEvent::V_MTE2>();
    EXPECT_EQ(first, EVENT_ID0);
    EXPECT_EQ(pipe.AllocEventID<HardEvent::V_MTE2>(), EVENT_ID1);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_MTE2), EVENT_ID2);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::MTE3_V), EVENT_ID0);
    pipe.ReleaseEventID<HardEvent::V_MTE2>(first);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_MTE2), EVENT_ID0);
  });
}

template <HardEvent kEvent>
void ExpectJoins(pipe_t from, pipe_t to) {
  OnCore([=] {
    SetFlag<kEvent>(EVENT_ID2);
    wait_flag(from, to, EVENT_ID2);
  });
  Finds(Kind::kDeadlock, "no SetFlag", 1, [=] {
    set_flag(to, from, EVENT_ID2);
    HERE WaitFlag<kEvent>(EVENT_ID2);
  });
}

TEST(Language, AnEventJoinsThePipesInItsName) {
  ExpectJoins<HardEvent::V_MTE2>(PIPE_V, PIPE_MTE2);
  ExpectJoins<HardEvent::MTE3_V>(PIPE_MTE3, PIPE_V);
  ExpectJoins<HardEvent::MTE2_S>(PIPE_MTE2, PIPE_S);
  ExpectJoins<HardEvent::S_V>(PIPE_S, PIPE_V);
  ExpectJoins<HardEvent::V_S>(PIPE_V, PIPE_S);
}

TEST(Language, ParametersCanBeSetByField) {
  Gm<int32_t> in(Counting<int32_t>(16, 1));
  in.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  OnCore([&] {
    TPipe pipe;
    const auto x = Filled(pipe, Ints(128, -1));
    DataCopyParams rows;
    rows.blockCount = 2;
    rows.blockLen = 8;
    rows.srcStride = 4;
    rows.dstStride = 1;
    DataCopyPadParams padding;
    padding.isPad = true;
    padding.leftPadding = 1;
    padding.rightPadding = 2;
    padding.paddingValue = 77;
    DataCopyPad(x, in, rows, padding);
    EXPECT_EQ(Front(x, 5), (Ints{77, 1, 2, 77, 77}));
    EXPECT_EQ(Front(x[15], 6), (Ints{-1, 77, 4, 5, 77, 77}));

    const auto y = Filled(pipe, Counting<int32_t>(256));
    UnaryRepeatParams strides;
    strides.srcBlkStride = 2;
    strides.srcRepStride = 1;
    SetVectorMask<int32_t>(0, 1);
    ResetMask();
    Adds<int32_t, false>(x, y, 1000, MASK_PLACEHOLDER, 2, strides);
    for (int32_t i = 0; i < 128; ++i)
      EXPECT_EQ(x.GetValue(i), 1000 + i / 64 * 8 + i % 64 / 8 * 16 + i % 8);
  });
}

TEST(Language, ACopyTakesEmptyEnhancedParameters) {
  const Gm<int32_t> in(Counting<int32_t>(24));
  OnCore([&] {
    TPipe pipe;
    const auto x = Scratch<int32_t>(pipe, 16);
    DataCopy(x, in, DataCopyParams{2, 1, 1, 0}, {});
    EXPECT_EQ(Front(x[6], 4), (Ints{6, 7, 16, 17}));
  });
}

TEST(Language, TheUsersWorkspaceFollowsTheSystems) {
  const Gm<uint8_t> workspace(32);
  OnCore([&] {
    SetSysWorkspace(workspace.GetPhyAddr());
    const TPipe pipe;
    EXPECT_EQ(GetSysWorkSpacePtr(), workspace.GetPhyAddr());
    EXPECT_EQ(
        GetUserWorkspace(GetSysWorkSpacePtr()),
        workspace.GetPhyAddr(platform_ascendc::PlatformAscendC(nullptr).GetLibApiWorkSpaceSize()));
  });
}

TEST(Language, AFailedAssertionLogsAndStops) {
  testing::internal::CaptureStdout();
  Finds(Kind::kAssertion, "GetBlockIdx() == 0", 2, [] {
    marked_line = __LINE__ + 1;
    ASCENDC_ASSERT(GetBlockIdx() == 0, { KERNEL_LOG(KERNEL_ERROR, "in %d", GetBlockIdx()); });
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "in 1\n");
}

TEST(Language, PoolsThatShareLieOnOneAnother) {
  OnCore([] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pools[2];
    TBuf<QuePosition::VECCALC> buffers[2];
    pipe.InitBufPool(pools[0], 64);
    pipe.InitBufPool(pools[1], 64, pools[0]);
    for (int i = 0; i < 2; ++i) pools[i].InitBuffer(buffers[i], 64);
    const auto x = buffers[0].AllocTensor<float>();
    Duplicate(x, 5, 16);
    buffers[0].FreeTensor(x);
    EXPECT_EQ(Front(buffers[1].Get<float>(), 16), Floats(16, 5));
  });
}

}  // namespace
}  // namespace foothill::test
