// Blocks together: barriers, printing, failure, and the launch routes.
#include <set>
#include <thread>

#include "aicore/core.h"
#include "aicore/on_core.h"
#include "tikicpulib.h"

namespace foothill::test {
namespace {

TEST(Grid, BarriersHoldWithAnyNumberOfThreads) {
  for (const int threads : {1, 2, 5}) {
    const WithSettings settings({.threads = threads});
    const Gm<int32_t> cells(48 * 16);
    OnCores(48, [&] {
      for (int32_t round = 1; round <= 3; ++round) {
        cells.SetValue(16 * GetBlockIdx(), round);
        SyncAll();
        EXPECT_EQ(cells.GetValue(16 * (47 - GetBlockIdx())), round);
        SyncAll();
      }
    });
  }
}

TEST(Grid, FlagsPassAValueDownTheBlocks) {
  const Gm<int32_t> value(8);
  const Gm<int32_t> flags(8);
  OnCores(6, [&] {
    const int64_t block = GetBlockIdx();
    if (block < 5) IBWait(flags, {}, block + 1, 0);
    value.SetValue(0, static_cast<int32_t>(10 * value.GetValue(0) + block));
    IBSet(flags, {}, block, 0);
  });
  EXPECT_EQ(value.Values()[0], 543210);
}

TEST(Grid, ALongChainOfFlagsIsOrdered) {
  const Gm<int32_t> value(8);
  OnCores(1000, [&] {
    if (GetBlockIdx() > 0) IBWait(value, {}, GetBlockIdx() - 1, 0);
    value.SetValue(0, value.GetValue(0) + 1);
    IBSet(value, {}, GetBlockIdx(), 0);
  });
  EXPECT_EQ(value.Values()[0], 1000);
}

TEST(Grid, OneGroupWaitsForAnother) {
  const Gm<int32_t> cells(64);
  const auto meet = [&](uint32_t arrivers) {
    return [&cells, arrivers] {
      GroupBarrier<PipeMode::MTE3_MODE> barrier(nullptr, arrivers, 5);
      const auto block = static_cast<uint32_t>(GetBlockIdx());
      if (block >= 5) return cells.SetValue(16 * (block - 5), 7), barrier.Arrive(block - 5);
      HERE barrier.Wait(block);
      EXPECT_EQ(cells.GetValue(0) + cells.GetValue(16), 14);
    };
  };
  OnCores(7, meet(2));
  Finds(Kind::kDeadlock, "3 blocks to arrive, but number 2 never", 7, meet(3));
}

TEST(Grid, CrossCoreFlagsAreABarrierInTwoHalves) {
  const Gm<int32_t> cells(6 * 16);
  OnCores(6, [&] {
    for (int32_t round = 1; round <= 2; ++round) {
      cells.SetValue(16 * GetBlockIdx(), round);
      CrossCoreSetFlag<0, PIPE_MTE3>(3);
      CrossCoreWaitFlag(3);
      EXPECT_EQ(cells.GetValue(16 * (5 - GetBlockIdx())), round);
      CrossCoreSetFlag<0, PIPE_MTE3>(4);
      CrossCoreWaitFlag(4);
    }
  });
}

TEST(Grid, BlocksCanTakeTurnsInOrder) {
  const Gm<int32_t> value(8);
  OnCores(6, [&] {
    InitDetermineComputeWorkspace(value, {});
    WaitPreBlock(value, {});
    value.SetValue(0, static_cast<int32_t>(10 * value.GetValue(0) + GetBlockIdx()));
    NotifyNextBlock(value, {});
  });
  EXPECT_EQ(value.Values()[0], 12345);
}

TEST(Grid, TheMostBlocksNeedACoreForEachThreadOnly) {
  std::mutex mutex;
  std::set<const void*> cores;
  std::vector<int> runs(65535);
  OnCores(65535, [&] {
    const std::lock_guard lock(mutex);
    ++runs[GetBlockIdx()];
    cores.insert(aicore::Core::Current());
  });
  EXPECT_EQ(std::ranges::count(runs, 1), 65535);
  EXPECT_LE(std::ssize(cores), CurrentSettings().threads);
}

TEST(Grid, PrintsInBlockOrder) {
  testing::internal::CaptureStdout();
  OnCores(3, [] {
    AscendC::printf("%d:", GetBlockIdx());
    SyncAll();
    PRINTF(" %s %.1f\n", "half", half(1.5));
    TPipe pipe;
    if (GetBlockIdx() == 2) DumpTensor(Filled(pipe, Ints{4, -5}), 7, 2);
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "0: half 1.5\n1: half 1.5\n2: half 1.5\nDumpTensor: desc=7, block=2, addr=0x0, "
            "data_type=int32, position=UB, dump_size=2\n[4, -5]\n");
}

TEST(Grid, AFaultIsCountedOnceAtTheLowestBlock) {
  const Finding found = Finds(Kind::kAssertion, "failed: block 3", 10, [] {
    HERE ascendc_assert(GetBlockIdx() < 3, "block %d\n", GetBlockIdx());
  });
  EXPECT_EQ(found.block, 3);
  EXPECT_EQ(found.count, 7);
}

TEST(Grid, AKernelCannotCatchItsFault) {
  Finds(Kind::kAssertion, "Trap", 1, [] {
    try {
      HERE Trap();
    } catch (...) {
      ADD_FAILURE();
    }
  });
  EXPECT_NE(Reports(RunBlocks(1, [] { throw std::runtime_error("oops"); }))
                .find("threw an exception: oops"),
            std::string::npos);
}

void StoreIndex(GM_ADDR out, int32_t base) {
  GlobalTensor<int32_t> cells;
  cells.SetGlobalBuffer(reinterpret_cast<int32_t*>(out));
  cells.SetValue(16 * GetBlockIdx(), base + static_cast<int32_t>(GetBlockIdx()));
}

int Chevrons(int64_t blocks, aclrtStream stream, const void* out) {
  return isa::MakeTypedLaunch<int>{isa::Chevrons("StoreIndex", nullptr, blocks, nullptr, stream),
                                   0}(StoreIndex)(out, 10);
}

TEST(Launch, AFaultFailsTheNextSynchroniseOnce) {
  const Gm<int32_t> out(32);
  EXPECT_OK(Chevrons(4, nullptr, out.GetPhyAddr()));
  EXPECT_FAILS(
      aclrtSynchronizeStream(nullptr), ACL_ERROR_RT_AICORE_EXCEPTION,
      "gm-bounds: SetValue writes 4 bytes outside device memory, 64 bytes past the end of an "
      "allocation of 128 bytes (in kernel StoreIndex, block 3)");
  EXPECT_OK(Chevrons(2, nullptr, out.GetPhyAddr()));
  EXPECT_OK(aclrtSynchronizeStream(nullptr));
  EXPECT_EQ(out.Values()[16], 11);
}

TEST(Launch, RefusesABadNumberOfBlocks) {
  for (const int64_t blocks : {0, 65536}) {
    EXPECT_FAILS(Chevrons(blocks, nullptr, nullptr), ACL_ERROR_INVALID_PARAM, "from 1 to 65535");
    EXPECT_FAILS(aclrtSynchronizeStream(nullptr), ACL_ERROR_RT_AICORE_EXCEPTION, "from 1 to 65535");
  }
}

TEST(Launch, QueuedWorkKeepsFreedMemoryAlive) {
  aclrtStream stream = nullptr;
  ASSERT_OK(aclrtCreateStream(&stream));
  EXPECT_OK(Chevrons(40, stream, DeviceBytes(8 << 20).data()));
  EXPECT_OK(aclrtDestroyStream(stream));
}

TEST(Launch, TheCpuRouteRunsAtOnceAndEndsTheProgramOnAFault) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto* out = static_cast<int32_t*>(GmAlloc(128));
  ICPU_RUN_KF(StoreIndex, 2, out, 20);
  EXPECT_EQ(out[16], 21);
  EXPECT_EXIT(ICPU_RUN_KF(StoreIndex, 4, out, 20), testing::ExitedWithCode(1),
              "grid_test.cc:[0-9]+: error: gm-bounds");
  GmFree(out);
}

}  // namespace
}  // namespace foothill::test
