#include <bit>
#include <cmath>

#include "base/half.h"
#include "ops/operator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/hard_shrink/native.cc"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// Magnitudes order like their bits, with the NaNs on top. So every case is "keep the magnitudes
// from `least` to `most`", which one integer compare decides once the range is moved to the bottom.
template <class Format>
class KeepRange {
 public:
  explicit KeepRange(const Constants& constants) {
    const auto least = std::bit_cast<uint32_t>(constants[0]);
    const auto most = std::bit_cast<uint32_t>(constants[1]);
    const uint32_t sign = 1U << (8 * sizeof(Signed) - 1);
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

  hn::Vec<decltype(d)> to_bottom_;
  hn::Vec<decltype(d)> end_;
};

UnaryKernel KeepRangeKernel(aclDataType dtype) { return BitKernel<KeepRange>(dtype); }

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {
namespace {

HWY_EXPORT(KeepRangeKernel);

// The bits of the dtype's greatest magnitude that is at most |value|. For fp16, value is one.
uint32_t MagnitudeBits(float value, aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return FloatToHalf(std::abs(value));
  return std::bit_cast<uint32_t>(std::abs(value)) >> (dtype == ACL_BF16 ? 16 : 0);
}

enum class Nan { kGivesZero, kIsKept };

void Shrink(const Arguments& arguments, aclDataType compared_as, Nan nan) {
  const TensorView& self = arguments.Tensor(0);
  const float lambda = RoundToDtype(arguments.Float(1), compared_as);
  const uint32_t greatest_nan = self.dtype == ACL_FLOAT ? INT32_MAX : INT16_MAX;
  const uint32_t most = nan == Nan::kIsKept ? greatest_nan : MagnitudeBits(INFINITY, self.dtype);
  uint32_t least = lambda >= 0 ? MagnitudeBits(lambda, self.dtype) + 1 : 0;
  if (std::isnan(lambda) && nan == Nan::kGivesZero) least = most + 1;
  MapUnary(HWY_DYNAMIC_DISPATCH(KeepRangeKernel)(self.dtype),
           {std::bit_cast<float>(least), std::bit_cast<float>(most)}, self, arguments.Tensor(2));
}

}  // namespace

void NativeHardShrink(const Arguments& arguments, uint8_t* /*workspace*/) {
  Shrink(arguments, arguments.Tensor(0).dtype == ACL_FLOAT16 ? ACL_FLOAT16 : ACL_FLOAT,
         Nan::kGivesZero);
}

void NativeHardshrink(const Arguments& arguments, uint8_t* /*workspace*/) {
  Shrink(arguments, arguments.Tensor(0).dtype, Nan::kIsKept);
}

}  // namespace foothill
#endif
