// The primitives of engines/cuda/device/device.h, on a GPU.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstring>

#define FOOTHILL_DEVICE __device__ __forceinline__
#define FOOTHILL_HOST_DEVICE __host__ __device__ __forceinline__
#define FOOTHILL_UNROLL _Pragma("unroll")
#define FOOTHILL_NO_UNROLL _Pragma("unroll 1")

namespace foothill::cuda {

inline constexpr uint32_t kEveryLane = 0xFFFFFFFF;

FOOTHILL_DEVICE int ThreadIndex() { return static_cast<int>(threadIdx.x); }
FOOTHILL_DEVICE uint32_t BlockIndex() { return blockIdx.x; }
FOOTHILL_DEVICE uint32_t BlockCount() { return gridDim.x; }

FOOTHILL_DEVICE uint32_t Ballot(bool vote) { return __ballot_sync(kEveryLane, vote); }
template <class T>
FOOTHILL_DEVICE T Shuffle(T value, int from_lane) {
  return __shfl_sync(kEveryLane, value, from_lane);
}
FOOTHILL_DEVICE void SyncWarp() { __syncwarp(); }
FOOTHILL_DEVICE void SyncBlock() { __syncthreads(); }

// The address is aligned for T.
template <class T>
FOOTHILL_DEVICE T Load(const void* global) {
  return *static_cast<const T*>(global);
}
template <class T>
FOOTHILL_DEVICE void Store(const T& value, void* global) {
  *static_cast<T*>(global) = value;
}

// By way of CUDA's own vector, which is sure to stay one instruction.
template <>
FOOTHILL_DEVICE Packet Load<Packet>(const void* global) {
  const uint4 words = *static_cast<const uint4*>(global);
  return {{words.x, words.y, words.z, words.w}};
}
FOOTHILL_DEVICE void Store(const Packet& value, void* global) {
  __stwb(static_cast<uint4*>(global),
         make_uint4(value.words[0], value.words[1], value.words[2], value.words[3]));
}

FOOTHILL_DEVICE void AddToShared(uint32_t* shared, uint32_t value) { atomicAdd(shared, value); }
FOOTHILL_DEVICE void AddToGlobal(uint64_t* global, uint64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(global), static_cast<unsigned long long>(value));
}
FOOTHILL_DEVICE void LowerGlobal(uint32_t* global, uint32_t value) { atomicMin(global, value); }

FOOTHILL_DEVICE int PopCount(uint32_t bits) { return __popc(bits); }
FOOTHILL_DEVICE uint32_t MultiplyHigh(uint32_t a, uint32_t b) { return __umulhi(a, b); }

// Each of the selector's four low digits picks a byte: 0 to 3 from a, and 4 to 7 from b.
FOOTHILL_DEVICE uint32_t PickBytes(uint32_t a, uint32_t b, uint32_t selector) {
  return __byte_perm(a, b, selector);
}

FOOTHILL_DEVICE float WidenHalf(uint16_t bits) { return __half2float(__ushort_as_half(bits)); }

// Two floats, rounded to nearest, with the first in the low bits.
FOOTHILL_DEVICE uint32_t PackHalves(float low, float high) {
  const __half2_raw pair = __floats2half2_rn(low, high);
  return pair.x | uint32_t{pair.y} << 16;
}
FOOTHILL_DEVICE uint32_t PackBfloats(float low, float high) {
  const __nv_bfloat162_raw pair = __floats2bfloat162_rn(low, high);
  return pair.x | uint32_t{pair.y} << 16;
}

template <class Kernel, class = int>
inline constexpr int kBlocksAtOnceOf = 1;
template <class Kernel>
inline constexpr int kBlocksAtOnceOf<Kernel, decltype(+Kernel::kBlocksAtOnce)> =
    Kernel::kBlocksAtOnce;

template <class Kernel>
__global__ void __launch_bounds__(Kernel::kThreads, kBlocksAtOnceOf<Kernel>)
    Enter(const __grid_constant__ typename Kernel::Job job) {
  __shared__ __align__(16) uint8_t shared[sizeof(typename Kernel::Shared)];
  Kernel::Run(job, *reinterpret_cast<typename Kernel::Shared*>(shared));
}

// A failure is left for cudaGetLastError.
template <class Kernel>
void Start(gpu::StreamId stream, uint32_t blocks, const typename Kernel::Job& job) {
  Enter<Kernel><<<blocks, Kernel::kThreads, 0, static_cast<cudaStream_t>(stream.handle)>>>(job);
}

}  // namespace foothill::cuda
