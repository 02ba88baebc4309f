#include "archive/cast_halves.h"

#include <cstring>

#include "archive/plane.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

constexpr uint8_t kFive = 0xF8;
constexpr uint8_t kThree = 0x07;

// The low bytes are eight stripes. The last three go into the spare bits of the first five. The
// pointers are apart, so that the compiler can make vector loops.
void PackStripes(const uint8_t* __restrict low, size_t stripe, uint8_t* __restrict packed) {
  const auto row = [&](size_t number) { return low + number * stripe; };
  for (size_t i = 0; i < 3 * stripe; ++i) packed[i] = (low[i] & kFive) | row(5)[i] >> 5;
  for (size_t i = 0; i < stripe; ++i)
    packed[3 * stripe + i] = (row(3)[i] & kFive) | (row(5)[i] >> 2 & 6) | (row(7)[i] >> 4 & 1);
  for (size_t i = 0; i < stripe; ++i)
    packed[4 * stripe + i] = (row(4)[i] & kFive) | (row(6)[i] >> 2 & 6) | (row(7)[i] >> 3 & 1);
}

void UnpackStripes(const uint8_t* __restrict packed, size_t stripe, uint8_t* __restrict low) {
  for (size_t i = 0; i < 5 * stripe; ++i) low[i] |= packed[i] & kFive;
  const auto row = [&](size_t number) { return packed + number * stripe; };
  for (size_t i = 0; i < 2 * stripe; ++i)
    low[5 * stripe + i] |= static_cast<uint8_t>(row(0)[i] << 5 | (row(3)[i] & 6) << 2);
  for (size_t i = 0; i < stripe; ++i)
    low[7 * stripe + i] |=
        static_cast<uint8_t>(row(2)[i] << 5 | (row(3)[i] & 1) << 4 | (row(4)[i] & 1) << 3);
}

bool IsFiveBitsOfNoise(const codec::Table& table) {
  constexpr int kEven = (1 << codec::kWideProbabilityBits) / 32;
  return table.mode == codec::Mode::kWide &&
         std::ranges::count_if(table.entries, [](const codec::Entry& entry) {
           return (entry.symbol & kThree) == 0 && entry.frequency > kEven * 2 / 3 &&
                  entry.frequency < kEven * 3 / 2;
         }) == 32;
}

}  // namespace

size_t EncodeCastHalves(FloatCoder& coder, size_t lead, Bytes original, uint8_t* scratch,
                        uint8_t* out) {
  const size_t count = (original.size() - lead) / 2;
  const size_t stripe = count / 8;
  const PlanePlans plans = PlanPlanes({2}, &original[lead], count);
  if (!IsFiveBitsOfNoise(plans[0].table)) return 0;
  uint8_t* low = coder.planes();
  uint8_t* high = low + count;
  codec::SplitElements({2}, &original[lead], count, scratch, {low, high});
  for (size_t i = 0; i < count; ++i) scratch[i] = low[i] & kThree;
  uint8_t* next = std::ranges::copy(original.first(lead), out).out;
  const size_t zeros =
      WritePlane(PlanPlanes({}, scratch, count)[0], scratch, count, coder.streams(), next);
  if (zeros > count / 16) return 0;
  next += zeros;
  next += WritePlane(plans[1], high, count, coder.streams(), next);
  PackStripes(low, stripe, next);
  next = std::copy(low + 8 * stripe, low + count, next + 5 * stripe);
  return static_cast<size_t>(std::ranges::copy(original.subspan(lead + 2 * count), next).out - out);
}

void DecodeCastHalves(FloatCoder& coder, size_t lead, Bytes payload, std::span<uint8_t> original) {
  const size_t count = (original.size() - lead) / 2;
  const size_t stripe = count / 8;
  uint8_t* low = coder.planes();
  std::ranges::copy(TakeFront(payload, lead), original.begin());
  std::memmove(low, BytesOfPlane(ReadPlane(payload, count), count, low), count);
  const uint8_t* high = BytesOfPlane(ReadPlane(payload, count), count, low + count);
  UnpackStripes(TakeFront(payload, 5 * stripe).data(), stripe, low);
  std::ranges::copy(TakeFront(payload, count % 8), low + 8 * stripe);
  codec::MergeElements({2}, {low, high}, count, &original[lead]);
  const std::span<uint8_t> tail = original.subspan(lead + 2 * count);
  if (payload.size() != tail.size()) FailDamaged("it has bytes left over, or too few");
  std::ranges::copy(payload, tail.begin());
}

}  // namespace foothill::archive
