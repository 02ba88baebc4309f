// Turns each kind of functor into a step of the strided kernel. The twin of simd/map-inl.h.
#pragma once

#include "engines/cuda/device/kernels.h"
#include "engines/cuda/device/map_kernel.h"
#include "engines/cuda/device/one_lane.h"
// After one_lane.h, which stands in for Highway.
#include "simd/cast-inl.h"
#include "simd/math-inl.h"

namespace foothill::cuda {

// From the low bits.
FOOTHILL_DEVICE float Widen(uint32_t bits, aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return WidenHalf(static_cast<uint16_t>(bits));
  return SameBits<float>(dtype == ACL_BF16 ? bits << 16 : bits);
}

FOOTHILL_DEVICE uint32_t Narrow(float value, aclDataType dtype) {
  if (dtype == ACL_FLOAT) return SameBits<uint32_t>(value);
  return dtype == ACL_BF16 ? PackBfloats(value, 0) : PackHalves(value, 0);
}

// A packet has four floats, or eight of 16 bits.
FOOTHILL_DEVICE void WidenPacket(const Packet& packet, aclDataType dtype, float (&values)[8]) {
  if (dtype == ACL_BF16) {
    FOOTHILL_UNROLL
    for (int i = 0; i < 8; ++i) values[i] = Widen(packet.words[i / 2] >> i % 2 * 16, ACL_BF16);
  } else if (dtype == ACL_FLOAT16) {
    FOOTHILL_UNROLL
    for (int i = 0; i < 8; ++i) values[i] = Widen(packet.words[i / 2] >> i % 2 * 16, ACL_FLOAT16);
  } else {
    FOOTHILL_UNROLL
    for (int i = 0; i < 8; ++i) values[i] = SameBits<float>(packet.words[i % 4]);
  }
}

FOOTHILL_DEVICE Packet NarrowPacket(const float (&values)[8], aclDataType dtype) {
  Packet packet;
  if (dtype == ACL_BF16) {
    FOOTHILL_UNROLL
    for (int i = 0; i < 4; ++i) packet.words[i] = PackBfloats(values[2 * i], values[2 * i + 1]);
  } else if (dtype == ACL_FLOAT16) {
    FOOTHILL_UNROLL
    for (int i = 0; i < 4; ++i) packet.words[i] = PackHalves(values[2 * i], values[2 * i + 1]);
  } else {
    FOOTHILL_UNROLL
    for (int i = 0; i < 4; ++i) packet.words[i] = SameBits<uint32_t>(values[i]);
  }
  return packet;
}

template <class Functor>
Functor MakeFunctor(const Constants& constants) {
  if constexpr (std::is_empty_v<Functor>) {
    return {};
  } else {
    return Functor(constants);
  }
}

template <class Functor, class... Last>
inline constexpr int kInputsOf =
    std::is_invocable_v<Functor, Floats, Last...>                   ? 1
    : std::is_invocable_v<Functor, Floats, Floats, Last...>         ? 2
    : std::is_invocable_v<Functor, Floats, Floats, Floats, Last...> ? 3
                                                                    : 0;

// The dtype is a branch that all threads take alike. Compiling for each would take thrice as long.
template <class Functor>
struct FloatStep {
  static constexpr bool kHasPaths = kInputsOf<Functor, QuickPath&> != 0;
  static constexpr int kInputs = kHasPaths ? kInputsOf<Functor, QuickPath&> : kInputsOf<Functor>;
  static constexpr bool kChangesSize = false;

  explicit FloatStep(const gpu::MapJob& job)
      : functor(MakeFunctor<Functor>(job.constants)), dtype(job.dtype) {}

  FOOTHILL_DEVICE uint64_t OfElements(const uint64_t* in) const {
    float x[kInputs][8];
    FOOTHILL_UNROLL
    for (int i = 0; i < kInputs; ++i) x[i][0] = Widen(static_cast<uint32_t>(in[i]), dtype);
    CarefulPath path;
    return Narrow(Apply(x, 0, path), dtype);
  }

  FOOTHILL_DEVICE bool OfPackets(const Packet* in, int /*elements*/, Packet& out) const {
    float x[kInputs][8];
    FOOTHILL_UNROLL
    for (int i = 0; i < kInputs; ++i) WidenPacket(in[i], dtype, x[i]);
    QuickPath path;
    float y[8]{};
    FOOTHILL_UNROLL
    for (int i = 0; i < 4; ++i) y[i] = Apply(x, i, path);
    if (dtype != ACL_FLOAT) {
      FOOTHILL_UNROLL
      for (int i = 4; i < 8; ++i) y[i] = Apply(x, i, path);
    }
    out = NarrowPacket(y, dtype);
    return path.WasEnough();
  }

  template <class Path>
  FOOTHILL_DEVICE float Apply(const float (&x)[kInputs][8], int at, Path& path) const {
    if constexpr (kInputs == 1) {
      return Call(path, Splat(x[0][at]));
    } else if constexpr (kInputs == 2) {
      return Call(path, Splat(x[0][at]), Splat(x[1][at]));
    } else {
      return Call(path, Splat(x[0][at]), Splat(x[1][at]), Splat(x[2][at]));
    }
  }

  template <class Path, class... In>
  FOOTHILL_DEVICE float Call(Path& path, In... in) const {
    if constexpr (kHasPaths) {
      return functor(in..., path).lane;
    } else {
      return functor(in...).lane;
    }
  }

  Functor functor;
  aclDataType dtype;
};

// For a formula on the bits of elements of kBytes, which may leave garbage above them.
template <class Formula, int kBytes>
struct LaneStep : Formula {
  static constexpr bool kChangesSize = false;

  using Formula::Formula;

  FOOTHILL_DEVICE bool OfPackets(const Packet* in, int /*elements*/, Packet& out) const {
    constexpr uint64_t kMask = ~uint64_t{0} >> (64 - 8 * kBytes);
    uint64_t halves[2]{};
    FOOTHILL_UNROLL
    for (int bit = 0; bit < 128; bit += 8 * kBytes) {
      uint64_t lanes[Formula::kInputs];
      FOOTHILL_UNROLL
      for (int i = 0; i < Formula::kInputs; ++i)
        lanes[i] = HalfOf(in[i], bit / 64) >> bit % 64 & kMask;
      halves[bit / 64] |= (this->OfElements(lanes) & kMask) << bit % 64;
    }
    out = PacketOf(halves[0], halves[1]);
    return true;
  }
};

template <class Functor>
struct OnBits {
  static constexpr int kInputs = 1;

  explicit OnBits(const gpu::MapJob& job) : functor(MakeFunctor<Functor>(job.constants)) {}

  FOOTHILL_DEVICE uint64_t OfElements(const uint64_t* in) const {
    return functor(Uints{static_cast<uint32_t>(in[0])}).lane;
  }

  Functor functor;
};

// Arithmetic on doubles, on bools, and on unsigned integers, which wrap as the signed ones must.
template <class Operation, class T, bool kOtherIsScalar>
struct OnNumbers {
  static constexpr int kInputs = kOtherIsScalar ? 1 : 2;

  explicit OnNumbers(const gpu::MapJob& job)
      : other(job.constants.wide[0]), alpha(job.constants.wide[kOtherIsScalar ? 1 : 0]) {}

  static FOOTHILL_DEVICE auto NumberOf(uint64_t bits) {
    if constexpr (std::is_same_v<T, double>) {
      return SameBits<double>(bits);
    } else if constexpr (std::is_same_v<T, bool>) {
      return bits != 0 ? 1U : 0U;
    } else {
      return static_cast<std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>(bits);
    }
  }

  FOOTHILL_DEVICE uint64_t OfElements(const uint64_t* in) const {
    const auto result = Operation::Of(
        NumberOf(in[0]), NumberOf(kOtherIsScalar ? other : in[kInputs - 1]), NumberOf(alpha));
    if constexpr (std::is_same_v<T, double>) {
      return SameBits<uint64_t>(result);
    } else {
      return NumberOf(result);
    }
  }

  uint64_t other;
  uint64_t alpha;
};

// The functor is made on the host, and travels with the kernel's arguments.
template <class Step>
void LaunchStep(gpu::StreamId stream, uint32_t blocks, const void* job) {
  const auto& map = *static_cast<const gpu::MapJob*>(job);
  Start<MapKernelOf<Step>>(stream, blocks, {map.layout, Step(map)});
}

// What the functors' files name, as in simd/map-inl.h.
using MapKernel = Launcher;

template <class Functor>
MapKernel FloatKernel(aclDataType /*dtype*/) {
  return LaunchStep<FloatStep<Functor>>;
}

template <template <class Format> class Functor>
MapKernel BitKernel(aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return LaunchStep<LaneStep<OnBits<Functor<Fp16>>, 2>>;
  if (dtype == ACL_BF16) return LaunchStep<LaneStep<OnBits<Functor<Bf16>>, 2>>;
  return LaunchStep<LaneStep<OnBits<Functor<Fp32>>, 4>>;
}

template <class Operation, bool kOtherIsScalar, class T>
inline constexpr MapKernel kLanesKernel =
    LaunchStep<LaneStep<OnNumbers<Operation, T, kOtherIsScalar>, sizeof(T)>>;

template <MapKernel (*kForDtype)(aclDataType)>
void LaunchForDtype(gpu::StreamId stream, uint32_t blocks, const void* job) {
  kForDtype(static_cast<const gpu::MapJob*>(job)->dtype)(stream, blocks, job);
}

}  // namespace foothill::cuda

#define FOOTHILL_KERNEL(NAME, ...)                                                       \
  namespace foothill::cuda {                                                             \
  [[maybe_unused]] const bool kHas##NAME = Register(#NAME, LaunchForDtype<__VA_ARGS__>); \
  }
