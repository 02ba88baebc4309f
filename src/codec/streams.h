// The vector loops of the block coder: a block's elements to its four rANS streams, and back.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/geometry.h"
#include "codec/lookups.h"
#include "simd/stores.h"

namespace foothill::codec {

// Elements of 1, 2 or 4 bytes, and the place of all but their top bytes. `by_exponent` is as in
// ElementLayout, and only for the narrow coder on 2 bytes.
struct Source {
  const uint8_t* elements = nullptr;
  uint8_t* rest = nullptr;
  size_t count = 0;
  size_t element_bytes = 0;
  Stores stores = Stores::kCached;
  bool by_exponent = false;
  uint8_t* copy = nullptr;  // If it is set, EncodeStreams leaves there the elements that it coded.
};

struct Destination {
  uint8_t* elements = nullptr;
  const uint8_t* rest = nullptr;
  size_t count = 0;
  size_t element_bytes = 0;
  Stores stores = Stores::kCached;
  bool by_exponent = false;
};

// What one stream may overwrite while it is encoded: its worst case, and a vector more.
constexpr size_t StreamRoom(size_t count) {
  return (count / kRow + 1) * kMaxGroupBytes + kMaxStateBytes + kGroup;
}

// rANS writes backwards. Each cursor starts at the end of its stream's room, and is left at the
// stream's first byte. `padding` is the symbol that fills the last row.
using Cursors = std::array<uint8_t*, kStreams>;
void EncodeStreams(const NarrowLookups& lookups, const Source& source, uint8_t padding,
                   Cursors& cursors);
void EncodeStreams(const WideEncodeLookup& lookup, const Source& source, uint8_t padding,
                   Cursors& cursors);

using ReadCursors = std::array<const uint8_t*, kStreams>;

// The streams lie in order within `readable`; nothing outside it is read, whatever they hold.
struct CodedStreams {
  std::span<const uint8_t> readable;
  std::array<size_t, kStreams> sizes{};
};

// False if a stream does not end exactly at its last byte and in the initial state.
bool DecodeStreams(const NarrowLookups& lookups, const CodedStreams& coded, const Destination& to);
bool DecodeStreams(const WideDecodeLookup& lookup, const CodedStreams& coded,
                   const Destination& to);

}  // namespace foothill::codec
