#include <algorithm>

#include "codec/stream_cursors.h"
#include "codec/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/decode_streams.cc"
#include <hwy/foreach_target.h>

#include "codec/narrow-inl.h"
#include "codec/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {
namespace {

template <class Decoder, class Plane>
class StreamReader {
 public:
  using States = typename Decoder::States;

  StreamReader(const Decoder& decoder, const CodedStreams& coded)
      : decoder_(decoder), cursors_(coded) {}

  bool Read(const CodedStreams& coded, const Destination& to) {
    for (size_t stream = 0; stream < kStreams; ++stream) {
      if (coded.sizes[stream] < States::kStreamBytes ||
          !states_.Load(stream, cursors_.next[stream]))
        return false;
      cursors_.next[stream] += States::kStreamBytes;
    }
    const Stores stores = AddressOf(to.elements) % kVector == 0 ? to.stores : Stores::kCached;
    for (size_t done = 0; done < to.count;) {
      const size_t safe_rows = cursors_.SafeRows();
      if (safe_rows == 0) return false;
      const size_t rows = std::min(safe_rows, (to.count - done) / kRow);
      const uint8_t* rest = to.rest + done * Plane::kRestBytes;
      uint8_t* elements = to.elements + done * Plane::kElementBytes;
      if (rows == 0) {
        GetPartialRow(rest, elements, to.count - done);
        break;
      }
      GetRows(rest, elements, rows, stores);
      done += rows * kRow;
    }
    return cursors_.AllAtEnd() && AllInInitialState();
  }

 private:
  static constexpr ptrdiff_t kPrefetchDistance = 1024;

  HWY_NOINLINE void GetRows(const uint8_t* rest, uint8_t* elements, size_t rows, Stores stores) {
    // Local copies, as the compiler must assume that a byte store can change any member.
    const Decoder decoder = decoder_;
    auto states = states_;
    auto next = cursors_.next;
    for (size_t row = 0; row < rows; ++row) {
      PrefetchLines<kRow * Plane::kRestBytes>(rest + row * kRow * Plane::kRestBytes,
                                              kPrefetchDistance);
      if constexpr (std::is_same_v<Plane, ExponentPlanes>)
        PrefetchLines<2 * kRow>(elements + 2 * row * kRow, 2 * kPrefetchDistance);
      const Row symbols = decoder.Get(states, next);
#pragma GCC unroll 8
      for (size_t v = 0; v < kVectorsPerRow; ++v) {
        const size_t at = row * kRow + v * kVector;
        Plane::Merge(symbols[v], rest + at * Plane::kRestBytes,
                     elements + at * Plane::kElementBytes, stores);
      }
    }
    states_ = states;
    cursors_.next = next;
  }

  void GetPartialRow(const uint8_t* rest, uint8_t* elements, size_t count) {
    uint8_t row[kRow * Plane::kElementBytes];
    uint8_t row_rest[kRow * Plane::kElementBytes] = {};
    std::memcpy(row_rest, rest, count * Plane::kRestBytes);
    GetRows(row_rest, row, 1, Stores::kCached);
    std::memcpy(elements, row, count * Plane::kElementBytes);
  }

  bool AllInInitialState() const {
    States initial;
    initial.Reset();
    return std::memcmp(&states_, &initial, sizeof initial) == 0;
  }

  Decoder decoder_;
  States states_;
  StreamCursors cursors_;
};

template <class Decoder>
bool Decode(const Decoder& decoder, const CodedStreams& coded, const Destination& to) {
  if (to.element_bytes == 1)
    return StreamReader<Decoder, Planes<1>>(decoder, coded).Read(coded, to);
  const bool whole = to.element_bytes == 2
                         ? StreamReader<Decoder, Planes<2>>(decoder, coded).Read(coded, to)
                         : StreamReader<Decoder, Planes<4>>(decoder, coded).Read(coded, to);
  FinishStores(to.stores);
  return whole;
}

}  // namespace

bool DecodeNarrow(const NarrowLookups& lookups, const CodedStreams& coded, const Destination& to) {
  if (to.by_exponent)
    return StreamReader<NarrowDecoder, ExponentPlanes>(NarrowDecoder(lookups), coded)
        .Read(coded, to);
  return Decode(NarrowDecoder(lookups), coded, to);
}

bool DecodeWide(const WideDecodeLookup& lookup, const CodedStreams& coded, const Destination& to) {
  return Decode(WideDecoder(lookup), coded, to);
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::codec {

HWY_EXPORT(DecodeNarrow);
HWY_EXPORT(DecodeWide);

bool DecodeStreams(const NarrowLookups& lookups, const CodedStreams& coded, const Destination& to) {
  return HWY_DYNAMIC_DISPATCH(DecodeNarrow)(lookups, coded, to);
}

bool DecodeStreams(const WideDecodeLookup& lookup, const CodedStreams& coded,
                   const Destination& to) {
  return HWY_DYNAMIC_DISPATCH(DecodeWide)(lookup, coded, to);
}

}  // namespace foothill::codec
#endif
