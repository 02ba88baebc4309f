// Turns the indices along several dimensions into one.
#include "base/error.h"
#include "simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct NextPlace {
  HWY_INLINE int64_t operator()(int64_t so_far, int64_t index) const {
    const auto length = given.As<int64_t>(0);
    if (index < -length || index >= length)
      FailInvalid("an index is {}, but the dimension that it picks from has length {}", index,
                  length);
    return so_far * length + index + (index < 0 ? length : 0);
  }

  Constants given;
};

inline MapKernel PlaceKernel(aclDataType /*dtype*/) { return kElementsKernel<NextPlace, int64_t>; }

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(NextPlace, PlaceKernel)
