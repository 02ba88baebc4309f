#include "archive/plane.h"

#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

using codec::Mode;

constexpr size_t kBitmapBytes = 256 / 8;
constexpr size_t kMostPreambleBytes = 1 + kBitmapBytes + 2 * 255 + 4 * codec::kStreams;

uint8_t* WriteTable(const codec::Table& table, uint8_t* out) {
  *out++ = static_cast<uint8_t>(table.mode);
  uint8_t* bitmap = out;
  out = std::fill_n(out, kBitmapBytes, 0);
  for (const codec::Entry& entry : table.entries) {
    bitmap[entry.symbol / 8] |= 1 << entry.symbol % 8;
    if (entry.frequency >= 0x80) *out++ = static_cast<uint8_t>(0x80 | entry.frequency >> 8);
    *out++ = static_cast<uint8_t>(entry.frequency);
  }
  return out;
}

bool FitsNarrowCoder(const codec::Table& table) {
  int least = 255;
  int most = 0;
  for (const codec::Entry& entry : table.entries) {
    const int key = codec::KeyOf(entry.symbol);
    if (key >= codec::kZeroKeys)
      std::tie(least, most) = std::pair(std::min(least, key), std::max(most, key));
  }
  return table.entries.size() <= 15 && most - least < codec::kWindowKeys;
}

codec::Table ReadTable(Mode mode, Bytes& payload) {
  const int slots =
      1 << (mode == Mode::kNarrow ? codec::kNarrowProbabilityBits : codec::kWideProbabilityBits);
  const Bytes bitmap = TakeFront(payload, kBitmapBytes);
  codec::Table table{mode, {}, {}};
  int start = 0;
  for (int symbol = 0; symbol < 256; ++symbol) {
    if ((bitmap[symbol / 8] >> symbol % 8 & 1) == 0) continue;
    int frequency = TakeFront(payload, 1)[0];
    if (frequency >= 0x80) frequency = (frequency & 0x7F) << 8 | TakeFront(payload, 1)[0];
    if (frequency == 0 || start + frequency >= slots)
      FailDamaged("a table's frequencies are impossible");
    table.entries.push_back({static_cast<uint8_t>(symbol), static_cast<uint16_t>(start),
                             static_cast<uint16_t>(frequency)});
    start += frequency;
  }
  if (table.entries.empty() || table.entries.size() > 255 ||
      (mode == Mode::kNarrow && !FitsNarrowCoder(table))) {
    FailDamaged("a table's symbols are impossible");
  }
  table.escape = {0, static_cast<uint16_t>(start), static_cast<uint16_t>(slots - start)};
  return table;
}

}  // namespace

Bytes TakeFront(Bytes& payload, size_t size) {
  if (size > payload.size()) FailDamaged("its planes run past its end");
  const Bytes front = payload.first(size);
  payload = payload.subspan(size);
  return front;
}

size_t WriteCodedPlane(const codec::Table& table, const codec::Source& source, uint8_t* scratch,
                       uint8_t* out) {
  codec::Cursors ends{};
  for (size_t stream = 0; stream < codec::kStreams; ++stream)
    ends[stream] = scratch + (stream + 1) * codec::StreamRoom(source.count);
  codec::Cursors begins = ends;
  const uint8_t padding =
      std::ranges::max_element(table.entries, {}, &codec::Entry::frequency)->symbol;
  if (table.mode == Mode::kNarrow) {
    codec::EncodeStreams(codec::NarrowLookups(table), source, padding, begins);
  } else {
    codec::EncodeStreams(codec::WideEncodeLookup(table), source, padding, begins);
  }
  std::array<uint8_t, kMostPreambleBytes> preamble;
  uint8_t* next = WriteTable(table, preamble.data());
  size_t size = 0;
  for (size_t stream = 0; stream < codec::kStreams; ++stream, next += 4) {
    StoreAs(static_cast<uint32_t>(ends[stream] - begins[stream]), next);
    size += static_cast<size_t>(ends[stream] - begins[stream]);
  }
  size += static_cast<size_t>(next - preamble.data());
  if (size > source.count) return 0;
  out = std::copy(preamble.data(), next, out);
  for (size_t stream = 0; stream < codec::kStreams; ++stream)
    out = std::copy(begins[stream], ends[stream], out);
  return size;
}

size_t WritePlane(const PlanePlan& plan, uint8_t* plane, size_t count, uint8_t* scratch,
                  uint8_t* out) {
  const bool is_constant = plan.may_be_constant && std::memcmp(plane, plane + 1, count - 1) == 0;
  if (!is_constant && plan.table.mode != codec::Mode::kRaw) {
    if (const size_t size = WriteCodedPlane(plan.table, {plane, plane, count, 1}, scratch, out);
        size != 0)
      return size;
  }
  out[0] = static_cast<uint8_t>(is_constant ? codec::Mode::kConstant : codec::Mode::kRaw);
  if (plane != out + 1) std::memcpy(out + 1, plane, is_constant ? 1 : count);
  return 1 + (is_constant ? 1 : count);
}

Plane ReadPlane(Bytes& payload, size_t count) {
  Plane plane{static_cast<Mode>(TakeFront(payload, 1)[0])};
  if (plane.mode == Mode::kRaw || plane.mode == Mode::kConstant) {
    plane.bytes = TakeFront(payload, plane.mode == Mode::kRaw ? count : 1).data();
    return plane;
  }
  if (!plane.IsCoded()) FailDamaged("there is no plane mode {}", static_cast<int>(plane.mode));
  plane.table = ReadTable(plane.mode, payload);
  for (size_t& size : plane.streams.sizes) size = LoadAs<uint32_t>(TakeFront(payload, 4).data());
  plane.streams.readable = payload;
  for (const size_t size : plane.streams.sizes) TakeFront(payload, size);
  return plane;
}

void DecodeCodedPlane(const Plane& plane, const codec::Destination& to) {
  const bool ended_well =
      plane.mode == Mode::kNarrow
          ? codec::DecodeStreams(codec::NarrowLookups(plane.table), plane.streams, to)
          : codec::DecodeStreams(codec::WideDecodeLookup(plane.table), plane.streams, to);
  if (!ended_well) FailDamaged("a stream does not end as it began");
}

const uint8_t* BytesOfPlane(const Plane& plane, size_t count, uint8_t* buffer) {
  if (plane.IsCoded()) DecodeCodedPlane(plane, {buffer, buffer, count, 1});
  if (plane.mode == Mode::kConstant) std::memset(buffer, *plane.bytes, count);
  return plane.mode == Mode::kRaw ? plane.bytes : buffer;
}

}  // namespace foothill::archive
