// The simulator is worth something only if it notices a kernel's mistakes.
#include <gtest/gtest.h>

#include "engines/cuda/device/device.h"

namespace foothill::cuda {
namespace {

using Body = void (*)(const void* job, void* shared);

// Two warps, whose job is the address of 64 bytes on the device. Returns the first word there.
uint32_t RunOnce(Body body, bool downwards = false) {
  void* memory = simulator::Allocate(0, 64);
  simulator::RunGrid({1, 2 * kWarp, 256, memory, 0, body}, downwards);
  const auto first = Load<uint32_t>(memory);
  simulator::Free(memory);
  return first;
}

template <bool kHasBarrier>
void PassBetweenWarps(const void* memory, void* shared) {
  auto* words = static_cast<uint32_t*>(shared);
  words[ThreadIndex()] = WarpSum(Lane()) + RankIn(Ballot(Lane() % 2 == 0));
  if (kHasBarrier) SyncBlock();
  if (ThreadIndex() == 0) Store(words[kWarp + 5], const_cast<void*>(memory));
}

TEST(Simulator, AMissingBarrierGivesAWrongResult) {
  EXPECT_EQ(RunOnce(PassBetweenWarps<true>), 496 + 3);
  EXPECT_EQ(RunOnce(PassBetweenWarps<true>, true), 496 + 3);
  EXPECT_NE(RunOnce(PassBetweenWarps<false>), 496 + 3);
}

void Diverge(const void* /*memory*/, void* /*shared*/) {
  if (Lane() != 7) Ballot(true);
}

void SkipBarrier(const void* /*memory*/, void* /*shared*/) {
  if (WarpIndex() == 0) SyncBlock();
}

template <int kOffset>
void LoadAt(const void* memory, void* /*shared*/) {
  Load<Packet>(static_cast<const uint8_t*>(memory) + kOffset);
}

TEST(Simulator, WhatAGpuWouldNotSurviveAborts) {
  EXPECT_DEATH(RunOnce(Diverge), "lanes do not come to the same meeting");
  EXPECT_DEATH(RunOnce(SkipBarrier), "warps do not come to the same barrier");
  EXPECT_DEATH(RunOnce(LoadAt<8>), "misaligned");
  EXPECT_DEATH(RunOnce(LoadAt<64>), "outside every allocation");
  RunOnce(LoadAt<48>);
}

}  // namespace
}  // namespace foothill::cuda
