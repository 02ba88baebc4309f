#include <thread>

#include "runtime/gate.h"

namespace foothill::test {
namespace {

// A decode of zeros, which are no HANS stream.
int LaunchFailure(aclrtStream stream) {
  const DeviceBytes zeros(Bytes(32768));
  const DeviceBytes out(65536);
  const TensorHandle part = MakeTensor(zeros.data(), ACL_BF16, {16384});
  return Launch(
      kHansDecode,
      {part.get(), part.get(), part.get(), MakeTensor(zeros.data(), ACL_INT32, {256}).get(), false,
       MakeTensor(out.data(), ACL_BF16, {32768}).get()},
      stream);
}

bool IsBusy(aclrtStream stream) {
  aclrtStreamStatus status{};
  EXPECT_OK(aclrtStreamQuery(stream, &status));
  return status == ACL_STREAM_STATUS_NOT_READY;
}

class OwnEvent {
 public:
  OwnEvent() { EXPECT_OK(aclrtCreateEventWithFlag(&handle_, ACL_EVENT_TIME_LINE)); }
  ~OwnEvent() { EXPECT_OK(aclrtDestroyEvent(handle_)); }
  OwnEvent(const OwnEvent&) = delete;
  OwnEvent& operator=(const OwnEvent&) = delete;

  aclrtEvent get() const { return handle_; }

  bool IsPending() const {
    aclrtEventStatus status{};
    aclrtEventRecordedStatus recorded{};
    EXPECT_OK(aclrtQueryEvent(handle_, &status));
    EXPECT_OK(aclrtQueryEventStatus(handle_, &recorded));
    EXPECT_EQ(status == ACL_EVENT_STATUS_NOT_READY,
              recorded == ACL_EVENT_RECORDED_STATUS_NOT_READY);
    return status == ACL_EVENT_STATUS_NOT_READY;
  }

 private:
  aclrtEvent handle_ = nullptr;
};

TEST(Stream, LaunchesReturnBeforeTheirWorkRunsAndKeepTheirOrder) {
  const OwnStream stream;
  const DeviceBytes x(ShrinkInput(8));
  const DeviceBytes y(Bytes(32, 1));
  const DeviceBytes z(Bytes(32, 1));
  Gate gate(stream.get());
  EXPECT_OK(LaunchShrink(x.data(), y.data(), 8, stream.get()));
  EXPECT_OK(
      aclrtMemcpyAsync(z.data(), 32, y.data(), 32, ACL_MEMCPY_DEVICE_TO_DEVICE, stream.get()));
  EXPECT_OK(aclrtMemsetAsync(y.data(), 32, 9, 32, stream.get()));
  EXPECT_TRUE(IsBusy(stream.get()));
  EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(stream.get(), 1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
               "still busy");
  EXPECT_EQ(y.Download(), Bytes(32, 1));
  gate.Open();
  EXPECT_OK(aclrtSynchronizeStreamWithTimeout(stream.get(), -1));
  EXPECT_FALSE(IsBusy(stream.get()));
  EXPECT_EQ(z.Download(), ShrinkOutput(8));
  EXPECT_EQ(y.Download(), Bytes(32, 9));
}

TEST(Stream, WorkFinishesWithoutAnyoneWaitingAndWhileAnotherStreamIsStuck) {
  constexpr int64_t kCount = 1 << 20;
  const OwnStream stuck;
  const OwnStream stream;
  const Gate gate(stuck.get());
  const DeviceBytes x(ShrinkInput(kCount));
  EXPECT_OK(LaunchShrink(x.data(), x.data(), kCount, stream.get()));
  while (IsBusy(stream.get())) std::this_thread::yield();
  EXPECT_TRUE(SameBytes(x.Download(), ShrinkOutput(kCount)));
}

TEST(Stream, QueuedWorkKeepsFreedMemoryAlive) {
  for (const int64_t count : {16, 1 << 20}) {
    const OwnStream stream;
    const DeviceBytes out(static_cast<size_t>(4 * count));
    Gate gate(stream.get());
    {
      const DeviceBytes x(ShrinkInput(count));
      const DeviceBytes y(static_cast<size_t>(4 * count));
      const auto bytes = static_cast<size_t>(4 * count);
      EXPECT_OK(LaunchShrink(x.data(), y.data(), count, stream.get()));
      EXPECT_OK(aclrtMemcpyAsync(out.data(), bytes, y.data(), bytes, ACL_MEMCPY_DEVICE_TO_DEVICE,
                                 stream.get()));
    }
    for (int i = 0; i < 300; ++i) DeviceBytes(Bytes(64, 0xFF));  // would reuse it, if it were free
    gate.Open();
    EXPECT_OK(aclrtSynchronizeStream(stream.get()));
    EXPECT_TRUE(SameBytes(out.Download(), ShrinkOutput(count)));
  }
}

TEST(Stream, PlainHostMemoryIsFinishedWithOnReturn) {
  constexpr size_t kBytes = 1 << 22;
  const OwnStream stream;
  const DeviceBytes device(kBytes);
  EXPECT_OK(aclrtMemcpyAsync(device.data(), kBytes, Bytes(kBytes, 7).data(), kBytes,
                             ACL_MEMCPY_HOST_TO_DEVICE, stream.get()));
  Bytes back(kBytes);
  EXPECT_OK(aclrtMemcpyAsync(back.data(), kBytes, device.data(), kBytes, ACL_MEMCPY_DEVICE_TO_HOST,
                             stream.get()));
  EXPECT_TRUE(SameBytes(back, Bytes(kBytes, 7)));
}

TEST(Stream, AFailureShowsOnceAtTheNextSynchronise) {
  const OwnStream stream;
  const OwnEvent before;
  const OwnEvent after;
  const DeviceBytes x(ShrinkInput(8));
  const std::function<int()> waits[] = {
      [&] { return aclrtSynchronizeStream(stream.get()); },
      [&] { return aclrtSynchronizeStreamWithTimeout(stream.get(), 600000); },
      [&] { return aclrtSynchronizeEvent(after.get()); },
      aclrtSynchronizeDevice,
  };
  for (const auto& wait : waits) {
    EXPECT_OK(aclrtRecordEvent(before.get(), stream.get()));
    EXPECT_OK(LaunchFailure(stream.get()));
    EXPECT_OK(LaunchShrink(x.data(), x.data(), 8, stream.get()));
    EXPECT_OK(aclrtRecordEvent(after.get(), stream.get()));
    EXPECT_OK(aclrtSynchronizeEvent(before.get()));
    EXPECT_OK(aclrtSynchronizeStream(nullptr));
    EXPECT_FAILS(wait(), ACL_ERROR_RT_AICORE_EXCEPTION, "aclnnHansDecode failed");
    EXPECT_OK(wait());
  }
  EXPECT_EQ(x.Download(), ShrinkOutput(8));
}

TEST(Stream, AFailureAfterAnEventThatWasWaitedForIsNotLost) {
  const OwnStream stream;
  const OwnEvent between;
  EXPECT_OK(LaunchFailure(stream.get()));
  EXPECT_OK(aclrtRecordEvent(between.get(), stream.get()));
  EXPECT_OK(LaunchFailure(stream.get()));
  EXPECT_FAILS(aclrtSynchronizeEvent(between.get()), ACL_ERROR_RT_AICORE_EXCEPTION, "HansDecode");
  EXPECT_FAILS(aclrtSynchronizeStream(stream.get()), ACL_ERROR_RT_AICORE_EXCEPTION, "HansDecode");
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
}

TEST(Stream, AFailureReachesTheStreamsThatWaitedForIt) {
  aclrtStream failing = nullptr;
  ASSERT_OK(aclrtCreateStreamWithConfig(&failing, 0, ACL_STREAM_FAST_LAUNCH));
  const OwnEvent event;
  Gate gate(nullptr);  // so the wait is reached only after the failure has been reported
  EXPECT_OK(LaunchFailure(failing));
  EXPECT_OK(aclrtRecordEvent(event.get(), failing));
  EXPECT_OK(aclrtStreamWaitEvent(nullptr, event.get()));
  EXPECT_FAILS(aclrtDestroyStream(failing), ACL_ERROR_RT_AICORE_EXCEPTION, "HansDecode");
  gate.Open();
  EXPECT_FAILS(aclrtSynchronizeStream(nullptr), ACL_ERROR_RT_AICORE_EXCEPTION, "HansDecode");
}

TEST(Stream, OneDeviceSynchroniseCoversTheFailuresOfAllStreams) {
  const OwnStream stream;
  EXPECT_OK(LaunchFailure(stream.get()));
  EXPECT_OK(LaunchFailure(nullptr));
  EXPECT_FAILS(aclrtSynchronizeDevice(), ACL_ERROR_RT_AICORE_EXCEPTION, "HansDecode");
  EXPECT_OK(aclrtSynchronizeDevice());
}

TEST(Stream, DestroyingRunsQueuedWorkUnlessForced) {
  for (const bool force : {false, true}) {
    const OwnStream holder;
    const OwnEvent held;
    aclrtStream stream = nullptr;
    ASSERT_OK(aclrtCreateStream(&stream));
    const DeviceBytes x(ShrinkInput(8));
    Gate gate(holder.get());
    EXPECT_OK(aclrtRecordEvent(held.get(), holder.get()));
    EXPECT_OK(aclrtStreamWaitEvent(stream, held.get()));
    EXPECT_OK(LaunchShrink(x.data(), x.data(), 8, stream));
    const OwnEvent done;
    EXPECT_OK(aclrtRecordEvent(done.get(), stream));
    EXPECT_OK(aclrtStreamWaitEvent(nullptr, done.get()));
    if (!force) gate.Open();
    EXPECT_OK(force ? aclrtDestroyStreamForce(stream) : aclrtDestroyStream(stream));
    EXPECT_EQ(x.Download(), force ? ShrinkInput(8) : ShrinkOutput(8));
    float ms = 0;
    EXPECT_EQ(aclrtSynchronizeEvent(done.get()), force ? ACL_ERROR_RT_EVENT_NOT_COMPLETE : 0);
    EXPECT_EQ(aclrtEventElapsedTime(&ms, done.get(), done.get()),
              force ? ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID : 0);
    EXPECT_EQ(aclrtSynchronizeStream(nullptr), force ? ACL_ERROR_RT_AICORE_EXCEPTION : 0);
  }
}

TEST(Stream, DeadHandlesStayDead) {
  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
  ASSERT_OK(aclrtCreateStream(&stream));
  ASSERT_OK(aclrtCreateEvent(&event));
  EXPECT_FAILS(aclrtSynchronizeStream(event), ACL_ERROR_RT_INVALID_HANDLE, "not a live stream");
  ASSERT_OK(aclrtDestroyStream(stream));
  ASSERT_OK(aclrtDestroyEvent(event));
  const OwnStream newer;
  const OwnEvent newer_event;
  const DeviceBytes x(32);
  EXPECT_FAILS(aclrtDestroyStream(stream), ACL_ERROR_RT_INVALID_HANDLE, "not a live stream");
  EXPECT_FAILS(aclrtSynchronizeStream(stream), ACL_ERROR_RT_INVALID_HANDLE, "not a live stream");
  EXPECT_FAILS(LaunchShrink(x.data(), x.data(), 8, stream), ACLNN_ERR_RUNTIME_ERROR,
               "not a live stream");
  EXPECT_FAILS(aclrtRecordEvent(event, nullptr), ACL_ERROR_RT_INVALID_HANDLE, "not a live event");
  EXPECT_FAILS(aclrtDestroyEvent(event), ACL_ERROR_RT_INVALID_HANDLE, "not a live event");
  EXPECT_FAILS(aclrtDestroyStream(nullptr), ACL_ERROR_INVALID_PARAM, "stream is null");
}

TEST(Event, OrdersOneStreamAfterAnother) {
  const OwnStream producer;
  const OwnStream consumer;
  const OwnEvent ready;
  const DeviceBytes x(Bytes(32));
  const DeviceBytes y(Bytes(32));
  Gate gate(producer.get());
  EXPECT_OK(aclrtMemsetAsync(x.data(), 32, 5, 32, producer.get()));
  EXPECT_OK(aclrtRecordEvent(ready.get(), producer.get()));
  EXPECT_OK(aclrtStreamWaitEvent(consumer.get(), ready.get()));
  EXPECT_TRUE(ready.IsPending());
  EXPECT_OK(aclrtResetEvent(ready.get(), consumer.get()));  // the queued wait still holds
  EXPECT_OK(
      aclrtMemcpyAsync(y.data(), 32, x.data(), 32, ACL_MEMCPY_DEVICE_TO_DEVICE, consumer.get()));
  EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(consumer.get(), 5),
               ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "");
  gate.Open();
  EXPECT_OK(aclrtSynchronizeStream(consumer.get()));
  EXPECT_EQ(y.Download(), Bytes(32, 5));
}

TEST(Event, TimesTheWorkBetweenTwoRecords) {
  const OwnStream stream;
  const OwnEvent start;
  const OwnEvent end;
  float ms = 0;
  EXPECT_FALSE(start.IsPending());
  EXPECT_OK(aclrtSynchronizeEvent(start.get()));
  EXPECT_OK(aclrtStreamWaitEvent(stream.get(), start.get()));
  EXPECT_FAILS(aclrtEventElapsedTime(&ms, start.get(), end.get()),
               ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "never recorded");
  EXPECT_OK(aclrtRecordEvent(start.get(), stream.get()));
  Gate gate(stream.get());
  EXPECT_OK(aclrtRecordEvent(end.get(), stream.get()));
  EXPECT_FAILS(aclrtEventElapsedTime(&ms, start.get(), end.get()), ACL_ERROR_RT_EVENT_NOT_COMPLETE,
               "endEvent");
  std::this_thread::sleep_for(std::chrono::milliseconds(3));
  gate.Open();
  EXPECT_OK(aclrtSynchronizeEvent(end.get()));
  EXPECT_OK(aclrtEventElapsedTime(&ms, start.get(), end.get()));
  EXPECT_GE(ms, 3);
  EXPECT_FAILS(aclrtEventElapsedTime(&ms, end.get(), start.get()),
               ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "before");
}

}  // namespace
}  // namespace foothill::test
