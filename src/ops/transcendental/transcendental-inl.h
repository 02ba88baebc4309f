// Sines, cosines and powers.
#include <cmath>

#include "simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// The cosine is the sine a quarter of a turn on.
template <int kQuarters>
struct ExactSine {
  HWY_INLINE double operator()(double x) const {
    return kQuarters == 0 ? std::sin(x) : std::cos(x);
  }
};

template <int kQuarters>
class Sine {
 public:
  HWY_INLINE Floats operator()(Floats x, QuickPath& path) const {
    path.Needs(x * Splat(kOrdinaryLimit / kFarthest));
    // Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the low bits.
    const Floats rounder = Splat(0x1.8p23F);
    const Floats shifted = hn::MulAdd(x, Splat(0x1.45f306p-1F), rounder);
    const Floats n = shifted - rounder;
    // These are pi / 2 in three parts.
    Floats r = Fused(n, Splat(-0x1.921fb6p0F), x);
    r = Fused(n, Splat(0x1.777a5cp-25F), r);
    r = Fused(n, Splat(0x1.ee59dap-50F), r);
    // Taylor's series are close enough within pi / 4.
    const Floats square = r * r;
    const Floats sine = hn::MulAdd(
        r * square, Horner(square, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880), r);
    const Floats cosine =
        Horner(square, 1, -0.5F, 1.0F / 24, -1.0F / 720, 1.0F / 40320, -1.0F / 3628800);
    const Uints quarters = BitsOf(shifted) + hn::Set(du, kQuarters);
    const auto is_odd = hn::RebindMask(df, hn::TestBit(quarters, hn::Set(du, 1)));
    const Floats result = FromBits(BitsOf(hn::IfThenElse(is_odd, cosine, sine)) ^
                                   hn::ShiftLeft<31>(hn::ShiftRight<1>(quarters)));
    return kQuarters == 0 ? hn::IfThenElse(x == hn::Zero(df), x, result) : result;
  }

  HWY_INLINE Floats operator()(Floats x, CarefulPath& /*path*/) const {
    HWY_ALIGN float angles[hn::MaxLanes(df)];
    HWY_ALIGN float results[hn::MaxLanes(df)];
    QuickPath ignored;
    hn::Store(x, df, angles);
    hn::Store((*this)(x, ignored), df, results);
    for (size_t i = 0; i < hn::MaxLanes(df); ++i) {
      if (std::abs(angles[i] * (kOrdinaryLimit / kFarthest)) < kOrdinaryLimit) continue;
      results[i] = static_cast<float>(ExactSine<kQuarters>()(angles[i]));
    }
    return hn::Load(df, results);
  }

 private:
  // Farther out, three parts of pi / 2 are too few.
  static constexpr float kFarthest = 1 << 17;
};

template <int kQuarters>
MapKernel SineKernel(aclDataType dtype) {
  if (dtype == ACL_DOUBLE) return kElementsKernel<ExactSine<kQuarters>, double>;
  return FloatKernel<Sine<kQuarters>>(dtype);
}

struct Power {
  template <class T>
  HWY_INLINE T operator()(T base, T exponent) const {
    if constexpr (std::is_floating_point_v<T>) {
      return exponent == 2 ? base * base : std::pow(base, exponent);
    } else {
      return static_cast<T>(OfIntegers(base, exponent));
    }
  }

  static HWY_NOINLINE uint64_t OfIntegers(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
    uint64_t power = 1;
    auto square = static_cast<uint64_t>(base);
    for (auto bits = static_cast<uint64_t>(exponent); bits != 0; bits >>= 1, square *= square)
      power *= (bits & 1) != 0 ? square : 1;
    return power;
  }
};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Sin, SineKernel<0>)
FOOTHILL_KERNEL(Cos, SineKernel<1>)
FOOTHILL_KERNEL(PowTensorTensor, NumberKernel<Power>)
