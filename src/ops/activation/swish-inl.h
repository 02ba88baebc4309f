// Swish, alone and as the gate of another tensor.
#include "simd/exponential-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

template <class Path>
HWY_INLINE Floats SwishSlope(Floats z, Path& path) {
  if constexpr (kIsCareful<Path>) z = AtMost(AtLeast(z, Splat(-170)), Splat(170));
  return GatedSlope(z, z, Decay(hn::Abs(z), path));
}

struct Swish {
  explicit Swish(const Constants& constants) : beta(Splat(constants[0])) {}

  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    return ScaledSigmoid(x, beta * x, path);
  }

  Floats beta;
};

struct SwishBackward {
  explicit SwishBackward(const Constants& constants) : beta(Splat(constants[0])) {}

  template <class Path>
  HWY_INLINE Floats operator()(Floats g, Floats x, Path& path) const {
    return g * SwishSlope(beta * x, path);
  }

  Floats beta;
};

struct Gated {
  template <class Path>
  HWY_INLINE Floats operator()(Floats value, Floats gate, Path& path) const {
    return value * ScaledSigmoid(gate, gate, path);
  }
};

struct GateBackward {
  template <class Path>
  HWY_INLINE Floats operator()(Floats g, Floats value, Floats gate, Path& path) const {
    return g * value * SwishSlope(gate, path);
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Swish, FloatKernel<Swish>)
FOOTHILL_KERNEL(SwishBackward, FloatKernel<SwishBackward>)
FOOTHILL_KERNEL(SwiGlu, FloatKernel<Gated>)
FOOTHILL_KERNEL(SwiGluGrad, FloatKernel<GateBackward>)
