// Turns a functor on vectors into a kernel on runs.
#if defined(FOOTHILL_SIMD_MAP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_MAP_INL_H_
#undef FOOTHILL_SIMD_MAP_INL_H_
#else
#define FOOTHILL_SIMD_MAP_INL_H_
#endif

#include <algorithm>
#include <type_traits>

#include "simd/batches.h"
#include "simd/map.h"
#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

inline constexpr size_t kVectorBytes = sizeof(Uints);

// A step maps the vector at an address in each input to one of the output. Several vectors go
// through it side by side, to hide the latency of its arithmetic.
using Batch = std::array<Uints, 4>;

using Inputs = std::array<const uint8_t*, kMaxInputs>;

template <class Step, class Path>
HWY_INLINE Uints StepAt(const Step& step, const Inputs& in, size_t at, Path& path) {
  if constexpr (Step::kInputs == 1) {
    return step(path, in[0] + at);
  } else if constexpr (Step::kInputs == 2) {
    return step(path, in[0] + at, in[1] + at);
  } else {
    return step(path, in[0] + at, in[1] + at, in[2] + at);
  }
}

template <class Step>
HWY_NOINLINE void MapBatchCarefully(const Step& step, Inputs in, uint8_t* out) {
  CarefulPath path;
#pragma GCC unroll 1
  for (size_t at = 0; at < sizeof(Batch); at += kVectorBytes)
    StoreBytes(StepAt(step, in, at, path), out + at);
}

// Fills four vectors with one element.
HWY_INLINE const uint8_t* Repeated(const uint8_t* element, int64_t bytes, uint8_t* room) {
  const uint64_t bits = bytes == 4   ? LoadAs<uint32_t>(element) * uint64_t{0x100000001}
                        : bytes == 2 ? LoadAs<uint16_t>(element) * uint64_t{0x1000100010001}
                        : bytes == 1 ? *element * uint64_t{0x101010101010101}
                                     : LoadAs<uint64_t>(element);
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; ++i)
    StoreBytes(hn::Set(hn::Repartition<uint64_t, decltype(du)>(), bits), room + i * kVectorBytes);
  return room;
}

// Here the run counts bytes.
template <class Step>
HWY_NOINLINE void MapBatches(const Run& run, const void* shared_step) {
  constexpr ptrdiff_t kPrefetchDistance = 1024;
  // Copies that the stores cannot alias.
  const Step step = *static_cast<const Step*>(shared_step);
  const RunRows rows = run.rows != nullptr ? *run.rows : RunRows();
  const Stores stores = run.stores;
  HWY_ALIGN uint8_t repeated[Step::kInputs][4 * kVectorBytes];
  for (int64_t row = 0; row < rows.count; ++row) {
    Inputs in{};
    for (size_t i = 0; i < Step::kInputs; ++i) {
      in[i] = run.in[i] + row * rows.in_steps[i];
      if (rows.repeats[i]) in[i] = Repeated(in[i], rows.element_bytes, repeated[i]);
    }
    uint8_t* out = run.out + row * rows.out_step;
    for (const uint8_t* end = out + run.count; out != end; out += sizeof(Batch)) {
      QuickPath path;
      Batch results;
#pragma GCC unroll 4
      for (size_t i = 0; i < results.size(); ++i)
        results[i] = StepAt(step, in, i * kVectorBytes, path);
      if (HWY_LIKELY(!Step::kHasPaths || path.WasEnough())) {
        StoreVectors(results, out, stores);
      } else if constexpr (Step::kHasPaths) {
        MapBatchCarefully(*static_cast<const Step*>(shared_step), {in[0], in[1], in[2]}, out);
      }
      for (size_t i = 0; i < Step::kInputs; ++i) {
        if (Step::kHasPaths || stores == Stores::kStreaming)
          PrefetchLines<sizeof(Batch)>(in[i], kPrefetchDistance);
        in[i] += rows.repeats[i] ? 0 : sizeof(Batch);
      }
    }
  }
}

template <class Step>
void MapRun(const Run& run, size_t element_bytes, const Step& step) {
  RunInBatches(run, element_bytes, {{MapBatches<Step>, &step}, Step::kInputs, sizeof(Batch)});
}

template <class Functor>
HWY_INLINE Functor MakeFunctor(const Constants& constants) {
  if constexpr (std::is_empty_v<Functor>) {
    return {};
  } else {
    return Functor{constants};
  }
}

// 0 if it does not take vectors of that type, followed by `Last`.
template <class Functor, class V, class... Last>
inline constexpr size_t kInputsOf = std::is_invocable_v<Functor, V, Last...>         ? 1
                                    : std::is_invocable_v<Functor, V, V, Last...>    ? 2
                                    : std::is_invocable_v<Functor, V, V, V, Last...> ? 3
                                                                                     : 0;

template <class Functor>
struct WithPaths {
  static constexpr size_t kInputs = kInputsOf<Functor, Floats, QuickPath&>;
  static constexpr bool kHasPaths = true;

  explicit WithPaths(const Constants& constants) : functor(MakeFunctor<Functor>(constants)) {}

  template <class Path, class... From>
  FOOTHILL_STEP Uints operator()(Path& path, From... from) const {
    return BitsOf(functor(LoadBytes(df, from)..., path));
  }

  Functor functor;
};

template <class Functor, class Format>
struct InFloat {
  static constexpr size_t kInputs = kInputsOf<Functor, Floats>;
  static constexpr bool kHasPaths = false;

  explicit InFloat(const Constants& constants) : functor(MakeFunctor<Functor>(constants)) {}

  template <class... From>
  FOOTHILL_STEP Uints operator()(QuickPath& /*path*/, From... from) const {
    return Format::Map(functor, from...);
  }

  Functor functor;
};

template <class Functor>
struct InBits {
  static constexpr size_t kInputs = kInputsOf<Functor, Uints>;
  static constexpr bool kHasPaths = false;

  explicit InBits(const Constants& constants) : functor(MakeFunctor<Functor>(constants)) {}

  template <class... From>
  FOOTHILL_STEP Uints operator()(QuickPath& /*path*/, From... from) const {
    return functor(LoadBytes(du, from)...);
  }

  Functor functor;
};

template <class Step, class Lane>
void RunStep(const Run& run, const void* constants) {
  MapRun(run, sizeof(Lane), Step(*static_cast<const Constants*>(constants)));
}

// For a functor from one to three Floats to Floats. If it has members, it is constructed from the
// Constants. A costly one takes a path last, and is compiled for floats alone, since conversions
// are a small part of it. A cheap one has them compiled in, except on the targets that only old
// CPUs use.
template <class Functor>
MapKernel FloatKernel(aclDataType dtype) {
  if constexpr (WithPaths<Functor>::kInputs != 0) {
    // Lookups gain nothing from wider vectors.
    return {RunStep<WithPaths<Functor>, float>, true,
            dtype != ACL_FLOAT && WithPaths<Functor>::kInputs == 1 && kVectorBytes < 64};
  } else {
    if constexpr (Fp16::kIsNative) {
      if (dtype == ACL_FLOAT16) return {RunStep<InFloat<Functor, Fp16>, uint16_t>};
      if (dtype == ACL_BF16) return {RunStep<InFloat<Functor, Bf16>, uint16_t>};
    }
    return {RunStep<InFloat<Functor, Fp32>, float>, true};
  }
}

// For a functor that works on a format's own bits, from Uints to Uints, with no conversion.
template <template <class Format> class Functor>
MapKernel BitKernel(aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return {RunStep<InBits<Functor<Fp16>>, uint16_t>};
  if (dtype == ACL_BF16) return {RunStep<InBits<Functor<Bf16>>, uint16_t>};
  return {RunStep<InBits<Functor<Fp32>>, float>};
}

// Applies an arithmetic operation to doubles, to bools, or to unsigned integers, which wrap as the
// signed ones must.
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

// FOOTHILL_KERNEL(NAME, FloatKernel<Functor>) defines foothill::NAMEKernel, which picks the CPU's
// own copy. It goes outside every namespace. The last pass over a file is the one that has seen all
// the copies.
#undef FOOTHILL_KERNEL
#undef FOOTHILL_DISPATCH
#if HWY_ONCE
#define FOOTHILL_DISPATCH(NAME)                                                                 \
  namespace foothill {                                                                          \
  HWY_EXPORT(NAME##Here);                                                                       \
  MapKernel NAME##Kernel(aclDataType dtype) { return HWY_DYNAMIC_DISPATCH(NAME##Here)(dtype); } \
  }
#else
#define FOOTHILL_DISPATCH(NAME)
#endif
#define FOOTHILL_KERNEL(NAME, ...)                                                    \
  namespace foothill::HWY_NAMESPACE {                                                 \
  MapKernel NAME##Here(aclDataType dtype) { return __VA_ARGS__(dtype).Named(#NAME); } \
  }                                                                                   \
  FOOTHILL_DISPATCH(NAME)

#endif
