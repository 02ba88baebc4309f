// Relu and the other activations that are made of straight pieces, and Hardswish.
#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct Relu : Selection {
  HWY_INLINE Floats operator()(Floats x) const { return AtLeast(x, hn::Zero(df)); }
};

struct ThresholdBackward : Selection {
  explicit ThresholdBackward(const Constants& constants) : threshold(Splat(constants[0])) {}
  HWY_INLINE Floats operator()(Floats g, Floats x) const {
    return hn::IfThenZeroElse(x <= threshold, g);
  }

  Floats threshold;
};

struct LeakyRelu {
  explicit LeakyRelu(const Constants& constants) : slope(Splat(constants[0])) {}
  HWY_INLINE Floats operator()(Floats x) const {
    return hn::IfThenElse(x > hn::Zero(df), x, x * slope);
  }

  Floats slope;
};

struct LeakyReluBackward {
  explicit LeakyReluBackward(const Constants& constants) : slope(Splat(constants[0])) {}
  HWY_INLINE Floats operator()(Floats g, Floats x) const {
    return hn::IfThenElse(x > hn::Zero(df), g, g * slope);
  }

  Floats slope;
};

struct Hardtanh : Selection {
  explicit Hardtanh(const Constants& constants)
      : least(Splat(constants[0])), most(Splat(constants[1])) {}
  HWY_INLINE Floats operator()(Floats x) const { return AtMost(AtLeast(x, least), most); }

  Floats least;
  Floats most;
};

struct HardtanhBackward : Selection {
  explicit HardtanhBackward(const Constants& constants)
      : least(Splat(constants[0])), most(Splat(constants[1])) {}
  HWY_INLINE Floats operator()(Floats g, Floats x) const {
    return hn::IfThenZeroElse(hn::Or(x <= least, x >= most), g);
  }

  Floats least;
  Floats most;
};

struct Hardsigmoid {
  HWY_INLINE Floats operator()(Floats x) const {
    return AtMost(AtLeast(x + Splat(3), hn::Zero(df)), Splat(6)) * Splat(1.0F / 6);
  }
};

struct HardsigmoidBackward {
  HWY_INLINE Floats operator()(Floats g, Floats x) const {
    return hn::IfThenElseZero(hn::Abs(x) < Splat(3), g * Splat(1.0F / 6));
  }
};

struct Hardswish {
  HWY_INLINE Floats operator()(Floats x) const {
    x = AtLeast(x, Splat(-3));
    return x * (AtMost(x + Splat(3), Splat(6)) * Splat(1.0F / 6));
  }
};

struct HardswishBackward {
  HWY_INLINE Floats operator()(Floats g, Floats x) const {
    return hn::IfThenZeroElse(
        x <= Splat(-3),
        hn::IfThenElse(x >= Splat(3), g, g * ((x + Splat(1.5F)) * Splat(1.0F / 3))));
  }
};

struct Softshrink {
  explicit Softshrink(const Constants& constants) : lambda(Splat(constants[0])) {}
  HWY_INLINE Floats operator()(Floats x) const {
    return x - AtMost(AtLeast(x, hn::Neg(lambda)), lambda);
  }

  Floats lambda;
};

struct ShrinkBackward : Selection {
  explicit ShrinkBackward(const Constants& constants) : lambda(Splat(constants[0])) {}
  HWY_INLINE Floats operator()(Floats g, Floats x) const {
    return hn::IfThenZeroElse(hn::Abs(x) <= lambda, g);
  }

  Floats lambda;
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Relu, FloatKernel<Relu>)
FOOTHILL_KERNEL(ThresholdBackward, FloatKernel<ThresholdBackward>)
FOOTHILL_KERNEL(LeakyRelu, FloatKernel<LeakyRelu>)
FOOTHILL_KERNEL(LeakyReluBackward, FloatKernel<LeakyReluBackward>)
FOOTHILL_KERNEL(Hardtanh, FloatKernel<Hardtanh>)
FOOTHILL_KERNEL(HardtanhBackward, FloatKernel<HardtanhBackward>)
FOOTHILL_KERNEL(Hardsigmoid, FloatKernel<Hardsigmoid>)
FOOTHILL_KERNEL(HardsigmoidBackward, FloatKernel<HardsigmoidBackward>)
FOOTHILL_KERNEL(Hardswish, FloatKernel<Hardswish>)
FOOTHILL_KERNEL(HardswishBackward, FloatKernel<HardswishBackward>)
FOOTHILL_KERNEL(Softshrink, FloatKernel<Softshrink>)
FOOTHILL_KERNEL(SoftshrinkBackward, FloatKernel<ShrinkBackward>)
