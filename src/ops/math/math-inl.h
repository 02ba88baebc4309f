// Functions of one float.
#include <cmath>

#include "simd/exponential-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct Exp {
  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    return Decay(hn::Neg(x), path).Value();
  }
};

class Log {
 public:
  HWY_INLINE Floats operator()(Floats x, QuickPath& path) const {
    return OfScaled(x, hn::Zero(di), path);
  }

  HWY_INLINE Floats operator()(Floats x, CarefulPath& /*path*/) const {
    const auto is_subnormal = x < Splat(0x1p-126F);
    QuickPath ignored;
    const Floats y =
        OfScaled(hn::IfThenElse(is_subnormal, x * Splat(0x1p32F), x),
                 hn::IfThenElseZero(hn::RebindMask(di, is_subnormal), hn::Set(di, 32)), ignored);
    const Floats special = hn::IfThenElse(x == hn::Zero(df), Splat(-INFINITY),
                                          hn::IfThenElse(x < hn::Zero(df), Splat(NAN), x));
    return hn::IfThenElse(hn::And(x > hn::Zero(df), x < Splat(INFINITY)), y, special);
  }

 private:
  // log(x / 2^doublings), for a positive, normal x. Any other gets an n that is far from ordinary.
  static HWY_INLINE Floats OfScaled(Floats x, hn::Vec<decltype(di)> doublings, QuickPath& path) {
    // x = (1 + f) 2^n, with 1 + f from the root of 1/2 to the root of 2.
    const Uints moved = BitsOf(x) - BitsOf(Splat(0x1.6a09e6p-1F));
    const Floats n = hn::ConvertTo(df, hn::ShiftRight<23>(hn::BitCast(di, moved)) - doublings);
    const Floats f = FromBits(BitsOf(x) - (moved & hn::Set(du, 0xFF800000))) - Splat(1);
    path.Needs(n);
    // A minimax fit of (log(1 + f) - f) / f^2.
    const Floats rest = Horner(f, -0x1.fffffap-2F, 0x1.5556f2p-2F, -0x1.0004acp-2F, 0x1.98d32ap-3F,
                               -0x1.535b18p-3F, 0x1.317fa6p-3F, -0x1.250e42p-3F, 0x1.65f792p-4F);
    return hn::MulAdd(n, Splat(0x1.62e43p-1F), hn::MulAdd(f * f, rest, f));
  }
};

struct Sqrt {
  HWY_INLINE Floats operator()(Floats x) const { return hn::Sqrt(x); }
};

struct Rsqrt {
  HWY_INLINE Floats operator()(Floats x) const { return Splat(1) / hn::Sqrt(x); }
};

template <class Format>
HWY_INLINE Uints SignBits() {
  return hn::Set(du, sizeof(typename Format::Lane) == 2 ? 0x80008000 : 0x80000000);
}

template <class Format>
struct Abs {
  HWY_INLINE Uints operator()(Uints bits) const { return hn::AndNot(SignBits<Format>(), bits); }
};

template <class Format>
struct Neg {
  HWY_INLINE Uints operator()(Uints bits) const { return bits ^ SignBits<Format>(); }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Exp, FloatKernel<Exp>)
FOOTHILL_KERNEL(Log, FloatKernel<Log>)
FOOTHILL_KERNEL(Sqrt, FloatKernel<Sqrt>)
FOOTHILL_KERNEL(Rsqrt, FloatKernel<Rsqrt>)
FOOTHILL_KERNEL(Abs, BitKernel<Abs>)
FOOTHILL_KERNEL(Neg, BitKernel<Neg>)
