#include "archive/difference.h"

#include <bit>
#include <utility>

#include "archive/fields.h"
#include "base/error.h"
#include "base/text.h"
#include "codec/differences.h"

namespace foothill::archive {
namespace {

constexpr size_t kPartBytes = 26;  // without its name

// Several of the base's files may have a tensor of that name, and the hash tells which was meant.
void ReadPart(const Base::Contents& base, std::string_view wanted, std::string_view tensor,
              uint64_t offset, uint64_t hash, std::span<uint8_t> bytes) {
  const std::vector<const BaseTensor*> named = base.Named(tensor);
  for (const BaseTensor* each : named) {
    if (offset > each->tensor.bytes || bytes.size() > each->tensor.bytes - offset) continue;
    base.Read(*each, offset, bytes);
    if (Hash(bytes, 0) == hash) return;
  }
  FailInvalid("the base {} is wrong, or has changed: {} {}; the archive was made against {}",
              Quoted(base.name()),
              named.empty() ? "it has no tensor" : "there are other values in its tensor",
              Quoted(tensor), Quoted(wanted));
}

}  // namespace

size_t EncodeDifference(FloatCoder& coder, const Base::Contents& base,
                        std::span<const BasePart> parts, Elements elements, Bytes original,
                        uint8_t* scratch, uint8_t* out) {
  uint8_t* next = out;
  PutNumber(static_cast<uint8_t>(elements.layout.bytes), next);
  PutNumber(static_cast<uint8_t>(elements.lead), next);
  PutName(base.name(), next);
  uint8_t* const count_place = std::exchange(next, next + sizeof(uint16_t));
  uint16_t count = 0;
  size_t filled = 0;
  for (const BasePart& part : parts) {
    const std::string& name = part.tensor->tensor.name;
    if (static_cast<size_t>(next - out) + kPartBytes + name.size() + kMostFloatOverhead >
        kMostDifferenceOverhead)
      break;
    std::fill(scratch + filled, scratch + part.at, 0);
    const std::span<uint8_t> bytes(scratch + part.at, part.bytes);
    base.Read(*part.tensor, part.offset, bytes);
    PutNumber(part.at, next);
    PutNumber(part.bytes, next);
    PutNumber(part.offset, next);
    PutNumber(Hash(bytes, 0), next);
    PutName(name, next);
    filled = part.at + part.bytes;
    ++count;
  }
  StoreAs(count, count_place);
  std::fill(scratch + filled, scratch + original.size(), 0);

  const auto [layout, lead] = elements;
  const size_t end = lead + elements.CountIn(original.size()) * layout.bytes;
  codec::SubtractElements(layout.bytes, original.data() + lead, scratch + lead,
                          (end - lead) / layout.bytes, scratch + lead);
  std::ranges::copy(original.first(lead), scratch);
  std::ranges::copy(original.subspan(end), scratch + end);
  return static_cast<size_t>(next - out) +
         coder.Encode({{layout.bytes}, lead}, {scratch, original.size()}, scratch, next);
}

void DecodeDifference(FloatCoder& coder, const Base::Contents* base, Bytes payload,
                      uint8_t* scratch, std::span<uint8_t> original) {
  const size_t width = TakeNumber<uint8_t>(payload);
  const size_t lead = TakeNumber<uint8_t>(payload);
  if (!std::has_single_bit(width) || width > codec::kMostPlanes || lead >= width ||
      lead + width > original.size())
    FailDamaged("its elements are impossible");
  const std::string_view wanted = TakeName(payload);
  if (base == nullptr)
    FailInvalid("it holds differences from the base {}, and no base was given", Quoted(wanted));
  size_t filled = 0;
  for (auto left = TakeNumber<uint16_t>(payload); left > 0; --left) {
    const size_t at = TakeNumber<uint32_t>(payload);
    const size_t bytes = TakeNumber<uint32_t>(payload);
    const auto offset = TakeNumber<uint64_t>(payload);
    const auto hash = TakeNumber<uint64_t>(payload);
    if (at < filled || at + bytes > original.size())
      FailDamaged("its parts of the base are out of place");
    std::fill(scratch + filled, scratch + at, 0);
    ReadPart(*base, wanted, TakeName(payload), offset, hash, {scratch + at, bytes});
    filled = at + bytes;
  }
  std::fill(scratch + filled, scratch + original.size(), 0);
  const Elements elements{{width}, lead};
  coder.Decode(elements, payload, original);
  codec::AddDifferences(width, &original[lead], scratch + lead, elements.CountIn(original.size()),
                        &original[lead]);
}

}  // namespace foothill::archive
