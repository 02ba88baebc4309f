// The two HardShrinks, which work on the bits of each float format.
#include <bit>
#include <cmath>

#include "base/half.h"
#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// Magnitudes order like their bits, with the NaNs on top. So every case is "keep the magnitudes
// from `least` to `most`", which one integer compare decides once the range is moved to the bottom.
template <class Format, bool kKeepsNan>
class KeepRange {
 public:
  explicit KeepRange(const Constants& constants) {
    const float lambda =
        std::is_same_v<Format, Fp16> ? HalfToFloat(FloatToHalf(constants[0])) : constants[0];
    const uint32_t sign = 1U << (8 * sizeof(Signed) - 1);
    const uint32_t most = kKeepsNan ? sign - 1 : MagnitudeBits(INFINITY);
    const uint32_t least = lambda >= 0                        ? MagnitudeBits(lambda) + 1
                           : std::isnan(lambda) && !kKeepsNan ? most + 1
                                                              : 0;
    to_bottom_ = hn::Set(d, static_cast<Signed>(sign - least));
    // An empty range has least = most + 1. A full one ends at 0, above every moved magnitude.
    end_ = hn::Set(d, static_cast<Signed>(sign + (most + 1 - least)));
  }

  HWY_INLINE Uints operator()(Uints bits) const {
    const auto x = hn::BitCast(d, bits);
    const auto magnitude = x & hn::Set(d, hwy::LimitsMax<Signed>());
    return hn::BitCast(du, hn::IfThenElseZero(magnitude + to_bottom_ < end_, x));
  }

 private:
  using Signed = hwy::MakeSigned<typename Format::Lane>;
  static constexpr hn::Repartition<Signed, decltype(du)> d{};

  // Of the format's greatest magnitude that is at most |value|. For fp16, value is one.
  static uint32_t MagnitudeBits(float value) {
    if constexpr (std::is_same_v<Format, Fp16>) return FloatToHalf(std::abs(value));
    return std::bit_cast<uint32_t>(std::abs(value)) >> (32 - 8 * sizeof(Signed));
  }

  hn::Vec<decltype(d)> to_bottom_;
  hn::Vec<decltype(d)> end_;
};

template <class Format>
using KeepNumbersOutside = KeepRange<Format, false>;

template <class Format>
using KeepAllButInside = KeepRange<Format, true>;

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(HardShrink, BitKernel<KeepNumbersOutside>)
FOOTHILL_KERNEL(Hardshrink, BitKernel<KeepAllButInside>)
