// A waived fault is silent, and the kernel goes on without harming the process.
#include <random>

#include "aicore/on_core.h"

namespace foothill::test {
namespace {

constexpr auto kJunk = static_cast<int32_t>(0xCDCDCDCD);

Settings Without(Kind kind) { return {.checks = ~SetOf(kind)}; }

TEST(Waiver, NamesAKindAndTheEndOfAPath) {
  const auto covers = [](std::string_view text, std::string_view path) {
    return ParseWaiver(text).value_or(Waiver{Kind::kLeak}).Covers(Kind::kQueue, path, 12);
  };
  for (const char* text : {"Queue", "queue@add.cpp", "queue@add.cpp:12", "queue@./k/add.cpp:12"})
    EXPECT_TRUE(covers(text, "/src/x/../k/add.cpp")) << text;
  EXPECT_TRUE(covers("queue@/src/k/add.cpp:12", "../k/add.cpp"));
  for (const char* text : {"leak", "queue@dd.cpp", "queue@add.cpp:1", "queue@j/add.cpp:12"})
    EXPECT_FALSE(covers(text, "/src/k/add.cpp")) << text;
  for (const char* text :
       {"", "queues", "queue@", "queue@:3", "queue@a:", "queue@a:0", "queue@a:1x"})
    EXPECT_FALSE(ParseWaiver(text)) << text;
  for (const KindFacts& facts : Kinds()) EXPECT_TRUE(ParseWaiver(facts.name)) << facts.name;
}

TEST(Waiver, HoldsOnlyAtItsLine) {
  const GlobalTensor<int32_t> unset;
  const WithSettings settings({.waivers = {{Kind::kGmBounds, "waivers_test.cc", __LINE__ + 2}}});
  Finds(Kind::kGmBounds, "writes 4 bytes", 1, [&] {
    unset.SetValue(1, 1);
    HERE unset.SetValue(1, 1);
  });
}

TEST(Waiver, OutsideAnAllocationReadsGiveJunkAndWritesGoNowhere) {
  const WithSettings settings(Without(Kind::kGmBounds));
  const Gm<int32_t> gm(Counting<int32_t>(8));
  Ints on_host(64, 5);
  OnCore([&] {
    TPipe pipe;
    const auto x = Scratch<int32_t>(pipe, 64);
    DataCopy(x, gm, 64);
    EXPECT_EQ(Front(x, 8), Counting<int32_t>(8));
    EXPECT_EQ(x.GetValue(63), kJunk);
    PipeBarrier<PIPE_ALL>();
    SetAtomicAdd<int32_t>();
    DataCopy(gm, x, 64);
    SetAtomicNone();
    GlobalTensor<int32_t> foreign;
    foreign.SetGlobalBuffer(on_host.data());
    DataCopy(foreign, x, 64);
    foreign(1) = 9;
    const int32_t& other = foreign(2);
    foreign(3) = 9;
    EXPECT_EQ(other, kJunk);
    EXPECT_EQ(foreign.GetValue(1), kJunk);
  });
  EXPECT_EQ(gm.Values(), (Ints{0, 2, 4, 6, 8, 10, 12, 14}));
  EXPECT_EQ(on_host, Ints(64, 5));
}

TEST(Waiver, BuffersAndAccessesMayPassTheEndOfTheUb) {
  const WithSettings settings({.checks = ~(SetOf(Kind::kUbCapacity) | SetOf(Kind::kUbBounds))});
  OnCore([] {
    TPipe pipe;
    const auto x = Scratch<int32_t>(pipe, 196608 / 4);
    const auto spare = Scratch<int32_t>(pipe, 8);
    Duplicate(x[196608 / 4 - 8], 3, 64);
    EXPECT_EQ(x.GetValue(196608 / 4 - 1), 3);
    spare.SetValue(7, 4);
    EXPECT_EQ(x.GetValue(196608 / 4 + 7), 4);
    EXPECT_EQ(spare.GetValue(8), kJunk);
    spare.SetValue(1 << 30, 1);
    spare(1 << 30) = 2;
    EXPECT_EQ(spare.GetValue(1 << 30), kJunk);
  });
}

TEST(Waiver, AMisusedQueueStillHandsOutItsBuffer) {
  const WithSettings settings({.checks = ~(SetOf(Kind::kQueue) | SetOf(Kind::kPipeRace))});
  OnCore([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    TQue<TPosition::VECIN, 1> other;
    pipe.InitBuffer(queue, 1, 32);
    pipe.InitBuffer(other, 1, 32);
    queue.AllocTensor<int32_t>().SetValue(0, 7);
    LocalTensor<int32_t> again = queue.AllocTensor<int32_t>();
    other.FreeTensor(again);
    EXPECT_TRUE(queue.HasIdleBuffer());
    EXPECT_EQ(again.GetValue(0), 7);
    EXPECT_EQ(queue.DeQue<int32_t>().GetValue(0), 7);
  });
}

TEST(Waiver, TheKernelGoesOnPastAWaitAnAssertionAndABadArgument) {
  const WithSettings settings(
      {.checks = ~(SetOf(Kind::kDeadlock) | SetOf(Kind::kAssertion) | SetOf(Kind::kBadArgument))});
  const Gm<int32_t> gm(32);
  OnCores(2, [&] {
    WaitFlag<HardEvent::V_MTE2>(0);
    if (GetBlockIdx() == 0) SyncAll();
    ASSERT(GetBlockIdx() > 5);
    SetFlag<HardEvent::V_MTE2>(99);
    gm.SetValue(16 * GetBlockIdx(), 1);
    Trap();
  });
  EXPECT_EQ(gm.Values()[0] + gm.Values()[16], 2);
}

TEST(Waiver, OurOwnKernelsKeepTheirAssertions) {
  const WithSettings settings(Without(Kind::kAssertion));
  const auto body = [] { ASSERT(GetBlockIdx() > 5); };
  EXPECT_EQ(
      checks::Inspect({.name = "own", .launched = {}, .body = body, .is_users = false}).size(), 1);
}

// The sanitizers watch this too.
TEST(Waiver, WildKernelsTouchNothingThatIsNotTheirs) {
  const WithSettings settings({.checks = SetOf(Kind::kLeak)});
  const Gm<int32_t> gm(64);
  std::mt19937_64 random(14);
  const auto wild = [&] { return static_cast<int64_t>(random()) >> (38 + random() % 25); };
  // Memory of ours that is no allocation, which the wild offsets below start from.
  const Ints on_host(1 << 12, 5);
  int rounds = 0;
  OnCore([&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 2, 256);
    GlobalTensor<int32_t> foreign;
    foreign.SetGlobalBuffer(const_cast<int32_t*>(on_host.data()));
    for (; rounds < 400; ++rounds) {
      LocalTensor<int32_t> x = random() % 2 == 0 ? queue.AllocTensor<int32_t>()
                                                 : Scratch<int32_t>(pipe, wild() % 100000);
      DataCopy(x[wild()], gm[wild()], wild());
      Adds(x[wild()], x[wild()], 1, wild());
      DataCopy(foreign[random() % 4096], x[wild()], wild() % 4096);
      x(wild()) = x.GetValue(wild());
      random() % 2 == 0 ? queue.FreeTensor(x) : (void)queue.EnQue(x);
    }
  });
  EXPECT_EQ(rounds, 400);
  EXPECT_EQ(on_host, Ints(1 << 12, 5));
}

}  // namespace
}  // namespace foothill::test
