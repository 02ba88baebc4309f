#include "ops/operator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/sigmoid/native.cc"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"
#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct Sigmoid {
  explicit Sigmoid(const Constants& /*constants*/) {}

  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    return ScaledSigmoid(Splat(1), x, path);
  }
};

UnaryKernel SigmoidKernel(aclDataType dtype) { return FloatKernel<Sigmoid>(dtype); }

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(SigmoidKernel);

void NativeSigmoid(const Arguments& arguments, uint8_t* /*workspace*/) {
  const TensorView& self = arguments.Tensor(0);
  MapUnary(HWY_DYNAMIC_DISPATCH(SigmoidKernel)(self.dtype), {}, self, arguments.Tensor(1));
}

}  // namespace foothill
#endif
