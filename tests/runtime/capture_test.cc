#include "runtime/gate.h"

namespace foothill::test {
namespace {

constexpr auto kMode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;

bool IsCapturing(aclrtStream stream) {
  aclmdlRICaptureStatus status{};
  EXPECT_OK(aclmdlRICaptureGetInfo(stream, &status, nullptr));
  return status == ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE;
}

int CopyOn(aclrtStream stream, void* to, const void* from, size_t size) {
  return aclrtMemcpyAsync(to, size, from, size, ACL_MEMCPY_DEFAULT, stream);
}

TEST(Capture, RecordsWithoutRunningAndEachReplayReadsTheLatestData) {
  const OwnStream stream;
  const DeviceBytes in(ShrinkInput(8));
  const DeviceBytes out(Bytes(32, 9));
  aclmdlRI graph = nullptr;
  ASSERT_OK(aclmdlRICaptureBegin(stream.get(), kMode));
  {
    const DeviceBytes freed_before_the_replay(32);
    EXPECT_OK(LaunchShrink(in.data(), freed_before_the_replay.data(), 8, stream.get()));
    EXPECT_OK(CopyOn(stream.get(), out.data(), freed_before_the_replay.data(), 32));
  }
  ASSERT_OK(aclmdlRICaptureEnd(stream.get(), &graph));
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_EQ(out.Download(), Bytes(32, 9));

  EXPECT_OK(aclmdlRIExecuteAsync(graph, stream.get()));
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_EQ(out.Download(), ShrinkOutput(8));

  const OwnStream other;
  EXPECT_OK(CopyOn(other.get(), in.data(), Repeated(-3, 0.125F, 8).data(), 32));
  Gate gate(other.get());
  EXPECT_OK(aclmdlRIExecuteAsync(graph, other.get()));
  EXPECT_OK(aclmdlRIDestroy(graph));
  gate.Open();
  EXPECT_OK(aclrtSynchronizeStream(other.get()));
  EXPECT_EQ(out.Download(), Repeated(-3, 0, 8));
  EXPECT_FAILS(aclmdlRIExecuteAsync(graph, nullptr), ACL_ERROR_RT_INVALID_HANDLE,
               "not a live graph");
}

TEST(Capture, AStreamThatWaitsForItsEventJoinsIt) {
  const OwnStream first;
  const OwnStream second;
  const DeviceBytes bytes(Bytes(2));
  aclrtEvent event = nullptr;
  aclmdlRI graph = nullptr;
  ASSERT_OK(aclrtCreateEvent(&event));
  ASSERT_OK(aclmdlRICaptureBegin(first.get(), kMode));
  EXPECT_OK(aclrtMemsetAsync(bytes.data(), 1, 5, 1, first.get()));
  EXPECT_OK(aclrtRecordEvent(event, first.get()));
  EXPECT_FALSE(IsCapturing(second.get()));
  EXPECT_OK(aclrtStreamWaitEvent(second.get(), event));
  EXPECT_TRUE(IsCapturing(second.get()));
  EXPECT_OK(CopyOn(second.get(), bytes.data() + 1, bytes.data(), 1));
  EXPECT_FAILS(aclmdlRICaptureEnd(second.get(), &graph), ACL_ERROR_RT_STREAM_NOT_CAPTURED, "begun");
  ASSERT_OK(aclmdlRICaptureEnd(first.get(), &graph));
  EXPECT_FALSE(IsCapturing(second.get()));
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_EQ(bytes.Download(), Bytes(2));
  EXPECT_OK(aclmdlRIExecuteAsync(graph, first.get()));
  EXPECT_OK(aclrtSynchronizeStream(first.get()));
  EXPECT_EQ(bytes.Download(), Bytes(2, 5));
  EXPECT_OK(aclmdlRIDestroy(graph));
  EXPECT_OK(aclrtDestroyEvent(event));
}

TEST(Capture, EndsWithTheStreamThatBeganIt) {
  aclrtStream origin = nullptr;
  const OwnStream joined;
  aclrtEvent event = nullptr;
  aclmdlRI graph = nullptr;
  ASSERT_OK(aclrtCreateStream(&origin));
  ASSERT_OK(aclrtCreateEvent(&event));
  ASSERT_OK(aclmdlRICaptureBegin(origin, kMode));
  EXPECT_OK(aclmdlRICaptureGetInfo(origin, nullptr, &graph));
  EXPECT_OK(aclrtRecordEvent(event, origin));
  EXPECT_FAILS(aclrtSynchronizeEvent(event), ACL_ERROR_RT_STREAM_CAPTURED, "does not run");
  EXPECT_OK(aclrtStreamWaitEvent(joined.get(), event));
  EXPECT_OK(aclrtDestroyStream(origin));
  EXPECT_FALSE(IsCapturing(joined.get()));
  EXPECT_OK(aclmdlRIDestroy(graph));
  EXPECT_OK(aclrtDestroyEvent(event));
}

TEST(Capture, RefusesWhatNeedsTheWorkToRun) {
  const OwnStream stream;
  const DeviceBytes byte(1);
  uint8_t plain = 0;
  aclmdlRI graph = nullptr;
  constexpr int kCaptured = ACL_ERROR_RT_STREAM_CAPTURED;
  ASSERT_OK(aclmdlRICaptureBegin(stream.get(), kMode));
  EXPECT_FAILS(aclmdlRICaptureBegin(stream.get(), kMode), kCaptured, "already");
  EXPECT_FAILS(aclrtSynchronizeStream(stream.get()), kCaptured, "does not run");
  EXPECT_FAILS(CopyOn(stream.get(), &plain, byte.data(), 1), kCaptured, "aclrtMallocHost");
  EXPECT_OK(aclmdlRICaptureGetInfo(stream.get(), nullptr, &graph));
  EXPECT_FAILS(aclmdlRIExecuteAsync(graph, nullptr), kCaptured, "still being captured");
  EXPECT_OK(aclmdlRIDestroy(graph));
  EXPECT_FALSE(IsCapturing(stream.get()));
}

}  // namespace
}  // namespace foothill::test
