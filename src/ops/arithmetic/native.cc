#include <type_traits>

#include "ops/operator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/arithmetic/native.cc"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// For doubles; for unsigned integers, which wrap as the signed ones must; and for bools.
template <class Operation, class T, bool kOtherIsScalar>
class OfLanes {
 public:
  explicit OfLanes(const Constants& constants)
      : other_(Every(constants.wide[0])), alpha_(Every(constants.wide[kOtherIsScalar ? 1 : 0])) {}

  HWY_INLINE Uints operator()(Uints a) const requires kOtherIsScalar {
    return Apply(LanesOf(a), other_);
  }
  HWY_INLINE Uints operator()(Uints a, Uints b) const requires(!kOtherIsScalar) {
    return Apply(LanesOf(a), LanesOf(b));
  }

 private:
  static constexpr bool kIsBool = std::is_same_v<T, bool>;
  using Lane = std::conditional_t<kIsBool, uint8_t, T>;
  typedef Lane Lanes __attribute__((vector_size(kVectorBytes)));  // `using` drops the attribute

  static HWY_INLINE Lanes Truths(Lanes lanes) {
    if constexpr (kIsBool) return reinterpret_cast<Lanes>(lanes != 0) & 1;
    return lanes;
  }

  static HWY_INLINE Lanes Every(uint64_t bits) {
    if constexpr (kIsBool) bits = bits != 0 ? 1 : 0;
    return LoadAs<Lane>(&bits) - Lanes{};
  }

  static HWY_INLINE Lanes LanesOf(Uints bits) {
    Lanes lanes;
    std::memcpy(&lanes, &bits, sizeof lanes);
    return Truths(lanes);
  }

  HWY_INLINE Uints Apply(Lanes a, Lanes b) const {
    const Lanes result = Truths(Operation::Of(a, b, alpha_));
    return LoadBytes(du, reinterpret_cast<const uint8_t*>(&result));
  }

  Lanes other_;
  Lanes alpha_;
};

template <class Operation, bool kOtherIsScalar, class T>
inline constexpr MapKernel kLanesKernel = {
    RunStep<InBits<OfLanes<Operation, T, kOtherIsScalar>>, T>};

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#include "ops/arithmetic/functors-inl.h"
