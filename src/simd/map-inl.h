// Turns a functor on vectors into a kernel on runs.
#if defined(FOOTHILL_SIMD_MAP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_MAP_INL_H_
#undef FOOTHILL_SIMD_MAP_INL_H_
#else
#define FOOTHILL_SIMD_MAP_INL_H_
#endif

#include <algorithm>

#include "simd/math-inl.h"
#include "simd/unary.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

inline constexpr size_t kVectorBytes = sizeof(Uints);

// Several vectors go through a functor side by side, to hide the latency of its arithmetic.
template <class Step>
using Batch = std::array<Uints, Step::kVectors>;

template <class Step>
HWY_NOINLINE void MapBatchCarefully(const uint8_t* in, uint8_t* out, const Step& step) {
  CarefulPath path;
#pragma GCC unroll 1
  for (size_t at = 0; at < sizeof(Batch<Step>); at += kVectorBytes) {
    StoreBytes(step(LoadBytes(du, in + at), path), out + at);
  }
}

template <class Step>
HWY_NOINLINE void MapBatches(const uint8_t* in, uint8_t* out, size_t bytes, Stores stores,
                             const Step& shared_step) {
  constexpr ptrdiff_t kPrefetchDistance = 1024;
  const Step step = shared_step;  // a copy that the stores cannot alias
  for (size_t at = 0; at < bytes; at += sizeof(Batch<Step>)) {
    PrefetchLines<sizeof(Batch<Step>)>(in + at, kPrefetchDistance);
    QuickPath path;
    Batch<Step> results;
#pragma GCC unroll 4
    for (size_t i = 0; i < results.size(); ++i)
      results[i] = step(LoadBytes(du, in + at + i * kVectorBytes), path);
    if (HWY_LIKELY(!Step::kHasPaths || path.WasEnough())) {
      StoreVectors(results, out + at, stores);
    } else {
      MapBatchCarefully(in + at, out + at, shared_step);
    }
  }
}

// Less than a batch goes through the same vector code, by way of a padded copy.
template <class Step>
HWY_NOINLINE void MapPartOfBatch(const uint8_t* in, uint8_t* out, size_t bytes, const Step& step) {
  if (bytes == 0) return;
  uint8_t batch[sizeof(Batch<Step>)] = {};
  std::memcpy(batch, in, bytes);
  MapBatches(batch, batch, sizeof batch, Stores::kCached, step);
  std::memcpy(out, batch, bytes);
}

// `step` maps one vector of bits to another.
template <class Step>
void MapRun(const Run& run, size_t element_bytes, const Step& step) {
  constexpr size_t kBatch = sizeof(Batch<Step>);
  const uint8_t* in = run.in[0];
  const size_t bytes = run.count * element_bytes;
  const bool can_align = bytes >= 16 * kBatch && AddressOf(run.out) % element_bytes == 0;
  const size_t head = can_align ? -AddressOf(run.out) % std::min(kBatch, kCacheLine) : 0;
  const size_t body = (bytes - head) / kBatch * kBatch;
  MapPartOfBatch(in, run.out, head, step);
  MapBatches(in + head, run.out + head, body, can_align ? run.stores : Stores::kCached, step);
  MapPartOfBatch(in + head + body, run.out + head + body, bytes - head - body, step);
}

// One copy of the careful form serves every dtype.
template <class Functor>
struct Compiled {
  FOOTHILL_STEP Floats operator()(Floats x, QuickPath& path) const { return functor(x, path); }
  HWY_NOINLINE Floats operator()(Floats x, CarefulPath& path) const { return functor(x, path); }

  Functor functor;
};

template <class Functor, class Format>
struct InFloat {
  static constexpr size_t kVectors = sizeof(typename Format::Lane);  // four of floats
  static constexpr bool kHasPaths = true;

  explicit InFloat(const Constants& constants) : functor{Functor(constants)} {}

  template <class Path>
  FOOTHILL_STEP Uints operator()(Uints bits, Path& path) const {
    return Format::Map(bits, functor, path);
  }

  Compiled<Functor> functor;
};

template <class Functor>
struct InBits {
  static constexpr size_t kVectors = 4;
  static constexpr bool kHasPaths = false;

  explicit InBits(const Constants& constants) : functor(constants) {}

  template <class Path>
  FOOTHILL_STEP Uints operator()(Uints bits, Path& /*path*/) const {
    return functor(bits);
  }

  Functor functor;
};

template <class Step, class Format>
void RunStep(const Run& run, const void* constants) {
  MapRun(run, sizeof(typename Format::Lane), Step(*static_cast<const Constants*>(constants)));
}

// For a functor from Floats and a path to Floats, constructed from the Constants.
template <class Functor>
UnaryKernel FloatKernel(aclDataType dtype) {
  constexpr bool kTable = kVectorBytes < 64;  // lookups gain nothing from wider vectors
  if (dtype == ACL_FLOAT16) return {RunStep<InFloat<Functor, Fp16>, Fp16>, kTable};
  if (dtype == ACL_BF16) return {RunStep<InFloat<Functor, Bf16>, Bf16>, kTable};
  return {RunStep<InFloat<Functor, Fp32>, Fp32>, false};
}

// For a functor that works on a format's own bits, from Uints to Uints, with no conversion.
template <template <class Format> class Functor>
UnaryKernel BitKernel(aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return {RunStep<InBits<Functor<Fp16>>, Fp16>, false};
  if (dtype == ACL_BF16) return {RunStep<InBits<Functor<Bf16>>, Bf16>, false};
  return {RunStep<InBits<Functor<Fp32>>, Fp32>, false};
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
