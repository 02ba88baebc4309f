// Turns a functor on vectors into a kernel on runs.
#if defined(FOOTHILL_SIMD_MAP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_SIMD_MAP_INL_H_
#undef FOOTHILL_SIMD_MAP_INL_H_
#else
#define FOOTHILL_SIMD_MAP_INL_H_
#endif

#include <algorithm>

#include "simd/convert-inl.h"
#include "simd/unary.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

inline constexpr size_t kVectorBytes = 4 * hn::MaxLanes(du);

template <Stores kStores, class Step>
HWY_NOINLINE void MapLines(const uint8_t* in, uint8_t* out, size_t bytes, const Step& shared_step) {
  constexpr ptrdiff_t kPrefetchDistance = 1024;
  const Step step = shared_step;  // a copy that the stores cannot alias
  for (size_t line = 0; line < bytes; line += kCacheLine) {
    Prefetch(in + line, kPrefetchDistance);
#pragma GCC unroll 4
    for (size_t at = 0; at < kCacheLine; at += kVectorBytes) {
      StoreBytes<kStores>(step(LoadBytes(du, in + line + at)), out + line + at);
    }
  }
}

// Less than a line goes through the same vector code, by way of a padded copy.
template <class Step>
void MapPartOfLine(const uint8_t* in, uint8_t* out, size_t bytes, const Step& step) {
  if (bytes == 0) return;
  alignas(kCacheLine) uint8_t line[kCacheLine] = {};
  std::memcpy(line, in, bytes);
  MapLines<Stores::kCached>(line, line, kCacheLine, step);
  std::memcpy(out, line, bytes);
}

// `step` maps one vector of bits to another.
template <class Step>
void MapRun(const Run& run, size_t element_bytes, const Step& step) {
  const uint8_t* in = run.in[0];
  const size_t bytes = run.count * element_bytes;
  const bool can_align = bytes >= 16 * kCacheLine && AddressOf(run.out) % element_bytes == 0;
  const size_t head = can_align ? -AddressOf(run.out) % kCacheLine : 0;
  const size_t body = (bytes - head) / kCacheLine * kCacheLine;
  MapPartOfLine(in, run.out, head, step);
  if (can_align && run.stores == Stores::kStreaming) {
    MapLines<Stores::kStreaming>(in + head, run.out + head, body, step);
  } else {
    MapLines<Stores::kCached>(in + head, run.out + head, body, step);
  }
  MapPartOfLine(in + head + body, run.out + head + body, bytes - head - body, step);
}

template <class Functor, class Format>
struct InFloat {
  explicit InFloat(const Constants& constants) : functor(constants) {}
  HWY_INLINE Uints operator()(Uints bits) const { return Format::Map(bits, functor); }

  Functor functor;
};

template <class Step, class Format>
void RunStep(const Run& run, const void* constants) {
  MapRun(run, sizeof(typename Format::Lane), Step(*static_cast<const Constants*>(constants)));
}

// For a functor from Floats to Floats, constructed from the Constants.
template <class Functor>
UnaryKernel FloatKernel(aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return {RunStep<InFloat<Functor, Fp16>, Fp16>, true};
  if (dtype == ACL_BF16) return {RunStep<InFloat<Functor, Bf16>, Bf16>, true};
  return {RunStep<InFloat<Functor, Fp32>, Fp32>, false};
}

// For a functor that works on a format's own bits, from Uints to Uints, with no conversion.
template <template <class Format> class Functor>
UnaryKernel BitKernel(aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return {RunStep<Functor<Fp16>, Fp16>, false};
  if (dtype == ACL_BF16) return {RunStep<Functor<Bf16>, Bf16>, false};
  return {RunStep<Functor<Fp32>, Fp32>, false};
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
