// One byte plane of a chunk, as a record that says how it is coded.
#pragma once

#include "archive/hash.h"
#include "archive/sampling.h"
#include "codec/streams.h"
#include "codec/table.h"

namespace foothill::archive {

// Codes with a narrow or a wide table. `scratch` has StreamScratchBytes. Returns the size of
// the record, or 0, with nothing written, if it would be no smaller than a raw one.
size_t WriteCodedPlane(const codec::Table& table, const codec::Source& source, uint8_t* scratch,
                       uint8_t* out);

// Writes a record of any mode, and returns its size. The plane may lie at out + 1 already.
size_t WritePlane(const PlanePlan& plan, uint8_t* plane, size_t count, uint8_t* scratch,
                  uint8_t* out);

constexpr size_t StreamScratchBytes(size_t count) {
  return codec::kStreams * codec::StreamRoom(count);
}

struct Plane {
  codec::Mode mode = codec::Mode::kRaw;
  const uint8_t* bytes = nullptr;  // of a raw plane, or a constant one's single byte
  codec::Table table{};
  codec::CodedStreams streams{};

  bool IsCoded() const { return mode == codec::Mode::kNarrow || mode == codec::Mode::kWide; }
};

// Takes a record off the front of `payload`. These two throw an Error that says what is wrong.
Plane ReadPlane(Bytes& payload, size_t count);
void DecodeCodedPlane(const Plane& plane, const codec::Destination& to);

// Gives the plane's bytes: where they lie if it is raw, and else in `buffer`.
const uint8_t* BytesOfPlane(const Plane& plane, size_t count, uint8_t* buffer);

Bytes TakeFront(Bytes& payload, size_t size);

}  // namespace foothill::archive
