#include <numeric>

#include "base/bytes.h"
#include "support/calls.h"

namespace foothill::test {
namespace {

constexpr auto kPolicy = ACL_MEM_MALLOC_HUGE_FIRST;

size_t FreeBytes() {
  size_t free = 0;
  size_t total = 0;
  EXPECT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  EXPECT_LE(free, total);
  return free;
}

TEST(Memory, AllocationsAreAlignedAndCounted) {
  const size_t before = FreeBytes();
  for (const auto allocate : {aclrtMalloc, aclrtMallocAlign32, aclrtMallocCached}) {
    for (const size_t size : {size_t{1}, size_t{200000}, size_t{5} << 20}) {
      void* address = nullptr;
      ASSERT_OK(allocate(&address, size, kPolicy));
      EXPECT_EQ(AddressOf(address) % 512, 0U);
      EXPECT_EQ(FreeBytes(), before - size);
      EXPECT_OK(aclrtMemset(address, size, 1, size));
      EXPECT_OK(aclrtFree(address));
    }
  }
  EXPECT_EQ(FreeBytes(), before);
}

TEST(Memory, AFailedAllocationIsAnError) {
  void* address = &address;
  for (const size_t size : {SIZE_MAX, SIZE_MAX - 40, size_t{1} << 50}) {
    EXPECT_FAILS(aclrtMalloc(&address, size, kPolicy), ACL_ERROR_RT_MEMORY_ALLOCATION, "bytes");
    EXPECT_EQ(address, nullptr);
    EXPECT_FAILS(aclrtMallocHost(&address, size), ACL_ERROR_RT_MEMORY_ALLOCATION, "bytes");
  }
  EXPECT_FAILS(aclrtMalloc(&address, 0, kPolicy), ACL_ERROR_INVALID_PARAM, "size is 0");
  EXPECT_FAILS(aclrtMalloc(nullptr, 8, kPolicy), ACL_ERROR_INVALID_PARAM, "devPtr is null");
}

TEST(Memory, OnlyALiveAllocationCanBeFreedOrUsed) {
  for (const size_t size : {size_t{64}, size_t{1} << 20}) {
    void* device = nullptr;
    void* host = nullptr;
    ASSERT_OK(aclrtMalloc(&device, size, kPolicy));
    ASSERT_OK(aclrtMallocHost(&host, size));
    EXPECT_FAILS(aclrtFree(host), ACL_ERROR_RT_PARAM_INVALID, "aclrtMalloc returned");
    EXPECT_FAILS(aclrtFreeHost(device), ACL_ERROR_RT_PARAM_INVALID, "aclrtMallocHost returned");
    EXPECT_FAILS(aclrtFree(static_cast<char*>(device) + 8), ACL_ERROR_RT_PARAM_INVALID,
                 "not an address");
    EXPECT_OK(aclrtFree(device));
    const DeviceBytes newer(size);  // must not be taken for the old one
    EXPECT_FAILS(aclrtFree(device), ACL_ERROR_RT_PARAM_INVALID, "freed already");
    EXPECT_FAILS(aclrtMemcpy(host, size, device, size, ACL_MEMCPY_DEVICE_TO_HOST),
                 ACL_ERROR_INVALID_PARAM, "src points into memory that was freed");
    EXPECT_OK(aclrtFreeHost(host));
    EXPECT_FAILS(aclrtFreeHost(host), ACL_ERROR_RT_PARAM_INVALID, "freed already");
  }
  EXPECT_FAILS(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM, "null");
}

TEST(Memory, ACopyOrFillPastItsCapacityChangesNothing) {
  const DeviceBytes device(Bytes(100, 1));
  Bytes host(200, 2);
  constexpr auto kToDevice = ACL_MEMCPY_HOST_TO_DEVICE;
  constexpr int kRefused = ACL_ERROR_INVALID_PARAM;
  EXPECT_FAILS(aclrtMemcpy(device.data(), 50, host.data(), 51, kToDevice), kRefused,
               "count is 51, more than destMax");
  EXPECT_FAILS(aclrtMemcpyAsync(device.data(), 50, host.data(), 51, kToDevice, nullptr), kRefused,
               "destMax");
  EXPECT_FAILS(aclrtMemcpy(device.data() + 1, 200, host.data(), 100, kToDevice), kRefused,
               "dst covers bytes 1 to 101");
  EXPECT_FAILS(aclrtMemcpy(host.data(), 200, device.data(), 101, ACL_MEMCPY_DEVICE_TO_HOST),
               kRefused, "src covers");
  EXPECT_FAILS(aclrtMemcpy(device.data(), SIZE_MAX, host.data(), SIZE_MAX, kToDevice), kRefused,
               "2^56");
  EXPECT_FAILS(aclrtMemcpy(nullptr, 8, host.data(), 8, kToDevice), kRefused, "dst is null");
  EXPECT_FAILS(aclrtMemcpy(device.data(), 8, host.data(), 8, static_cast<aclrtMemcpyKind>(7)),
               kRefused, "kind is 7");
  EXPECT_FAILS(aclrtMemset(device.data(), 10, 0, 11), kRefused, "maxCount");
  EXPECT_FAILS(aclrtMemsetAsync(device.data(), 200, 0, 101, nullptr), kRefused,
               "allocation of 100 bytes");
  EXPECT_FAILS(aclrtMemcpy2d(device.data(), 10, host.data(), 20, 11, 2, kToDevice), kRefused,
               "dpitch");
  EXPECT_FAILS(aclrtMemcpy2d(device.data(), 10, host.data(), 10, 1, 11, kToDevice), kRefused,
               "dst covers");
  EXPECT_FAILS(aclrtMemcpy2d(device.data(), SIZE_MAX / 2 + 1, host.data(), 10, 1, 3, kToDevice),
               kRefused, "2^56");
  EXPECT_OK(aclrtMemcpy(nullptr, 0, nullptr, 0, kToDevice));
  EXPECT_EQ(device.Download(), Bytes(100, 1));
  EXPECT_EQ(host, Bytes(200, 2));
}

TEST(Memory, TwoDimensionalCopiesFollowTheirPitches) {
  Bytes host(12);
  std::iota(host.begin(), host.end(), 1);
  const DeviceBytes device(Bytes(8));
  EXPECT_OK(aclrtMemcpy2d(device.data(), 3, host.data(), 4, 2, 3, ACL_MEMCPY_HOST_TO_DEVICE));
  EXPECT_EQ(device.Download(), (Bytes{1, 2, 0, 5, 6, 0, 9, 10}));
  const DeviceBytes column(3);
  EXPECT_OK(aclrtMemcpy2dAsync(column.data(), 1, device.data() + 1, 3, 1, 3,
                               ACL_MEMCPY_DEVICE_TO_DEVICE, nullptr));
  EXPECT_OK(aclrtSynchronizeStream(nullptr));
  EXPECT_EQ(column.Download(), (Bytes{2, 6, 10}));
}

}  // namespace
}  // namespace foothill::test
