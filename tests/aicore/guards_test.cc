// The faults that stop a block, and their legal look-alikes.
#include <random>

#include "aicore/on_core.h"

namespace foothill::test {
namespace {

TEST(GmBounds, Faults) {
  const Gm<float> gm(20);
  const auto with = [](auto body) {
    return [body] {
      TPipe pipe;
      const auto x = Filled(pipe, Floats(64));  // apart, as a fault runs no destructors
      body(x);
    };
  };
  Finds(Kind::kGmBounds, "writes bytes 0 to 160 of an allocation of 80", 1,
        with([&](auto x) { HERE DataCopy(gm, x, 40); }));
  Finds(Kind::kGmBounds, "writes bytes 0 to 132", 1, with([&](auto x) {
          HERE DataCopyPad(gm, x, DataCopyExtParams{1, 132, 0, 0, 0});
        }));
  Finds(Kind::kGmBounds, "writes 48 bytes past", 1, with([&](auto x) { HERE DataCopy(gm, x, 32); }),
        Severity::kWarning);
  Finds(
      Kind::kGmBounds, "writes 4 bytes past", 1, [&] { HERE gm.SetValue(20, 1); },
      Severity::kWarning);
  // Ascend's own samples round their last copy up, and count on aclrtMalloc to do the same.
  Finds(Kind::kGmBounds, "writes 16 bytes past", 1, with([&](auto x) { HERE DataCopy(gm, x, 24); }),
        Severity::kWarning);
  Finds(Kind::kGmBounds, "reads bytes 0 to 160", 1,
        with([&](auto x) { HERE DataCopy(x, gm, 40); }));
  Finds(Kind::kGmBounds, "reads 48 bytes past", 1, with([&](auto x) { HERE DataCopy(x, gm, 32); }),
        Severity::kWarning);

  GlobalTensor<float> other;
  const auto read = [&] { HERE other.GetValue(0); };
  Finds(Kind::kGmBounds, "null pointer", 1, read);
  float on_host = 0;
  other.SetGlobalBuffer(&on_host);
  Finds(Kind::kGmBounds, "not device memory", 1, read);
  other = GlobalTensor<float>(Gm<float>(8));
  Finds(Kind::kGmBounds, "was freed", 1, read);
}

TEST(GmBounds, TheCountGivenToSetGlobalBufferIsNoBound) {
  const Gm<float> gm(64);
  OnCore([&] {
    TPipe pipe;
    GlobalTensor<float> part;
    part.SetGlobalBuffer(gm.GetPhyAddr(), 8);
    DataCopy(Scratch<float>(pipe, 64), part, 64);
  });
}

TEST(UbBounds, Faults) {
  Finds(Kind::kUbBounds, "writes bytes 32 to 68 of a buffer of 64", 1, [] {
    TPipe pipe;
    const auto x = Scratch<float>(pipe, 16);
    Scratch<float>(pipe, 16);
    HERE Duplicate(x[8], 0, 9);
  });
  Finds(Kind::kUbBounds, "reads bytes 400", 1, [] {
    TPipe pipe;
    const auto x = Filled(pipe, Floats(16));
    const auto offsets = Filled(pipe, std::vector<uint32_t>{400});
    HERE Gather(x, x, offsets, 0, 1);
  });
  Finds(Kind::kUbBounds, "no buffer", 1, [] { HERE LocalTensor<float>().GetValue(0); });
}

TEST(UbBounds, ViewsAndCastsWithinABufferAreFine) {
  OnCore([] {
    TPipe pipe;
    auto x = Scratch<float>(pipe, 16);
    x.SetSize(2);
    Duplicate(x[8].ReinterpretCast<half>(), 0, 16);
  });
}

TEST(UbBounds, TurnedOffByNameItMakesTheUbFlat) {
  const auto overrun = [](int64_t offset) {
    return [offset] {
      TPipe pipe;
      const auto x = Filled(pipe, Ints(8, 1));
      const auto next = Filled(pipe, Ints(8, 2));
      HERE Adds(x[offset], x[offset], 10, 24);
      EXPECT_EQ(Front(next, 8), Ints(8, 12));
      EXPECT_EQ(x.GetValue(1000), static_cast<int32_t>(0xCDCDCDCD));
    };
  };
  {
    const WithSettings settings({.checks = ~SetOf(Kind::kUbBounds)});
    OnCore(overrun(0));
  }
  const WithSettings settings({.checks = 0});
  Finds(Kind::kUbBounds, "of a buffer of 32 bytes", 1, overrun(0));
}

TEST(UbCapacity, FaultsAndLookAlikes) {
  Finds(Kind::kUbCapacity, "needs 98336 bytes, but only 98304 of the UB's 196608 are left", 1, [] {
    TPipe pipe;
    TBuf<> buffers[2];
    pipe.InitBuffer(buffers[0], 98304);
    HERE pipe.InitBuffer(buffers[1], 98305);
  });
  Finds(Kind::kUbCapacity, "scratch", 1, [] {
    TPipe pipe;
    const auto x = Scratch<float>(pipe, 49152);
    HERE Tanh(x, x, 8);
  });
  OnCore([] {
    TPipe pipe;
    Scratch<uint8_t>(pipe, 196608);
    pipe.Reset();
    Scratch<uint8_t>(pipe, 196608);
  });
  const WithSettings larger(OnSoc("Ascend950PR"));
  OnCore([] {
    TPipe pipe;
    Scratch<uint8_t>(pipe, 253952);
  });
}

std::function<void()> WithQueue(void (*body)(TQue<TPosition::VECIN, 1>& queue,
                                             LocalTensor<float> held)) {
  return [body] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 2, 64);
    body(queue, queue.AllocTensor<float>());
  };
}

TEST(Queue, FaultsAndLookAlikes) {
  using In = TQue<TPosition::VECIN, 1>;
  using Tensor = LocalTensor<float>;
  Finds(Kind::kQueue, "empty", 1, WithQueue([](In& queue, Tensor) { HERE queue.DeQue<float>(); }));
  Finds(Kind::kQueue, "no free buffer; the queue has 2", 1, WithQueue([](In& queue, Tensor) {
          queue.AllocTensor<float>();
          HERE queue.AllocTensor<float>();
        }));
  Finds(Kind::kQueue, "depth of 1", 1, WithQueue([](In& queue, Tensor x) {
          queue.EnQue(queue.AllocTensor<float>());
          HERE queue.EnQue(x);
        }));
  Finds(Kind::kQueue, "already free", 1, WithQueue([](In& queue, Tensor x) {
          queue.FreeTensor(x);
          HERE queue.FreeTensor(x);
        }));
  Finds(Kind::kQueue, "after FreeTensor", 1, WithQueue([](In& queue, Tensor x) {
          queue.FreeTensor(x);
          HERE Duplicate(x, 0, 8);
        }));
  OnCore(WithQueue([](In& queue, Tensor x) { queue.EnQue(x); }));  // and never freed
}

TEST(Deadlock, Faults) {
  Finds(Kind::kDeadlock, "MTE2_V with id 1", 1, [] {
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    HERE WaitFlag<HardEvent::MTE2_V>(EVENT_ID1);
  });
  Finds(Kind::kDeadlock, "only 3 of them", 4, [] {
    if (GetBlockIdx() != 2) HERE SyncAll();
  });
  Finds(Kind::kDeadlock, "runs only 48 at once", 49, [] { HERE SyncAll(); });
  const Gm<int32_t> flags(8);
  Finds(Kind::kDeadlock, "no IBSet", 2, [&] { HERE IBWait(flags, {}, 1 - GetBlockIdx(), 0); });
  Finds(Kind::kDeadlock, "polled", 2, [&] {
    while (HERE flags.GetValue(0) == 0) continue;
  });
}

TEST(Deadlock, ABlockThatFailedIsTheOnlyNews) {
  Finds(Kind::kAssertion, "", 4, [] {
    HERE ASSERT(GetBlockIdx() != 1);
    SyncAll();
  });
}

TEST(Deadlock, ALongLoopOverOneTableIsNoPolling) {
  const Gm<float> table(8);
  OnCore([&] {
    TPipe pipe;
    const auto x = Filled(pipe, Floats(64));
    for (int i = 0; i < 200000; ++i) Muls(x, x, table.GetValue(0), 64);
  });
}

TEST(Deadlock, BlocksThatPollFarApartGiveWay) {
  const WithSettings settings(
      {.threads = 1, .checks = ~(SetOf(Kind::kCoreRace) | SetOf(Kind::kDeadlock))});
  const Gm<int32_t> flags(40 * 1024);
  OnCores(40, [&] {
    flags.SetValue(1024 * GetBlockIdx(), 1);
    for (int seen = 0; seen < 40;) {
      seen = 0;
      for (int block = 0; block < 40; ++block) seen += flags.GetValue(1024 * block);
    }
  });
}

TEST(Deadlock, PrimedFlagsAreFine) {
  OnCore([] {
    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    for (int i = 0; i < 100; ++i) {
      wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
      set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    }
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  });
}

// Under the sanitizers this shows that nothing strays. The canaries show it everywhere.
TEST(Guards, WildArgumentsNeverGetOut) {
  const Gm<float> gm(300);
  const Gm<float> canaries(Floats(300, 3));
  std::mt19937_64 random(1);
  int64_t stopped = 0;
  for (int round = 0; round < 3000; ++round) {
    const auto any = [&] {
      return static_cast<int64_t>(random() % 4 == 0 ? random() >> random() % 64 : random() % 9);
    };
    const auto near = [&] { return random() % 4 == 0 ? (random() | 1ULL << 50) : random() % 40; };
    stopped += std::ssize(RunBlocks(1, [&] {
      TPipe pipe;
      const auto x = Scratch<float>(pipe, 256)[any()];
      const auto y = Scratch<float>(pipe, 256)[any()];
      uint64_t kept = 0;
      const uint32_t shapes[] = {static_cast<uint32_t>(any()), static_cast<uint32_t>(any()), 1};
      switch (round % 10) {
        case 0:
          return Add(x, y, x, any(), any(), {any(), any(), any(), any(), any(), any()});
        case 1:
          return DataCopy(gm[near()], x, {any(), any(), any(), any()});
        case 2:
          return DataCopyPad(x, gm[near()], DataCopyExtParams{any(), any(), any(), any(), 0},
                             {true, any(), any(), 0});
        case 3:
          return Cast(x.ReinterpretCast<half>(), y, RoundMode::CAST_ODD, any(), any(),
                      {any(), any(), any(), any()});
        case 4:
          return Select(x, y, x, y, static_cast<SELMODE>(any() % 3), any(), any(), {});
        case 5:
          return Compare(x, y, y, CMPMODE::LT, any());
        case 6:
          return GatherMask(x, y, y, true, any(), {any(), any(), any(), any()}, kept);
        case 7:
          return WholeReduceMax(x, y, any(), any(), any(), any(), any());
        case 8:
          return Broadcast<float, 2, 1>(x, y, shapes, std::array{shapes[0], 1U}.data());
        default:
          return Gather(x, y, y.ReinterpretCast<uint32_t>(), any(), any());
      }
    }));
  }
  EXPECT_GT(stopped, 1000);
  EXPECT_EQ(canaries.Values(), Floats(300, 3));
}

TEST(Guards, NorDoThoseOfTheLibrary) {
  std::mt19937_64 random(2);
  int64_t stopped = 0;
  for (int round = 0; round < 3000; ++round) {
    const auto any = [&] {
      return static_cast<int64_t>(random() % 6 == 0 ? random() >> random() % 64 : random() % 3 * 8);
    };
    stopped += std::ssize(RunBlocks(1, [&] {
      TPipe pipe;
      const auto x = Scratch<half>(pipe, 1024)[2 * (any() % (int64_t{1} << 62))];
      const auto y = Scratch<half>(pipe, 1024)[any()];
      const auto offsets = Filled(pipe, std::vector<uint32_t>(128, 4 * (any() % UINT32_MAX)));
      const uint32_t shape[] = {static_cast<uint32_t>(any()), static_cast<uint32_t>(any())};
      const uint16_t lengths[] = {8, static_cast<uint16_t>(any()), 0, static_cast<uint16_t>(any())};
      switch (round % 10) {
        case 0:
          return Scatter(x, y, offsets, any(), any(), any(), any());
        case 1:
          return Gatherb(x, y, offsets, any(), {any(), any()});
        case 2:
          return Transpose(x, y, {},
                           {any(), any(), any(), any(), TransposeType::TRANSPOSE_NCHW2NHWC});
        case 3:
          return Sort<half, true>(x, y, offsets, y, any() / 8);
        case 4:
          return MrgSort4(x, {y, y, y, x}, {lengths, false, 15, any()});
        case 5:
          return ReduceMax<half, Pattern::Reduce::RA>(x, y, shape, any() == 0);
        case 6:
          return CumSum(x, y, y, {any(), any()});
        case 7:
          return SoftMax(x, y, y, y, {}, {any(), any(), any(), any()});
        case 8:
          return LayerNorm(x, x, y, y, y, x, 0, {shape[0], shape[1], shape[1], lengths[1]});
        default:
          return Cast(x.ReinterpretCast<int4b_t>(), y, RoundMode::CAST_RINT, any());
      }
    }));
  }
  EXPECT_GT(stopped, 1000);
}

}  // namespace
}  // namespace foothill::test
