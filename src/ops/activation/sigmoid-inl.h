// Sigmoid and Tanh. Their gradients come from their results.
#include "simd/exponential-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct Sigmoid {
  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    return ScaledSigmoid(Splat(1), x, path);
  }
};

struct SigmoidBackward {
  HWY_INLINE Floats operator()(Floats g, Floats y) const { return g * (y * (Splat(1) - y)); }
};

struct Tanh {
  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& /*path*/) const {
    QuickPath always_enough;
    const Floats less = Decay(AtMost(hn::Abs(x + x), Splat(20)), always_enough).MinusOne();
    return hn::CopySign(less / (less + Splat(2)), x);
  }
};

struct TanhBackward {
  HWY_INLINE Floats operator()(Floats g, Floats y) const {
    return g * ((Splat(1) - y) * (Splat(1) + y));
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Sigmoid, FloatKernel<Sigmoid>)
FOOTHILL_KERNEL(SigmoidBackward, FloatKernel<SigmoidBackward>)
FOOTHILL_KERNEL(Tanh, FloatKernel<Tanh>)
FOOTHILL_KERNEL(TanhBackward, FloatKernel<TanhBackward>)
