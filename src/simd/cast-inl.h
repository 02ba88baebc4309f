// One number to another type, by the rules that docs/operators.md gives for Cast. It comes after
// Highway, or after engines/cuda/device/one_lane.h.
#if defined(FOOTHILL_SIMD_CAST_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_CAST_INL_H_
#undef FOOTHILL_SIMD_CAST_INL_H_
#else
#define FOOTHILL_SIMD_CAST_INL_H_
#endif

#include <cstdint>
#include <limits>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// Any byte but 0 is true.
enum class Truth : uint8_t {};

template <class To, class From>
HWY_INLINE To Converted(From value) {
  if constexpr (std::is_same_v<From, Truth>) {
    return static_cast<To>(static_cast<uint8_t>(value != Truth{} ? 1 : 0));
  } else if constexpr (std::is_same_v<To, Truth>) {
    return static_cast<Truth>(value != 0 ? 1 : 0);
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Whole = std::conditional_t<sizeof(To) == 8, int64_t, int32_t>;
    constexpr auto kLimit = -static_cast<From>(std::numeric_limits<Whole>::min());
    const auto inside = static_cast<Whole>(value > -kLimit && value < kLimit ? value : 0);
    return static_cast<To>(value >= kLimit    ? std::numeric_limits<Whole>::max()
                           : value <= -kLimit ? std::numeric_limits<Whole>::min()
                                              : inside);
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
