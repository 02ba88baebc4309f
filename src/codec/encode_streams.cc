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
  StreamWriter(const Encoder& encoder, const Cursors& cursors) : encoder_(encoder), cursors_(cursors) {
    for (auto& states : states_) states = Encoder::States::Initial();
  }

  // Last row first.
  template <Stores kStores>
  HWY_NOINLINE void PutRows(const uint8_t* elements, uint8_t* rest, size_t rows) {
    // Local copies, as the compiler must assume that a byte store can change any member.
    const Encoder encoder = encoder_;
    auto states = states_;
    Cursors cursors = cursors_;
    for (size_t row = rows; row-- > 0;) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kStreams; ++i) {
        const size_t stream = kStreams - 1 - i;
        const size_t first = row * kRow + stream * kGroup;
        for (size_t line = 0; line < kGroup * Plane::kElementBytes; line += kCacheLine) {
          Prefetch(elements + first * Plane::kElementBytes + line, -kPrefetchDistance);
        }
        Group symbols;
        for (size_t v = 0; v < kVectorsPerGroup; ++v) {
          const size_t at = first + v * kVector;
          symbols[v] = Plane::template Split<kStores>(elements + at * Plane::kElementBytes,
                                                      rest + at * Plane::kRestBytes);
        }
        encoder.Put(symbols, states[stream], cursors[stream]);
      }
    }
    states_ = states;
    cursors_ = cursors;
  }

  void PutPartialRow(const uint8_t* elements, uint8_t* rest, size_t count, uint8_t padding) {
    uint8_t row[kRow * Plane::kElementBytes];
    uint8_t row_rest[kRow * Plane::kRestBytes];
    std::memset(row, padding, sizeof row);
    std::memcpy(row, elements, count * Plane::kElementBytes);
    PutRows<Stores::kCached>(row, row_rest, 1);
    std::memcpy(rest, row_rest, count * Plane::kRestBytes);
  }

  Cursors Finish() {
    for (size_t stream = 0; stream < kStreams; ++stream) {
      cursors_[stream] -= Encoder::States::kStoredBytes;
      states_[stream].Store(cursors_[stream]);
    }
    return cursors_;
  }

 private:
  static constexpr ptrdiff_t kPrefetchDistance = 2048;

  Encoder encoder_;
  std::array<typename Encoder::States, kStreams> states_;
  Cursors cursors_;
};

template <class Plane, class Encoder>
void Encode(const Encoder& encoder, const Source& source, uint8_t padding, Cursors& cursors) {
  StreamWriter<Encoder, Plane> writer(encoder, cursors);
  const size_t rows = source.count / kRow;
  if (const size_t whole = rows * kRow; whole != source.count) {
    writer.PutPartialRow(source.elements + whole * Plane::kElementBytes,
                         source.rest + whole * Plane::kRestBytes, source.count - whole, padding);
  }
  if (source.stores == Stores::kStreaming && AddressOf(source.rest) % kVector == 0) {
    writer.template PutRows<Stores::kStreaming>(source.elements, source.rest, rows);
  } else {
    writer.template PutRows<Stores::kCached>(source.elements, source.rest, rows);
  }
  FinishStores(source.stores);
  cursors = writer.Finish();
}

template <class Encoder>
void EncodeAnySize(const Encoder& encoder, const Source& source, uint8_t padding, Cursors& cursors) {
  if (source.element_bytes == 2) {
    Encode<Planes<2>>(encoder, source, padding, cursors);
  } else {
    Encode<Planes<4>>(encoder, source, padding, cursors);
  }
}

}  // namespace

void EncodeNarrow(const NarrowLookups& lookups, const Source& source, uint8_t padding, Cursors& cursors) {
  EncodeAnySize(NarrowEncoder(lookups), source, padding, cursors);
}

void EncodeWide(const WideEncodeLookup& lookup, const Source& source, uint8_t padding, Cursors& cursors) {
  EncodeAnySize(WideEncoder(lookup), source, padding, cursors);
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::codec {

HWY_EXPORT(EncodeNarrow);
HWY_EXPORT(EncodeWide);

void EncodeStreams(const NarrowLookups& lookups, const Source& source, uint8_t padding, Cursors& cursors) {
  HWY_DYNAMIC_DISPATCH(EncodeNarrow)(lookups, source, padding, cursors);
}

void EncodeStreams(const WideEncodeLookup& lookup, const Source& source, uint8_t padding, Cursors& cursors) {
  HWY_DYNAMIC_DISPATCH(EncodeWide)(lookup, source, padding, cursors);
}

}  // namespace foothill::codec
#endif
