// Functions of one float.
#include "simd/exponential-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct Exp {
  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    return Decay(hn::Neg(x), path).Value();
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
