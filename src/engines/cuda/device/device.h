// The primitives that kernels are written against. nvcc gets the real ones, and any other compiler
// those of the tests' simulator, so both run the very same kernels.
//
// A kernel is a struct with kThreads, the types Job and Shared, and
//   static FOOTHILL_DEVICE void Run(const Job& job, Shared& shared);
// With kBlocksAtOnce, it gets so few registers that a multiprocessor can hold that many blocks.
// Shared memory starts as garbage. Global memory is used only through Load, Store and the atomics.
// All 32 lanes of a warp must reach a Ballot, Shuffle or SyncWarp together, and only SyncWarp and
// SyncBlock order memory.
#pragma once

#include <cstdint>

#include "engines/cuda/host/driver.h"

namespace foothill::cuda {

inline constexpr int kWarp = 32;

// One 16-byte access.
struct alignas(16) Packet {
  uint32_t words[4];
};

// The Shared of a kernel whose threads never meet.
struct NothingShared {};

}  // namespace foothill::cuda

#ifdef __CUDACC__
#include "engines/cuda/device/primitives.cuh"
#else
#include "engines/cuda/simulator/primitives.h"
#endif

namespace foothill::cuda {

FOOTHILL_DEVICE int Lane() { return ThreadIndex() % kWarp; }
FOOTHILL_DEVICE int WarpIndex() { return ThreadIndex() / kWarp; }

// How many of a ballot's lanes come before this one.
FOOTHILL_DEVICE int RankIn(uint32_t ballot) { return PopCount(ballot & ((1U << Lane()) - 1)); }

// Every lane gets the same result, if the order of `combine` does not matter.
template <class T, class Combine>
FOOTHILL_DEVICE T WarpReduce(T value, Combine combine) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2)
    value = combine(value, Shuffle(value, Lane() ^ distance));
  return value;
}

template <class T>
FOOTHILL_DEVICE T WarpSum(T value) {
  return WarpReduce(value, [](T a, T b) { return a + b; });
}

template <class T>
FOOTHILL_DEVICE T WarpMax(T value) {
  return WarpReduce(value, [](T a, T b) { return a > b ? a : b; });
}

}  // namespace foothill::cuda
