// The primitives of engines/cuda/device/device.h, on a simulated GPU. It aborts on what a real one
// would fault on, or leave undefined. It says nothing about speed, and a run on it is not a run on
// a GPU.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "base/half.h"
#include "engines/cuda/simulator/memory.h"
#include "engines/cuda/simulator/threads.h"

#define FOOTHILL_DEVICE inline
#define FOOTHILL_HOST_DEVICE inline
#define FOOTHILL_UNROLL
#define FOOTHILL_NO_UNROLL

namespace foothill::cuda {

inline int ThreadIndex() { return simulator::position.thread; }
inline uint32_t BlockIndex() { return simulator::position.block; }
inline uint32_t BlockCount() { return simulator::position.blocks; }

inline uint32_t Ballot(bool vote, int line = __builtin_LINE()) {
  return simulator::MeetWarp(vote ? 1 : 0, line).ballot;
}

template <class T>
T Shuffle(T value, int from_lane, int line = __builtin_LINE()) {
  static_assert(std::is_integral_v<T>);
  return static_cast<T>(simulator::MeetWarp(static_cast<uint64_t>(value), line).values[from_lane]);
}

inline void SyncWarp(int line = __builtin_LINE()) { simulator::MeetWarp(0, line); }
inline void SyncBlock(int line = __builtin_LINE()) { simulator::MeetBlock(line); }

template <class T>
T Load(const void* global) {
  T value;
  std::memcpy(&value, simulator::Reach(global, sizeof value, alignof(T)), sizeof value);
  return value;
}

template <class T>
void Store(const T& value, void* global) {
  std::memcpy(simulator::Reach(global, sizeof value, alignof(T)), &value, sizeof value);
}

// One thread runs at a time.
inline void AddToShared(uint32_t* shared, uint32_t value) { *shared += value; }
inline void AddToGlobal(uint64_t* global, uint64_t value) {
  Store(Load<uint64_t>(global) + value, global);
}
inline void LowerGlobal(uint32_t* global, uint32_t value) {
  if (value < Load<uint32_t>(global)) Store(value, global);
}

inline int PopCount(uint32_t bits) { return std::popcount(bits); }
inline uint32_t MultiplyHigh(uint32_t a, uint32_t b) {
  return static_cast<uint32_t>(uint64_t{a} * b >> 32);
}

inline uint32_t PickBytes(uint32_t a, uint32_t b, uint32_t selector) {
  const uint64_t both = uint64_t{b} << 32 | a;
  uint32_t picked = 0;
  for (int i = 0; i < 4; ++i)
    picked |= static_cast<uint32_t>(both >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
  return picked;
}

inline float WidenHalf(uint16_t bits) { return HalfToFloat(bits); }

// A GPU makes one NaN of all.
inline uint32_t PackHalves(float low, float high) {
  const auto narrow = [](float x) { return std::isnan(x) ? 0x7FFF : uint32_t{FloatToHalf(x)}; };
  return narrow(low) | narrow(high) << 16;
}
inline uint32_t PackBfloats(float low, float high) {
  const auto narrow = [](float x) { return std::isnan(x) ? 0x7FFF : uint32_t{FloatToBfloat16(x)}; };
  return narrow(low) | narrow(high) << 16;
}

template <class Kernel>
void Start(gpu::StreamId stream, uint32_t blocks, const typename Kernel::Job& job) {
  using Job = typename Kernel::Job;
  using Shared = typename Kernel::Shared;
  static_assert(std::is_trivially_copyable_v<Job>);
  simulator::QueueGrid(
      stream, {blocks, Kernel::kThreads, std::is_same_v<Shared, NothingShared> ? 0 : sizeof(Shared),
               &job, sizeof job, [](const void* copy, void* shared) {
                 Kernel::Run(*static_cast<const Job*>(copy), *static_cast<Shared*>(shared));
               }});
}

}  // namespace foothill::cuda
