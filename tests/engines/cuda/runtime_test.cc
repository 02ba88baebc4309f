// Streams, events and memory on the cuda engine.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "engines/cuda/host/module.h"
#include "support/calls.h"

namespace foothill::test {
namespace {

class OwnStream {
 public:
  OwnStream() { EXPECT_OK(aclrtCreateStream(&handle_)); }
  ~OwnStream() { EXPECT_OK(aclrtDestroyStream(handle_)); }
  aclrtStream get() const { return handle_; }

 private:
  aclrtStream handle_ = nullptr;
};

class OwnEvent {
 public:
  explicit OwnEvent(aclrtStream recorded_on) {
    EXPECT_OK(aclrtCreateEvent(&handle_));
    EXPECT_OK(aclrtRecordEvent(handle_, recorded_on));
  }
  ~OwnEvent() { EXPECT_OK(aclrtDestroyEvent(handle_)); }
  aclrtEvent get() const { return handle_; }

 private:
  aclrtEvent handle_ = nullptr;
};

Bytes Filled(float value) { return ElementsOf(ACL_FLOAT, std::vector<float>(1000, value)); }

int QueueDoubling(const void* from, const void* to, aclrtStream stream) {
  return Launch(kMuls,
                {MakeTensor(from, ACL_FLOAT, {1000}).get(), MakeScalar(2, ACL_INT32).get(),
                 MakeTensor(to, ACL_FLOAT, {1000}).get()},
                stream);
}

// Zeros are no HANS stream, which only the device finds out.
int QueueFailure(aclrtStream stream) {
  const DeviceBytes zeros(Bytes(32768));
  const DeviceBytes out(65536);
  const TensorHandle part = MakeTensor(zeros.data(), ACL_BF16, {16384});
  return Launch(
      kHansDecode,
      {part.get(), part.get(), part.get(), MakeTensor(zeros.data(), ACL_INT32, {256}).get(), false,
       MakeTensor(out.data(), ACL_BF16, {32768}).get()},
      stream);
}

TEST(GpuRuntime, MemoryIsCudas) {
  const DeviceBytes bytes(100);
  void* pinned = nullptr;
  ASSERT_OK(aclrtMallocHost(&pinned, 100));
  EXPECT_EQ(gpu::TheDriver().PlaceOf(bytes.data() + 99), 0);
  EXPECT_EQ(gpu::TheDriver().PlaceOf(pinned), gpu::kPinnedHost);
  EXPECT_EQ(gpu::TheDriver().PlaceOf(&pinned), gpu::kPageableHost);
  EXPECT_OK(aclrtFreeHost(pinned));
  EXPECT_FAILS(aclrtFreeHost(pinned), ACL_ERROR_RT_PARAM_INVALID, "freed already");
  for (const size_t size : {size_t{1} << 50, SIZE_MAX})
    EXPECT_FAILS(aclrtMalloc(&pinned, size, ACL_MEM_MALLOC_HUGE_FIRST),
                 ACL_ERROR_RT_MEMORY_ALLOCATION, "CUDA refused");
}

TEST(GpuRuntime, BadAddressesAreRefusedBeforeAnyKernelSeesThem) {
  const DeviceBytes small(3999);
  const DeviceBytes good(Filled(1));
  EXPECT_FAILS(QueueDoubling(good.data(), small.data(), nullptr), ACLNN_ERR_PARAM_INVALID,
               "allocation of 3999");
  void* freed = nullptr;
  ASSERT_OK(aclrtMalloc(&freed, size_t{64} << 20, ACL_MEM_MALLOC_HUGE_FIRST));
  ASSERT_OK(aclrtFree(freed));
  EXPECT_FAILS(QueueDoubling(freed, good.data(), nullptr), ACLNN_ERR_PARAM_INVALID,
               "self points into memory that was freed");
  EXPECT_FAILS(aclrtMemset(freed, 4, 0, 4), ACL_ERROR_INVALID_PARAM, "freed");
  EXPECT_FAILS(aclrtMemcpy(good.data(), 4, freed, 4, ACL_MEMCPY_DEFAULT), ACL_ERROR_INVALID_PARAM,
               "freed");
  EXPECT_OK(aclrtSynchronizeDevice());
}

TEST(GpuRuntime, QueuedWorkKeepsFreedMemoryAlive) {
  const OwnStream stream;
  const DeviceBytes out(4000);
  ASSERT_OK(QueueDoubling(DeviceBytes(Filled(3)).data(), out.data(), stream.get()));
  const DeviceBytes reused(Filled(100));
  ASSERT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_EQ(out.Download(), Filled(6));
}

TEST(GpuRuntime, CopiesAndFillsKeepTheStreamsOrder) {
  const OwnStream stream;
  const DeviceBytes bytes(4000);
  void* pinned = nullptr;
  ASSERT_OK(aclrtMallocHost(&pinned, 4000));
  Bytes plain = Filled(5);
  ASSERT_OK(aclrtMemcpyAsync(bytes.data(), 4000, plain.data(), 4000, ACL_MEMCPY_HOST_TO_DEVICE,
                             stream.get()));
  std::ranges::fill(plain, 0);
  ASSERT_OK(QueueDoubling(bytes.data(), pinned, stream.get()));
  ASSERT_OK(aclrtMemsetAsync(pinned, 4000, 0, 8, stream.get()));
  ASSERT_OK(aclrtMemsetAsync(bytes.data(), 4000, 0, 4000, stream.get()));
  ASSERT_OK(aclrtMemcpy2dAsync(bytes.data(), 8, pinned, 4, 4, 3, ACL_MEMCPY_HOST_TO_DEVICE,
                               stream.get()));
  ASSERT_OK(aclrtMemcpyAsync(plain.data(), 4000, bytes.data(), 24, ACL_MEMCPY_DEVICE_TO_HOST,
                             stream.get()));
  plain.resize(24);
  EXPECT_EQ(plain, ElementsOf(ACL_FLOAT, {0, 0, 0, 0, 10, 0}));
  EXPECT_OK(aclrtFreeHost(pinned));
}

TEST(GpuRuntime, ACopyMayOverlapItsSource) {
  const Bytes before = RandomBytes(size_t{1} << 20, 1);
  const size_t count = before.size() - 100;
  for (const auto& [to, from] : {std::pair{0, 100}, {100, 0}}) {
    const DeviceBytes bytes(before);
    ASSERT_OK(aclrtMemcpy(bytes.data() + to, count, bytes.data() + from, count,
                          ACL_MEMCPY_DEVICE_TO_DEVICE));
    Bytes expected = before;
    std::copy_n(before.begin() + from, count, expected.begin() + to);
    EXPECT_TRUE(SameBytes(bytes.Download(), expected));
  }
}

TEST(GpuRuntime, AnEventOrdersTwoStreamsAndTimesThem) {
  const OwnStream first;
  const OwnStream second;
  const DeviceBytes bytes(Filled(1));
  const DeviceBytes out(4000);
  const OwnEvent start(first.get());
  for (int i = 0; i < 10; ++i) ASSERT_OK(QueueDoubling(bytes.data(), bytes.data(), first.get()));
  const OwnEvent end(first.get());
  ASSERT_OK(aclrtStreamWaitEvent(second.get(), end.get()));
  ASSERT_OK(QueueDoubling(bytes.data(), out.data(), second.get()));
  ASSERT_OK(aclrtSynchronizeStreamWithTimeout(second.get(), 60000));
  EXPECT_EQ(out.Download(), Filled(2048));
  float elapsed = 0;
  ASSERT_OK(aclrtEventElapsedTime(&elapsed, start.get(), end.get()));
  EXPECT_GT(elapsed, 0);
  EXPECT_FAILS(aclrtEventElapsedTime(&elapsed, end.get(), start.get()),
               ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "");
}

TEST(GpuRuntime, PollingSeesTheWorkEnd) {
  const OwnStream stream;
  const DeviceBytes bytes(Filled(1));
  ASSERT_OK(QueueDoubling(bytes.data(), bytes.data(), stream.get()));
  for (aclrtStreamStatus status = ACL_STREAM_STATUS_NOT_READY;
       status != ACL_STREAM_STATUS_COMPLETE;)
    ASSERT_OK(aclrtStreamQuery(stream.get(), &status));
  EXPECT_EQ(bytes.Download(), Filled(2));
}

TEST(GpuRuntime, AFailureIsReturnedOnceAndReachesAStreamThatWaited) {
  const OwnStream first;
  const OwnStream second;
  const DeviceBytes bytes(Filled(1));
  const OwnEvent before(first.get());
  ASSERT_OK(QueueFailure(first.get()));
  const OwnEvent after(first.get());
  ASSERT_OK(aclrtStreamWaitEvent(second.get(), after.get()));
  ASSERT_OK(QueueDoubling(bytes.data(), bytes.data(), second.get()));
  EXPECT_OK(aclrtSynchronizeEvent(before.get()));
  for (const OwnStream* stream : {&second, &first}) {
    EXPECT_FAILS(aclrtSynchronizeStream(stream->get()), ACL_ERROR_RT_AICORE_EXCEPTION,
                 "not a HANS stream");
    EXPECT_OK(aclrtSynchronizeStream(stream->get()));
  }
  EXPECT_EQ(bytes.Download(), Filled(2));
  ASSERT_OK(QueueFailure(first.get()));
  EXPECT_FAILS(aclrtSynchronizeDevice(), ACL_ERROR_RT_AICORE_EXCEPTION, "aclnnHansDecode failed");
}

TEST(GpuRuntime, ThreadsShareAStreamAndEachHasItsOwnDevice) {
  uint32_t devices = 0;
  ASSERT_OK(aclrtGetDeviceCount(&devices));
  EXPECT_FAILS(aclrtSetDevice(static_cast<int32_t>(devices)), ACL_ERROR_RT_INVALID_DEVICEID,
               "CUDA sets");
  const OwnStream shared;
  const DeviceBytes common(Filled(1));
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (uint32_t i = 0; i < 4; ++i) {
    threads.emplace_back([&, device = static_cast<int32_t>(i % devices)] {
      ASSERT_OK(aclrtSetDevice(device));
      const DeviceBytes own(Filled(1));
      EXPECT_EQ(gpu::TheDriver().PlaceOf(own.data()), device);
      for (int round = 0; round < 5; ++round) {
        ASSERT_OK(QueueDoubling(common.data(), common.data(), shared.get()));
        ASSERT_OK(QueueDoubling(own.data(), own.data(), nullptr));
        ASSERT_OK(aclrtSynchronizeStream(round % 2 == 0 ? nullptr : shared.get()));
      }
      EXPECT_EQ(own.Download(), Filled(32));
    });
  }
  threads.clear();
  ASSERT_OK(aclrtSynchronizeStream(shared.get()));
  EXPECT_EQ(common.Download(), Filled(1 << 20));
}

TEST(GpuRuntime, AnotherGpusMemoryWorksOrIsRefused) {
  uint32_t devices = 0;
  ASSERT_OK(aclrtGetDeviceCount(&devices));
  if (devices < 2) GTEST_SKIP() << "it needs two GPUs";
  ASSERT_OK(aclrtSetDevice(1));
  const DeviceBytes there(Filled(1));
  ASSERT_OK(aclrtSetDevice(0));
  int32_t can_reach = 0;
  ASSERT_OK(aclrtDeviceCanAccessPeer(&can_reach, 0, 1));
  EXPECT_FAILS(QueueDoubling(there.data(), there.data(), nullptr),
               can_reach != 0 ? 0 : ACLNN_ERR_PARAM_INVALID,
               can_reach != 0 ? "" : "self is on device 1");
  ASSERT_OK(aclrtSynchronizeStream(nullptr));
  EXPECT_EQ(there.Download(), Filled(can_reach != 0 ? 2 : 1));
  ASSERT_OK(aclrtMemset(there.data(), 4000, 0, 4000));
  EXPECT_EQ(there.Download(), Filled(0));
}

TEST(GpuRuntime, AForkedChildIsRefused) {
  const pid_t child = fork();
  if (child == 0) {
    void* address = nullptr;
    _exit(aclrtMalloc(&address, 1, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_RT_FEATURE_NOT_SUPPORT
              ? 0
              : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace foothill::test
