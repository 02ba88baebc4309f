#include "archive/blocks.h"

#include <cstring>

#include "archive/fields.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

template <size_t kBytes>
void CopyFields(const uint8_t* from, size_t from_step, uint8_t* to, size_t to_step, size_t bytes,
                size_t count) {
  for (size_t i = 0; i < count; ++i)
    std::memcpy(to + i * to_step, from + i * from_step, kBytes == 0 ? bytes : kBytes);
}

// The usual sizes have loops of their own, in which the copy is no call.
auto FieldCopierFor(size_t bytes) {
  return bytes == 1    ? CopyFields<1>
         : bytes == 16 ? CopyFields<16>
         : bytes == 32 ? CopyFields<32>
                       : CopyFields<0>;
}

}  // namespace

size_t EncodeBlocks(FloatCoder& coder, const BlockLayout& layout, size_t lead, Bytes original,
                    uint8_t* out) {
  const std::span<const uint8_t> fields(layout.fields.begin(), std::ranges::find(layout.fields, 0));
  const size_t count = (original.size() - lead) / layout.bytes();
  uint8_t* next = out;
  PutNumber(static_cast<uint8_t>(lead), next);
  PutNumber(static_cast<uint8_t>(fields.size()), next);
  next = std::ranges::copy(fields, next).out;
  next = std::ranges::copy(original.first(lead), next).out;
  for (const uint8_t* from = &original[lead]; const size_t field : fields) {
    FieldCopierFor(field)(from, layout.bytes(), coder.planes(), field, field, count);
    next += WritePlane(PlanPlanes({}, coder.planes(), field * count)[0], coder.planes(),
                       field * count, coder.streams(), next);
    from += field;
  }
  return static_cast<size_t>(
      std::ranges::copy(original.subspan(lead + count * layout.bytes()), next).out - out);
}

void DecodeBlocks(FloatCoder& coder, Bytes payload, std::span<uint8_t> original) {
  const size_t lead = TakeNumber<uint8_t>(payload);
  const Bytes fields = TakeFront(payload, TakeNumber<uint8_t>(payload));
  if (fields.empty() || fields.size() > kMostFields || std::ranges::count(fields, 0) > 0)
    FailDamaged("its fields are impossible");
  BlockLayout layout;
  std::ranges::copy(fields, layout.fields.begin());
  if (lead + layout.bytes() > original.size()) FailDamaged("it has no whole block");
  const size_t count = (original.size() - lead) / layout.bytes();
  uint8_t* to = std::ranges::copy(TakeFront(payload, lead), original.data()).out;
  for (const size_t field : fields) {
    const uint8_t* plane =
        BytesOfPlane(ReadPlane(payload, field * count), field * count, coder.planes());
    FieldCopierFor(field)(plane, field, to, layout.bytes(), field, count);
    to += field;
  }
  const std::span<uint8_t> tail = original.subspan(lead + count * layout.bytes());
  if (payload.size() != tail.size()) FailDamaged("it has bytes left over, or too few");
  std::ranges::copy(payload, tail.begin());
}

}  // namespace foothill::archive
