#include "archive/floats.h"

#include <algorithm>
#include <cstring>

#include "archive/plane.h"
#include "archive/sampling.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

bool IsBf16(codec::ElementLayout layout) { return layout.bytes == 2 && layout.by_exponent; }

struct FloatPayload {
  FloatPayload(Elements elements, size_t original_bytes, Bytes payload)
      : layout(elements.layout),
        count(elements.CountIn(original_bytes)),
        lead(TakeFront(payload, elements.lead)) {
    for (size_t byte = 0; byte < layout.bytes; ++byte) planes[byte] = ReadPlane(payload, count);
    tail = TakeFront(payload, original_bytes - lead.size() - count * layout.bytes);
    if (!payload.empty()) FailDamaged("it has bytes left over");
  }

  codec::ElementLayout layout;
  size_t count;
  Bytes lead;
  std::array<Plane, codec::kMostPlanes> planes;
  Bytes tail;
};

}  // namespace

// Neither is touched until it is needed.
FloatCoder::FloatCoder()
    : planes_(new uint8_t[kMostChunkBytes]),
      streams_(new uint8_t[StreamScratchBytes(kMostChunkBytes)]) {}

size_t FloatCoder::EncodeElements(codec::ElementLayout layout, const uint8_t* elements,
                                  size_t count, uint8_t* copy, uint8_t* out) {
  // The plans are only advice: any elements can be coded by any plan.
  const PlanePlans plans = PlanPlanes(layout, elements, count);
  // The usual bf16 has a loop of its own, which splits as it codes.
  if (IsBf16(layout) && plans[0].IsRaw() && plans[1].table.mode == codec::Mode::kNarrow &&
      !plans[1].may_be_constant) {
    out[0] = static_cast<uint8_t>(codec::Mode::kRaw);
    const size_t size =
        WriteCodedPlane(plans[1].table, {elements, out + 1, count, 2, Stores::kCached, true, copy},
                        streams_.get(), out + 1 + count);
    if (size != 0) return 1 + count + size;
  }
  // The raw planes that come first go straight to their places.
  std::array<uint8_t*, codec::kMostPlanes> planes{};
  bool is_placed = true;
  for (size_t byte = 0; byte < layout.bytes; ++byte) {
    is_placed = is_placed && plans[byte].IsRaw();
    planes[byte] = is_placed ? out + byte * (1 + count) + 1 : planes_.get() + byte * count;
  }
  if (layout.bytes == 1) planes[0] = copy;
  codec::SplitElements(layout, elements, count, copy, planes);
  size_t size = 0;
  for (size_t byte = 0; byte < layout.bytes; ++byte)
    size += WritePlane(plans[byte], planes[byte], count, streams_.get(), out + size);
  return size;
}

size_t FloatCoder::Encode(Elements elements, Bytes original, uint8_t* copy, uint8_t* out) {
  const auto [layout, lead] = elements;
  const size_t count = elements.CountIn(original.size());
  const size_t end = lead + count * layout.bytes;
  const size_t tail = original.size() - end;
  std::memmove(copy, original.data(), lead);
  std::memmove(copy + end, original.data() + end, tail);
  std::copy_n(copy, lead, out);
  const size_t size =
      lead + EncodeElements(layout, original.data() + lead, count, copy + lead, out + lead);
  std::copy_n(copy + end, tail, out + size);
  return size + tail;
}

void FloatCoder::Decode(Elements where, Bytes payload, std::span<uint8_t> original) {
  const FloatPayload parts(where, original.size(), payload);
  const auto& [layout, count, lead, records, tail] = parts;
  uint8_t* elements = std::ranges::copy(lead, original.data()).out;
  std::ranges::copy(tail, elements + count * layout.bytes);
  if (IsBf16(layout) && records[0].mode == codec::Mode::kRaw &&
      records[1].mode == codec::Mode::kNarrow) {
    return DecodeCodedPlane(records[1],
                            {elements, records[0].bytes, count, 2, Stores::kCached, true});
  }
  std::array<const uint8_t*, codec::kMostPlanes> planes{};
  for (size_t byte = 0; byte < layout.bytes; ++byte)
    planes[byte] = BytesOfPlane(records[byte], count, planes_.get() + byte * count);
  codec::MergeElements(layout, planes, count, elements);
}

std::string PlaneModes(const ChunkHeader& header, Bytes payload) {
  constexpr const char* kNames[] = {"", "raw", "constant", "narrow", "wide"};
  const FloatPayload parts({LayoutOf(header.coding), header.lead}, header.original_bytes, payload);
  std::string modes;
  for (size_t byte = parts.layout.bytes; byte-- > 0;)
    modes.append(kNames[static_cast<size_t>(parts.planes[byte].mode)]).append(byte > 0 ? "+" : "");
  return modes;
}

}  // namespace foothill::archive
