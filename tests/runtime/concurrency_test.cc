#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "runtime/gate.h"

namespace foothill::test {
namespace {

// Uses a little of everything. Even rounds are small enough to run inline.
bool WorkOneRound(int round, aclrtStream shared) {
  const int64_t count = round % 2 == 0 ? 64 : 300000;
  const OwnStream own;
  const DeviceBytes x(ShrinkInput(count));
  const DeviceBytes y(static_cast<size_t>(4 * count));
  const DeviceBytes z(static_cast<size_t>(4 * count));
  aclrtEvent event = nullptr;
  return aclrtCreateEvent(&event) == 0 && LaunchShrink(x.data(), y.data(), count, shared) == 0 &&
         aclrtRecordEvent(event, shared) == 0 && aclrtStreamWaitEvent(own.get(), event) == 0 &&
         aclrtDestroyEvent(event) == 0 && LaunchShrink(y.data(), z.data(), count, own.get()) == 0 &&
         (round % 3 == 0 ? aclrtSynchronizeDevice() : aclrtSynchronizeStream(own.get())) == 0 &&
         z.Download() == ShrinkOutput(count);
}

TEST(Threads, ManyShareTheRuntimeAndAStream) {
  const OwnStream shared;
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      EXPECT_OK(aclrtSetDevice(0));
      for (int round = 0; round < 30; ++round) EXPECT_TRUE(WorkOneRound(round, shared.get()));
    });
  }
}

TEST(Threads, OnlyOneOfManyWinsAHandle) {
  for (int round = 0; round < 50; ++round) {
    void* memory = nullptr;
    aclrtStream stream = nullptr;
    ASSERT_OK(aclrtMalloc(&memory, 64, ACL_MEM_MALLOC_HUGE_FIRST));
    ASSERT_OK(aclrtCreateStream(&stream));
    std::atomic<int> successes = 0;
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        successes += (aclrtFree(memory) == 0 ? 1 : 0) + (aclrtDestroyStream(stream) == 0 ? 1 : 0);
      });
    }
    threads.clear();
    EXPECT_EQ(successes, 2);
  }
}

bool SucceedsInChild(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);  // turns a deadlock into a failure
    _exit(body() ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST(Fork, BothProcessesFinishWhatWasQueued) {
  constexpr int64_t kCount = 1 << 20;
  const OwnStream stream;
  const DeviceBytes x(ShrinkInput(kCount));
  const DeviceBytes y(4 * kCount);
  const DeviceBytes z(Bytes(4 * kCount));
  for (int i = 0; i < 50; ++i) EXPECT_OK(LaunchShrink(x.data(), y.data(), kCount, stream.get()));
  EXPECT_OK(LaunchShrink(y.data(), z.data(), kCount, stream.get()));
  // With a timeout the waiter runs nothing itself, so this needs a new worker in the child.
  const auto finishes = [&] {
    return aclrtSynchronizeStreamWithTimeout(stream.get(), 100000) == 0 &&
           z.Download() == ShrinkOutput(kCount) && WorkOneRound(1, stream.get());
  };
  EXPECT_TRUE(SucceedsInChild([&] { return finishes() && SucceedsInChild(finishes); }));
  EXPECT_TRUE(finishes());
}

TEST(Fork, FirstFinishesWorkOnMemoryThatTheChildMayNotKeep) {
  constexpr int64_t kCount = 1 << 20;
  const OwnStream stream;
  const DeviceBytes x(ShrinkInput(kCount));
  Bytes plain(32);
  for (int i = 0; i < 200; ++i) EXPECT_OK(LaunchShrink(x.data(), x.data(), kCount, stream.get()));
  EXPECT_OK(LaunchShrink(x.data(), plain.data(), 8, stream.get()));
  EXPECT_TRUE(SucceedsInChild([&] { return plain == ShrinkOutput(8); }));
}

// As when an exit handler that was registered before a dlopen of the library runs after its own.
TEST(ForkThenExit, WaitsStillEndOnceTheWorkersHaveStopped) {
  EXPECT_TRUE(SucceedsInChild([] {
    Stream::StopWorkers();
    return WorkOneRound(1, OwnStream().get());
  }));
}

// As from a signal handler.
TEST(ForkThenExit, AThreadCanExitFromWithinATask) {
  EXPECT_TRUE(SucceedsInChild([] {
    StreamOf(nullptr)->Submit({"exit", Stream::StopWorkers});
    return true;
  }));
}

TEST(Fork, WhileOtherThreadsAreBusy) {
#if defined(__SANITIZE_ADDRESS__)
  GTEST_SKIP() << "AddressSanitizer's own allocator can be locked at the fork";
#endif
  const OwnStream shared;
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&](const std::stop_token& stop) {
      EXPECT_OK(aclrtSetDevice(0));
      for (int round = 0; !stop.stop_requested(); ++round)
        EXPECT_TRUE(WorkOneRound(round, shared.get()));
    });
  }
  for (int round = 0; round < 60; ++round) {
    ASSERT_TRUE(SucceedsInChild([&] { return WorkOneRound(round, shared.get()); }));
  }
}

}  // namespace
}  // namespace foothill::test
