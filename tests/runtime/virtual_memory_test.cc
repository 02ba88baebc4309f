#include <algorithm>
#include <random>

#include "runtime/gate.h"
#include "runtime/memory.h"

namespace foothill::test {
namespace {

constexpr size_t kGranule = size_t{2} << 20;
constexpr aclrtPhysicalMemProp kOnDevice{ACL_MEM_HANDLE_TYPE_NONE,
                                         ACL_MEM_ALLOCATION_TYPE_PINNED,
                                         ACL_HBM_MEM_HUGE,
                                         {0, ACL_MEM_LOCATION_TYPE_DEVICE},
                                         0};

uint8_t* Reserve(size_t size) {
  void* address = nullptr;
  EXPECT_OK(aclrtReserveMemAddress(&address, size, 0, nullptr, 1));
  return static_cast<uint8_t*>(address);
}

aclrtDrvMemHandle Physical(size_t size) {
  aclrtDrvMemHandle handle = nullptr;
  EXPECT_OK(aclrtMallocPhysical(&handle, size, &kOnDevice, 0));
  return handle;
}

TEST(VirtualMemory, ATensorMaySpanPiecesButNoGap) {
  aclrtPhysicalMemProp prop = kOnDevice;
  size_t granule = 0;
  EXPECT_OK(
      aclrtMemGetAllocationGranularity(&prop, ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED, &granule));
  ASSERT_EQ(granule, kGranule);
  const size_t free_before = OrdinaryMemoryTotals().free;
  uint8_t* base = Reserve(size_t{1} << 30);
  for (const size_t place : {size_t{0}, kGranule}) {
    aclrtDrvMemHandle piece = Physical(kGranule);
    EXPECT_OK(aclrtMapMem(base + place, kGranule, 0, piece, 0));
    EXPECT_OK(aclrtFreePhysical(piece));
  }
  EXPECT_EQ(OrdinaryMemoryTotals().free, free_before - 2 * kGranule);
  const DeviceBytes in(ShrinkInput(8));
  uint8_t* seam = base + kGranule - 16;
  EXPECT_OK(LaunchShrink(in.data(), seam, 8, nullptr));
  EXPECT_OK(aclrtSynchronizeStream(nullptr));
  EXPECT_EQ(Bytes(seam, seam + 32), ShrinkOutput(8));
  EXPECT_FAILS(LaunchShrink(in.data(), seam + kGranule, 8, nullptr), ACLNN_ERR_PARAM_INVALID,
               "not all of those are mapped");
  EXPECT_EQ(RegionAt(AddressOf(seam)).value_or(Region()).padded_size, 2 * kGranule);
  EXPECT_FALSE(RegionAt(AddressOf(base) + 2 * kGranule));

  EXPECT_FAILS(aclrtReleaseMemAddress(base), ACL_ERROR_RT_PARAM_INVALID, "memory is mapped at");
  EXPECT_FAILS(aclrtFree(base), ACL_ERROR_RT_PARAM_INVALID, "aclrtMalloc");
  EXPECT_OK(aclrtUnmapMem(base));
  EXPECT_OK(aclrtUnmapMem(base + kGranule));
  EXPECT_OK(aclrtReleaseMemAddress(base));
  EXPECT_FAILS(aclrtReleaseMemAddress(base), ACL_ERROR_RT_PARAM_INVALID, "aclrtReserveMemAddress");
  EXPECT_EQ(OrdinaryMemoryTotals().free, free_before - 32);
}

TEST(VirtualMemory, RefusesABadPlaceOrSize) {
  uint8_t* base = Reserve(2 * kGranule);
  aclrtDrvMemHandle piece = Physical(2 * kGranule);
  constexpr int kBadParameter = ACL_ERROR_RT_PARAM_INVALID;
  for (uint8_t* place : {base + 512, base + kGranule})
    EXPECT_FAILS(aclrtMapMem(place, 2 * kGranule, 0, piece, 0), kBadParameter,
                 "of reserved addresses");
  EXPECT_FAILS(aclrtMapMem(base, kGranule, 0, piece, 0), kBadParameter, "the whole piece");
  EXPECT_FAILS(aclrtUnmapMem(base), kBadParameter, "not where a piece is mapped");
  EXPECT_OK(aclrtFreePhysical(piece));
  EXPECT_FAILS(aclrtMapMem(base, 2 * kGranule, 0, piece, 0), ACL_ERROR_RT_INVALID_HANDLE, "handle");
  EXPECT_OK(aclrtReleaseMemAddress(base));
  for (const size_t size : {SIZE_MAX, size_t{1} << 45})
    EXPECT_FAILS(aclrtMallocPhysical(&piece, size, &kOnDevice, 0), ACL_ERROR_RT_MEMORY_ALLOCATION,
                 "bytes");
  EXPECT_FAILS(aclrtReserveMemAddress(&piece, 1, 3, nullptr, 0), ACL_ERROR_INVALID_PARAM,
               "power of two");
}

// The model is a row of slots, each empty or with the number of the piece that covers it.
TEST(VirtualMemory, PiecesKeepTheirBytesWhereverTheyGo) {
  struct Piece {
    size_t granules;
    aclrtDrvMemHandle handle = Physical(granules * kGranule);
    uint8_t* place = nullptr;
    uint8_t mark = 0;
  };
  std::vector<Piece> pieces = {{1}, {1}, {2}, {2}};
  std::vector<int> slots(7, -1);
  uint8_t* base = Reserve(slots.size() * kGranule);
  std::mt19937 random(15);
  for (int step = 1; step < 200; ++step) {
    const auto number = static_cast<int>(random() % pieces.size());
    Piece& piece = pieces[number];
    const size_t size = piece.granules * kGranule;
    if (piece.place != nullptr) {
      piece.mark = piece.place[size - 1] = piece.place[0] = static_cast<uint8_t>(step);
      ASSERT_OK(aclrtUnmapMem(std::exchange(piece.place, nullptr)));
      std::ranges::replace(slots, number, -1);
    } else {
      const size_t slot = random() % (slots.size() + 1 - piece.granules);
      const auto wanted = std::span(slots).subspan(slot, piece.granules);
      const bool is_free = std::ranges::max(wanted) == -1;
      uint8_t* place = base + slot * kGranule;
      ASSERT_EQ(aclrtMapMem(place, size, 0, piece.handle, 0) == 0, is_free) << step;
      if (!is_free) continue;
      std::ranges::fill(wanted, number);
      piece.place = place;
      if (piece.mark != 0) {
        ASSERT_EQ((Bytes{place[0], place[size - 1]}), Bytes(2, piece.mark)) << step;
      }
    }
    for (size_t seam = 1; seam < slots.size(); ++seam) {
      uint8_t both[2];
      ASSERT_EQ(aclrtMemcpy(both, 2, base + seam * kGranule - 1, 2, ACL_MEMCPY_DEFAULT) == 0,
                slots[seam - 1] != -1 && slots[seam] != -1)
          << step;
    }
  }
  for (const Piece& piece : pieces) {
    EXPECT_OK(piece.place == nullptr ? 0 : aclrtUnmapMem(piece.place));
    EXPECT_OK(aclrtFreePhysical(piece.handle));
  }
  EXPECT_OK(aclrtReleaseMemAddress(base));
}

}  // namespace
}  // namespace foothill::test
