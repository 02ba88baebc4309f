#include "codec/uncoded.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/uncoded.cc"
#include <hwy/foreach_target.h>

#include "codec/planes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {
namespace {

template <class Plane>
bool AllEqual(const Source& source) {
  const uint8_t* tops = source.elements + Plane::kRestBytes;
  const Bytes first = hn::Set(d8, tops[0]);
  size_t i = 0;
  for (; i + kVector <= source.count; i += kVector) {
    if (!hn::AllTrue(d8, Plane::Symbols(source.elements + i * Plane::kElementBytes) == first))
      return false;
  }
  while (i < source.count && tops[i * Plane::kElementBytes] == tops[0]) ++i;
  return i == source.count;
}

template <class Plane>
void Split(Source source, uint8_t* symbols) {
  HWY_ALIGN uint8_t copy[kVector * Plane::kElementBytes];
  size_t i = 0;
  for (; i + kVector <= source.count; i += kVector) {
    ReadOnce<sizeof copy>(source.elements + i * Plane::kElementBytes, copy);
    StoreBytes(Plane::Split(copy, source.rest + i * Plane::kRestBytes, Stores::kCached),
               symbols + i);
  }
  std::memcpy(copy, source.elements + i * Plane::kElementBytes,
              (source.count - i) * Plane::kElementBytes);
  for (const uint8_t* element = copy; i < source.count; ++i, element += Plane::kElementBytes) {
    std::memcpy(source.rest + i * Plane::kRestBytes, element, Plane::kRestBytes);
    symbols[i] = element[Plane::kRestBytes];
  }
}

// Symbol i is symbols[i & index_mask], so a mask of 0 repeats the first vector.
template <class Plane>
void Merge(const uint8_t* symbols, size_t index_mask, Destination to) {
  size_t i = 0;
  for (; i + kVector <= to.count; i += kVector) {
    Plane::Merge(hn::LoadU(d8, symbols + (i & index_mask)), to.rest + i * Plane::kRestBytes,
                 to.elements + i * Plane::kElementBytes, Stores::kCached);
  }
  for (; i < to.count; ++i) {
    uint8_t* element = to.elements + i * Plane::kElementBytes;
    std::memcpy(element, to.rest + i * Plane::kRestBytes, Plane::kRestBytes);
    element[Plane::kRestBytes] = symbols[i & index_mask];
  }
}

}  // namespace

bool AllEqualAnySize(const Source& source) {
  return source.element_bytes == 2 ? AllEqual<Planes<2>>(source) : AllEqual<Planes<4>>(source);
}

void SplitAnySize(const Source& source, uint8_t* symbols) {
  (source.element_bytes == 2 ? Split<Planes<2>> : Split<Planes<4>>)(source, symbols);
}

void MergeAnySize(const uint8_t* symbols, size_t index_mask, const Destination& to) {
  (to.element_bytes == 2 ? Merge<Planes<2>> : Merge<Planes<4>>)(symbols, index_mask, to);
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::codec {

HWY_EXPORT(AllEqualAnySize);
HWY_EXPORT(SplitAnySize);
HWY_EXPORT(MergeAnySize);

bool AllSymbolsEqual(const Source& source) { return HWY_DYNAMIC_DISPATCH(AllEqualAnySize)(source); }

void SplitPlanes(const Source& source, uint8_t* symbols) {
  HWY_DYNAMIC_DISPATCH(SplitAnySize)(source, symbols);
}

void MergePlanes(const uint8_t* symbols, const Destination& to) {
  HWY_DYNAMIC_DISPATCH(MergeAnySize)(symbols, SIZE_MAX, to);
}

void MergeConstant(uint8_t symbol, const Destination& to) {
  std::array<uint8_t, kGroup> symbols{};
  symbols.fill(symbol);
  HWY_DYNAMIC_DISPATCH(MergeAnySize)(symbols.data(), 0, to);
}

}  // namespace foothill::codec
#endif
