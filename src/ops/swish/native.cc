#include "ops/operator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/swish/native.cc"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"
#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

struct Swish {
  explicit Swish(const Constants& constants) : beta(Splat(constants[0])) {}

  template <class Path>
  HWY_INLINE Floats operator()(Floats x, Path& path) const {
    return ScaledSigmoid(x, beta * x, path);
  }

  Floats beta;
};

UnaryKernel SwishKernel(aclDataType dtype) { return FloatKernel<Swish>(dtype); }

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(SwishKernel);

void NativeSwish(const Arguments& arguments, uint8_t* /*workspace*/) {
  const TensorView& self = arguments.Tensor(0);
  MapUnary(HWY_DYNAMIC_DISPATCH(SwishKernel)(self.dtype), {arguments.FloatOr(1, 1)}, self,
           arguments.Tensor(2));
}

}  // namespace foothill
#endif
