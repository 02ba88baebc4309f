// Softplus and Mish.
#include "simd/exponential-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct Softplus {
  explicit Softplus(const Constants& constants)
      : beta(Splat(constants[0])), threshold(Splat(constants[1])) {}

  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    const Floats z = beta * x;
    const Decay decay(hn::Abs(z), path);
    const Floats e = decay.Value();
    // A minimax fit of (log(1 + e) - e) / e^2 up to 1.
    const Floats rest =
        Horner(e, -0x1.ffffd2p-2F, 0x1.554ddp-2F, -0x1.ff23e6p-3F, 0x1.934b54p-3F, -0x1.3a435ep-3F,
               0x1.b4ae08p-4F, -0x1.d6b08cp-5F, 0x1.4917cep-6F, -0x1.af49cep-9F);
    Floats y = (AtLeast(z, hn::Zero(df)) + hn::MulAdd(e * e, rest, e)) / beta;
    // There e alone has lost digits that a small beta would bring to light.
    if constexpr (kIsCareful<Path>)
      y = hn::IfThenElse(z <= Splat(-kOrdinaryLimit),
                         ScaledSigmoidTail(Splat(0x1p64F), z) / (beta * Splat(0x1p64F)), y);
    return hn::IfThenElse(z > threshold, x, y);
  }

  Floats beta;
  Floats threshold;
};

struct SoftplusBackward : Softplus {
  using Softplus::Softplus;

  template <class Path>
  HWY_INLINE Floats operator()(Floats g, Floats x, Path& path) const {
    return hn::IfThenElse(beta * x > threshold, g, g * ScaledSigmoid(Splat(1), beta * x, path));
  }
};

// With e = exp(x) and n = e (e + 2), tanh(log(1 + e)) is n / (n + 2). From 20 on, that is 1.
// It is worked out as 1 - 2 / (n + 2), or below 0 as e (1 - e (e + 1) / (n + 2)), so that the
// errors of the quotient count for little.
struct Mish {
  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    if constexpr (kIsCareful<Path>) x = AtLeast(x, Splat(-170));
    const Floats bounded = AtMost(x, Splat(20));
    const Decay growth(hn::Neg(bounded), path);
    const Floats e = growth.Value();
    const auto is_negative = x < hn::Zero(df);
    const Floats part = hn::IfThenElse(is_negative, hn::MulAdd(e, e, e), Splat(2)) /
                        hn::MulAdd(e, e + Splat(2), Splat(2));
    const Floats rest = hn::NegMulAdd(bounded, part, x);
    return hn::CopySign(hn::IfThenElse(is_negative, growth.Times(rest), rest), x);
  }
};

struct MishBackward {
  template <class Path>
  HWY_INLINE Floats operator()(Floats g, Floats x, Path& path) const {
    x = AtMost(x, Splat(20));
    if constexpr (kIsCareful<Path>) x = AtLeast(x, Splat(-170));
    const Decay growth(hn::Neg(x), path);
    const Floats e = growth.Value();
    const Floats sum = growth.Times(e + Splat(2)) + Splat(2);
    return g * (growth.Times(e + Splat(2) + x * hn::MulAdd(e, Splat(4), Splat(4)) / sum) / sum);
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Softplus, FloatKernel<Softplus>)
FOOTHILL_KERNEL(SoftplusBackward, FloatKernel<SoftplusBackward>)
FOOTHILL_KERNEL(Mish, FloatKernel<Mish>)
FOOTHILL_KERNEL(MishBackward, FloatKernel<MishBackward>)
