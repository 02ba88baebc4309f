// Add, Mul and Div, of two tensors or of a tensor and a scalar.
#include <type_traits>

#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// Each operation is written once, for Highway's floats and for the compiler's own vectors, which
// have every operation for every integer.
struct Sum {
  template <class V>
  static HWY_INLINE V Of(V a, V b, V alpha) {
    if constexpr (std::is_same_v<V, Floats>)
      return hn::MulAdd(alpha, b, a);
    else
      return a + alpha * b;
  }
};

struct Product {
  template <class V>
  static HWY_INLINE V Of(V a, V b, V /*alpha*/) {
    return a * b;
  }
};

struct Quotient {
  template <class V>
  static HWY_INLINE V Of(V a, V b, V /*alpha*/) {
    return a / b;
  }
};

template <class Operation>
struct OfFloats {
  explicit OfFloats(const Constants& constants) : alpha(Splat(constants[0])) {}
  HWY_INLINE Floats operator()(Floats a, Floats b) const { return Operation::Of(a, b, alpha); }

  Floats alpha;
};

template <class Operation>
struct OfFloatsAndScalar {
  explicit OfFloatsAndScalar(const Constants& constants)
      : other(Splat(constants[0])), alpha(Splat(constants[1])) {}
  HWY_INLINE Floats operator()(Floats a) const { return Operation::Of(a, other, alpha); }

  Floats other;
  Floats alpha;
};

template <class Operation, bool kOtherIsScalar>
MapKernel ArithmeticKernel(aclDataType dtype) {
  if (dtype == ACL_DOUBLE) return kLanesKernel<Operation, kOtherIsScalar, double>;
  if constexpr (!std::is_same_v<Operation, Quotient>) {
    if (dtype == ACL_BOOL) return kLanesKernel<Operation, kOtherIsScalar, bool>;
    if (dtype == ACL_INT8 || dtype == ACL_UINT8)
      return kLanesKernel<Operation, kOtherIsScalar, uint8_t>;
    if (dtype == ACL_INT16) return kLanesKernel<Operation, kOtherIsScalar, uint16_t>;
    if (dtype == ACL_INT32) return kLanesKernel<Operation, kOtherIsScalar, uint32_t>;
    if (dtype == ACL_INT64) return kLanesKernel<Operation, kOtherIsScalar, uint64_t>;
  }
  return FloatKernel<
      std::conditional_t<kOtherIsScalar, OfFloatsAndScalar<Operation>, OfFloats<Operation>>>(dtype);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

FOOTHILL_KERNEL(Add, ArithmeticKernel<Sum, false>)
FOOTHILL_KERNEL(Adds, ArithmeticKernel<Sum, true>)
FOOTHILL_KERNEL(Mul, ArithmeticKernel<Product, false>)
FOOTHILL_KERNEL(Muls, ArithmeticKernel<Product, true>)
FOOTHILL_KERNEL(Div, ArithmeticKernel<Quotient, false>)
FOOTHILL_KERNEL(Divs, ArithmeticKernel<Quotient, true>)
