#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "runtime/gate.h"

namespace foothill::test {
namespace {

struct Look {
  const uint8_t* byte;
  int seen = -1;
  pthread_t thread{};
};

void TakeLook(void* argument) {
  Look& look = *static_cast<Look*>(argument);
  look.seen = *look.byte;
  look.thread = pthread_self();
}

TEST(Callback, RunsOnItsThreadBetweenTheWorkAroundIt) {
  const OwnStream stream;
  const DeviceBytes byte(Bytes{1});
  Look look{byte.data()};
  std::thread reporter([] { EXPECT_OK(aclrtProcessReport(-1)); });
  const pthread_t thread = reporter.native_handle();
  EXPECT_OK(aclrtSubscribeReport(thread, stream.get()));
  Gate gate(stream.get());
  EXPECT_OK(aclrtMemsetAsync(byte.data(), 1, 2, 1, stream.get()));
  EXPECT_OK(aclrtLaunchCallback(TakeLook, &look, ACL_CALLBACK_BLOCK, stream.get()));
  EXPECT_OK(aclrtMemsetAsync(byte.data(), 1, 3, 1, stream.get()));
  gate.Open();
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_EQ(look.seen, 2);
  EXPECT_EQ(look.thread, thread);
  reporter.join();
}

TEST(Callback, OnlyABlockingOneHoldsTheStreamUp) {
  const OwnStream stream;
  const uint8_t byte = 7;
  Look first{&byte};
  Look second{&byte};
  ASSERT_OK(aclrtSubscribeReport(pthread_self(), stream.get()));
  EXPECT_OK(aclrtLaunchCallback(TakeLook, &first, ACL_CALLBACK_NO_BLOCK, stream.get()));
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_OK(aclrtLaunchCallback(TakeLook, &second, ACL_CALLBACK_BLOCK, stream.get()));
  EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(stream.get(), 1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
               "busy");
  EXPECT_OK(aclrtProcessReport(-1));
  EXPECT_EQ(std::pair(first.seen, second.seen), std::pair(7, -1));
  EXPECT_OK(aclrtProcessReport(-1));
  EXPECT_EQ(second.seen, 7);
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_FAILS(aclrtProcessReport(1), ACL_ERROR_RT_REPORT_TIMEOUT, "no callback");
}

TEST(Callback, OneThatNobodyRunsEndsWithItsStream) {
  aclrtStream stream = nullptr;
  ASSERT_OK(aclrtCreateStream(&stream));
  ASSERT_OK(aclrtSubscribeReport(1, stream));
  EXPECT_OK(aclrtLaunchCallback(TakeLook, nullptr, ACL_CALLBACK_BLOCK, stream));
  EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(stream, 20), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
               "busy");
  EXPECT_OK(aclrtDestroyStreamForce(stream));
}

TEST(Callback, AHostFunctionNeedsNoThread) {
  const OwnStream stream;
  const DeviceBytes byte(Bytes{1});
  Look look{byte.data()};
  Gate gate(stream.get());
  EXPECT_OK(aclrtMemsetAsync(byte.data(), 1, 2, 1, stream.get()));
  EXPECT_OK(aclrtLaunchHostFunc(stream.get(), TakeLook, &look));
  EXPECT_OK(aclrtMemsetAsync(byte.data(), 1, 3, 1, stream.get()));
  gate.Open();
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_EQ(look.seen, 2);
}

TEST(Callback, AForkDoesNotWaitForEverForOne) {
  const OwnStream stream;
  int status = -1;
  const auto forks = [](void* result) {
    const pid_t child = fork();
    if (child == 0) _exit(7);
    waitpid(child, static_cast<int*>(result), 0);
  };
  EXPECT_OK(aclrtLaunchHostFunc(stream.get(), forks, &status));
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_EQ(WEXITSTATUS(status), 7);
}

TEST(Callback, AStreamHasOneThread) {
  const OwnStream stream;
  const auto launch = [&](aclrtCallback function) {
    return aclrtLaunchCallback(function, nullptr, ACL_CALLBACK_BLOCK, stream.get());
  };
  EXPECT_FAILS(launch(TakeLook), ACL_ERROR_RT_STREAM_NO_CB_REG, "aclrtSubscribeReport");
  EXPECT_OK(aclrtSubscribeReport(1, stream.get()));
  EXPECT_FAILS(launch(nullptr), ACL_ERROR_INVALID_PARAM, "fn is null");
  EXPECT_FAILS(aclrtSubscribeReport(2, stream.get()), ACL_ERROR_RT_STREAM_SUBSCRIBE, "already");
  EXPECT_FAILS(aclrtUnSubscribeReport(2, stream.get()), ACL_ERROR_RT_THREAD_SUBSCRIBE, "another");
  EXPECT_OK(aclrtUnSubscribeReport(1, stream.get()));
  EXPECT_FAILS(launch(TakeLook), ACL_ERROR_RT_STREAM_NO_CB_REG, "no thread");
}

}  // namespace
}  // namespace foothill::test
