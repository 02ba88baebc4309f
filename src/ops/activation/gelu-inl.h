// Gelu, in its exact form and its tanh form.
#include "simd/exponential-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// The normal distribution's tail, for a = |x|: a Phi(-a) = t P(t) exp(-a^2 / 2), with t = a / (a +
// 2) and P(t) = 1 + t Q(t). Nothing in that cancels. Past 15, the tail is below the least float.
template <class Path>
struct NormalTail {
  HWY_INLINE NormalTail(Floats x, Path& path)
      : a(AtMost(hn::Abs(x), Splat(15))),
        decay(a * Splat(0.5F) * a, Fused(a * Splat(0.5F), a, hn::Neg(a * Splat(0.5F) * a)), path) {}

  // A minimax fit.
  static HWY_INLINE Floats Q(Floats t) {
    return Horner(t, -0x1.3108bcp-1F, -0x1.88301cp-3F, 0x1.588e6ap-4F, 0x1.da2a4p-4F,
                  -0x1.319048p-6F, 0x1.d9d27ep-3F, -0x1.440abep-1F, 0x1.f69fb6p-1F, -0x1.08c8e2p+0F,
                  0x1.30df8cp-1F, -0x1.172c12p-3F);
  }

  Floats a;
  Decay<Path> decay;
};

struct Gelu {
  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    const NormalTail tail(x, path);
    const Floats t = tail.a / (tail.a + Splat(2));
    return AtLeast(x, Splat(-0.0F)) - tail.decay.Times(t * Fused(t, tail.Q(t), Splat(1)));
  }
};

struct GeluBackward {
  template <class Path>
  HWY_INLINE Floats operator()(Floats g, Floats x, Path& path) const {
    constexpr float kPeakDensity = 0.3989422804F;
    const NormalTail tail(x, path);
    const Floats inverse = Splat(1) / (tail.a + Splat(2));
    const Floats t = tail.a * inverse;
    const Floats below = tail.decay.Times(
        hn::NegMulAdd(tail.a, Splat(kPeakDensity), inverse * hn::MulAdd(t, tail.Q(t), Splat(1))));
    return g * hn::IfThenElse(x < hn::Zero(df), below, Splat(1) - below);
  }
};

// The tanh form is x sigmoid(z), with z = x (kLinear + kCubic x^2). In the tail, an error in z
// grows a hundredfold, so z is worked out as the sum of two floats. Past 12, the result is x or 0.
template <class Path>
struct CubicGate {
  static constexpr float kLinear = 0x1.98848p+0F;  // so short that subtracting it is exact
  static constexpr float kLinearLow = -0x1.6615e4p-19F;
  static constexpr float kCubic = 0x1.2444f2p-4F;
  static constexpr float kCubicLow = 0x1.49b16ap-29F;

  HWY_INLINE CubicGate(Floats x, Path& path)
      : a(AtMost(hn::Abs(x), Splat(12))),
        square(a * a),
        factor(Fused(Splat(kCubic), square, Splat(kLinear))),
        decay(a * factor, Low(), path) {}

  HWY_INLINE Floats Low() const {
    Floats low = Fused(Splat(kCubic), square, Splat(kLinear) - factor);
    low = hn::MulAdd(Splat(kCubic), Fused(a, a, hn::Neg(square)), low) +
          hn::MulAdd(Splat(kCubicLow), square, Splat(kLinearLow));
    return hn::MulAdd(a, low, Fused(a, factor, hn::Neg(a * factor)));
  }

  Floats a;
  Floats square;
  Floats factor;
  Decay<Path> decay;  // exp(-|z|)
};

struct TanhGelu {
  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    const CubicGate gate(x, path);
    return hn::IfThenElse(x < hn::Zero(df), hn::Neg(gate.decay.Times(gate.a)), x) /
           (Splat(1) + gate.decay.Value());
  }
};

struct TanhGeluBackward {
  template <class Path>
  HWY_INLINE Floats operator()(Floats g, Floats x, Path& path) const {
    using Gate = CubicGate<Path>;
    const Gate gate(x, path);
    const Floats w = gate.a * hn::MulAdd(Splat(3 * Gate::kCubic), gate.square,
                                         Splat(Gate::kLinear + Gate::kLinearLow));
    return g * GatedSlope(x, hn::CopySignToAbs(w, x), gate.decay);
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Gelu, FloatKernel<Gelu>)
FOOTHILL_KERNEL(GeluBackward, FloatKernel<GeluBackward>)
FOOTHILL_KERNEL(GeluV2, FloatKernel<TanhGelu>)
FOOTHILL_KERNEL(GeluBackwardV2, FloatKernel<TanhGeluBackward>)
