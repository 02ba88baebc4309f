// Turns a function of plain numbers into a Map kernel for every dtype. The compiler vectorises the
// loop where it can. Such kernels are not compiled for the GPU.
#if defined(FOOTHILL_SIMD_ELEMENTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_ELEMENTS_INL_H_
#undef FOOTHILL_SIMD_ELEMENTS_INL_H_
#else
#define FOOTHILL_SIMD_ELEMENTS_INL_H_
#endif

#include "base/dtype.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

// The functor takes one to three numbers of one type. Its result is converted to that type.
template <class Functor, class T>
HWY_NOINLINE void MapElements(const Run& run, const void* constants) {
  const Functor functor = MakeFunctor<Functor>(*static_cast<const Constants*>(constants));
  // Any byte but 0 is true.
  using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;
  const auto [a, b, c] = run.in;
  uint8_t* out = run.out;
  const size_t end = run.count * sizeof(T);
  // An output that is an input has each element at the same place, which is safe for vectors too.
#if !defined(__clang__)
#pragma GCC ivdep
#endif
  for (size_t at = 0; at < end; at += sizeof(T)) {
    const T x = static_cast<T>(LoadAs<Stored>(a + at));
    if constexpr (std::is_invocable_v<Functor, T>) {
      StoreAs(static_cast<T>(functor(x)), out + at);
    } else if constexpr (std::is_invocable_v<Functor, T, T>) {
      StoreAs(static_cast<T>(functor(x, static_cast<T>(LoadAs<Stored>(b + at)))), out + at);
    } else {
      StoreAs(static_cast<T>(functor(x, static_cast<T>(LoadAs<Stored>(b + at)),
                                     static_cast<T>(LoadAs<Stored>(c + at)))),
              out + at);
    }
  }
}

template <class Functor, class T>
inline constexpr MapKernel kElementsKernel = {.function = MapElements<Functor, T>,
                                              .takes_floats = std::is_same_v<T, float>,
                                              .takes_rows = false,
                                              .is_on_gpu = false};

// The 16-bit floats are worked on as floats.
template <class Functor>
MapKernel RealKernel(aclDataType dtype) {
  return dtype == ACL_DOUBLE ? kElementsKernel<Functor, double> : kElementsKernel<Functor, float>;
}

template <class Functor>
MapKernel IntegerKernel(aclDataType dtype) {
  return dtype == ACL_BOOL    ? kElementsKernel<Functor, bool>
         : dtype == ACL_UINT8 ? kElementsKernel<Functor, uint8_t>
         : dtype == ACL_INT8  ? kElementsKernel<Functor, int8_t>
         : dtype == ACL_INT16 ? kElementsKernel<Functor, int16_t>
         : dtype == ACL_INT32 ? kElementsKernel<Functor, int32_t>
                              : kElementsKernel<Functor, int64_t>;
}

template <class Functor>
MapKernel NumberKernel(aclDataType dtype) {
  return IsFloating(dtype) ? RealKernel<Functor>(dtype) : IntegerKernel<Functor>(dtype);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
