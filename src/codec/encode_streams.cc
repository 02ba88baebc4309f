#include "codec/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/encode_streams.cc"
#include <hwy/foreach_target.h>

#include "codec/narrow-inl.h"
#include "codec/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {
namespace {

template <class Encoder, class Plane>
class StreamWriter {
 public:
  StreamWriter(const Encoder& encoder, const Cursors& cursors)
      : encoder_(encoder), cursors_(cursors) {
    states_.Reset();
  }

  // Last row first.
  HWY_NOINLINE void PutRows(const uint8_t* elements, uint8_t* rest, uint8_t* copy, size_t rows,
                            Stores stores) {
    // Local copies, as the compiler must assume that a byte store can change any member.
    const Encoder encoder = encoder_;
    auto states = states_;
    Cursors cursors = cursors_;
    for (size_t row = rows; row-- > 0;) {
      PrefetchLines<kRowBytes>(elements + row * kRowBytes, -kPrefetchDistance);
      const uint8_t* first = elements + row * kRowBytes;
      if (copy != nullptr) {
        ReadOnce<kRowBytes>(first, copy + row * kRowBytes);
        first = copy + row * kRowBytes;
      }
      Row symbols;
#pragma GCC unroll 8
      for (size_t v = 0; v < kVectorsPerRow; ++v) {
        symbols[v] = Plane::Split(first + v * kVector * Plane::kElementBytes,
                                  rest + (row * kRow + v * kVector) * Plane::kRestBytes, stores);
      }
      if constexpr (std::is_same_v<Plane, ExponentPlanes>)
        PrefetchLines<kRow>(rest + row * kRow, -kPrefetchDistance);
      // The encoder must not go back to the elements, which another thread may have changed.
      HWY_ALIGN uint8_t tops[kRow];
      StoreVectors(symbols, tops, Stores::kCached);
      encoder.Put(symbols, tops, states, cursors);
    }
    states_ = states;
    cursors_ = cursors;
  }

  void PutPartialRow(const uint8_t* elements, uint8_t* rest, uint8_t* copy, size_t count,
                     uint8_t padding) {
    uint8_t row[kRowBytes];
    uint8_t row_rest[kRowBytes];
    std::memset(row, padding, sizeof row);
    std::memcpy(row, elements, count * Plane::kElementBytes);
    PutRows(row, row_rest, nullptr, 1, Stores::kCached);
    if (copy != nullptr) std::memcpy(copy, row, count * Plane::kElementBytes);
    std::memcpy(rest, row_rest, count * Plane::kRestBytes);
  }

  Cursors Finish() {
    for (size_t stream = 0; stream < kStreams; ++stream) {
      cursors_[stream] -= Encoder::States::kStreamBytes;
      states_.Store(stream, cursors_[stream]);
    }
    return cursors_;
  }

 private:
  static constexpr ptrdiff_t kPrefetchDistance = 2048;
  static constexpr size_t kRowBytes = kRow * Plane::kElementBytes;

  Encoder encoder_;
  typename Encoder::States states_;
  Cursors cursors_;
};

template <class Plane, class Encoder>
void Encode(const Encoder& encoder, const Source& source, uint8_t padding, Cursors& cursors) {
  StreamWriter<Encoder, Plane> writer(encoder, cursors);
  const size_t rows = source.count / kRow;
  if (const size_t whole = rows * kRow; whole != source.count) {
    const size_t offset = whole * Plane::kElementBytes;
    writer.PutPartialRow(source.elements + offset, source.rest + whole * Plane::kRestBytes,
                         source.copy != nullptr ? source.copy + offset : nullptr,
                         source.count - whole, padding);
  }
  const bool aligned = AddressOf(source.rest) % kVector == 0;
  writer.PutRows(source.elements, source.rest, source.copy, rows,
                 aligned ? source.stores : Stores::kCached);
  FinishStores(source.stores);
  cursors = writer.Finish();
}

template <class Encoder>
void EncodeAnySize(const Encoder& encoder, const Source& source, uint8_t padding,
                   Cursors& cursors) {
  if (source.element_bytes == 1) {
    Encode<Planes<1>>(encoder, source, padding, cursors);
  } else if (source.element_bytes == 2) {
    Encode<Planes<2>>(encoder, source, padding, cursors);
  } else {
    Encode<Planes<4>>(encoder, source, padding, cursors);
  }
}

}  // namespace

void EncodeNarrow(const NarrowLookups& lookups, const Source& source, uint8_t padding,
                  Cursors& cursors) {
  if (source.by_exponent)
    return Encode<ExponentPlanes>(NarrowEncoder(lookups), source, padding, cursors);
  EncodeAnySize(NarrowEncoder(lookups), source, padding, cursors);
}

void EncodeWide(const WideEncodeLookup& lookup, const Source& source, uint8_t padding,
                Cursors& cursors) {
  EncodeAnySize(WideEncoder(lookup), source, padding, cursors);
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::codec {

HWY_EXPORT(EncodeNarrow);
HWY_EXPORT(EncodeWide);

void EncodeStreams(const NarrowLookups& lookups, const Source& source, uint8_t padding,
                   Cursors& cursors) {
  HWY_DYNAMIC_DISPATCH(EncodeNarrow)(lookups, source, padding, cursors);
}

void EncodeStreams(const WideEncodeLookup& lookup, const Source& source, uint8_t padding,
                   Cursors& cursors) {
  HWY_DYNAMIC_DISPATCH(EncodeWide)(lookup, source, padding, cursors);
}

}  // namespace foothill::codec
#endif
