// Elu, and its gradient from its input or from its result.
#include "simd/exponential-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct EluScales {
  explicit EluScales(const Constants& constants)
      : scale(Splat(constants[1])),
        input_scale(Splat(constants[2])),
        depth(Splat(constants[0] * constants[1])) {}

  template <class Path>
  HWY_INLINE Decay<Path> Below(Floats x, Path& path) const {
    return {AtMost(x, hn::Zero(df)) * hn::Neg(input_scale), path};
  }

  Floats scale;
  Floats input_scale;
  Floats depth;
};

struct Elu : EluScales {
  using EluScales::EluScales;

  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    return hn::IfThenElse(x < hn::Zero(df), depth * Below(x, path).MinusOne(), scale * x);
  }
};

struct EluBackward : EluScales {
  using EluScales::EluScales;

  template <class Path>
  HWY_INLINE Floats operator()(Floats g, Floats x, Path& path) const {
    return g *
           hn::IfThenElse(x > hn::Zero(df), scale, depth * input_scale * Below(x, path).Value());
  }
};

struct EluBackwardFromResult : EluScales {
  using EluScales::EluScales;

  HWY_INLINE Floats operator()(Floats g, Floats y) const {
    return g * hn::IfThenElse(y > hn::Zero(df), scale, input_scale * (y + depth));
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Elu, FloatKernel<Elu>)
FOOTHILL_KERNEL(EluBackward, FloatKernel<EluBackward>)
FOOTHILL_KERNEL(EluBackwardFromResult, FloatKernel<EluBackwardFromResult>)
