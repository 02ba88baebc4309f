#include <thread>

#include "aclnn/aclnn_base.h"
#include "runtime/gate.h"

namespace foothill::test {
namespace {

// The current device belongs to a thread, so a new thread starts with none.
void OnNewThread(const std::function<void()>& body) { std::thread(body).join(); }

TEST(Library, InitAndFinalizeEachRefuseARepeat) {
  EXPECT_FAILS(aclInit(nullptr), ACL_ERROR_REPEAT_INITIALIZE, "aclInit");
  EXPECT_OK(aclFinalize());
  EXPECT_FAILS(aclFinalize(), ACL_ERROR_REPEAT_FINALIZE, "aclFinalize");
  EXPECT_FAILS(aclInit("/no/such\033file"), ACL_ERROR_INVALID_FILE, "/no/such\\x1bfile");
  EXPECT_OK(aclInit(""));
  EXPECT_OK(aclnnInit(nullptr));
  EXPECT_OK(aclnnFinalize());
  EXPECT_STREQ(aclrtGetSocName(), "Ascend910B1");
  aclrtRunMode mode = ACL_DEVICE;
  EXPECT_OK(aclrtGetRunMode(&mode));
  EXPECT_EQ(mode, ACL_HOST);
}

TEST(Library, AnApplicationLogsFromItsChosenLevelUp) {
  testing::internal::CaptureStderr();
  unsetenv("ASCEND_GLOBAL_LOG_LEVEL");
  aclAppLog(ACL_WARNING, "Tile", "op.cpp", 7, "unseen");
  aclAppLog(ACL_ERROR, "Tile", "op.cpp", 8, "%d of %s", 3, "rows");
  setenv("ASCEND_GLOBAL_LOG_LEVEL", "1", 1);
  aclAppLog(ACL_DEBUG, "Tile", "op.cpp", 9, "unseen");
  aclAppLog(ACL_INFO, "Tile", "op.cpp", 10, "seen");
  unsetenv("ASCEND_GLOBAL_LOG_LEVEL");
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "op.cpp:8: error: Tile: 3 of rows\nop.cpp:10: info: Tile: seen\n");
}

TEST(Device, AThreadNeedsItsOwnContextAndHasItsOwnMessage) {
  EXPECT_FAILS(aclrtSetDevice(2), ACL_ERROR_RT_INVALID_DEVICEID, "no device 2");
  OnNewThread([] {
    EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
    int32_t device = -1;
    void* handle = nullptr;
    EXPECT_FAILS(aclrtGetDevice(&device), ACL_ERROR_RT_CONTEXT_NULL, "aclrtSetDevice");
    EXPECT_FAILS(aclrtMalloc(&handle, 8, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_CONTEXT_NULL, "");
    EXPECT_FAILS(aclrtCreateStream(&handle), ACL_ERROR_RT_CONTEXT_NULL, "");
    EXPECT_FAILS(aclrtSynchronizeStream(nullptr), ACL_ERROR_RT_CONTEXT_NULL, "");
    EXPECT_FAILS(aclrtSetDevice(-1), ACL_ERROR_RT_INVALID_DEVICEID, "");
    EXPECT_OK(aclrtSetDevice(1));
    EXPECT_OK(aclrtGetDevice(&device));
    EXPECT_EQ(device, 1);
    EXPECT_OK(aclrtDeviceEnablePeerAccess(0, 0));
    EXPECT_FAILS(aclrtDeviceDisablePeerAccess(1), ACL_ERROR_INVALID_PARAM, "own peer");
  });
  int32_t device = -1;
  EXPECT_OK(aclrtGetDevice(&device));
  EXPECT_EQ(device, 0);
}

TEST(Device, ContextsPassBetweenThreadsAndHaveTheirOwnDefaultStreams) {
  aclrtContext context = nullptr;
  const Gate gate(nullptr);
  OnNewThread([&] { EXPECT_OK(aclrtCreateContext(&context, 0)); });
  OnNewThread([&] {
    aclrtContext current = nullptr;
    EXPECT_OK(aclrtSetCurrentContext(context));
    EXPECT_OK(aclrtGetCurrentContext(&current));
    EXPECT_EQ(current, context);
    EXPECT_OK(aclrtSynchronizeStreamWithTimeout(nullptr, 0));
    EXPECT_OK(aclrtDestroyContext(context));
    EXPECT_FAILS(aclrtGetCurrentContext(&current), ACL_ERROR_RT_CONTEXT_NULL, "");
  });
  EXPECT_FAILS(aclrtSetCurrentContext(context), ACL_ERROR_RT_CONTEXT_NULL, "not a live context");
  EXPECT_OK(aclrtGetCurrentContext(&context));
  EXPECT_FAILS(aclrtDestroyContext(context), ACL_ERROR_INVALID_PARAM, "default");
}

TEST(Device, AResetWaitsForWorkAndLeavesResourcesUsable) {
  OnNewThread([] {
    constexpr int64_t kCount = 1 << 20;
    EXPECT_OK(aclrtSetDevice(1));
    EXPECT_OK(aclrtSetDevice(1));
    const OwnStream stream;
    const DeviceBytes x(ShrinkInput(kCount));
    EXPECT_OK(LaunchShrink(x.data(), x.data(), kCount, stream.get()));
    EXPECT_OK(aclrtResetDevice(1));
    EXPECT_TRUE(SameBytes(x.Download(), ShrinkOutput(kCount)));
    int32_t device = -1;
    EXPECT_FAILS(aclrtGetDevice(&device), ACL_ERROR_RT_CONTEXT_NULL, "");
    const DeviceBytes later(ShrinkInput(8));
    EXPECT_OK(LaunchShrink(later.data(), later.data(), 8, nullptr));
    EXPECT_OK(aclrtSynchronizeDevice());
    EXPECT_EQ(later.Download(), ShrinkOutput(8));
  });
}

}  // namespace
}  // namespace foothill::test
