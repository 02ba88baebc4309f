#include "codec/checksum.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/checksum.cc"
#include <hwy/foreach_target.h>

#include "simd/memory-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

codec::Checksum SumWords(const uint8_t* bytes, size_t size) {
  const hn::ScalableTag<uint32_t> d;
  constexpr size_t kLanes = hn::MaxLanes(d);
  constexpr size_t kStep = 4 * kLanes;
  const size_t steps = size / kStep;

  // A lane holds two words. Its running sums, summed in turn, weight step s by (steps - s).
  auto pairs = hn::Zero(d);
  auto odd = hn::Zero(d);
  auto pairs_history = hn::Zero(d);
  auto odd_history = hn::Zero(d);
  for (size_t step = 0; step < steps; ++step) {
    const auto words = LoadBytes(d, bytes + step * kStep);
    pairs = pairs + words;
    odd = odd + hn::ShiftRight<16>(words);
    pairs_history = pairs_history + pairs;
    odd_history = odd_history + odd;
  }
  const auto both = pairs - hn::ShiftLeft<16>(odd) + odd;
  const auto history = pairs_history - hn::ShiftLeft<16>(odd_history) + odd_history;
  const auto lane = hn::Iota(d, 0);
  const size_t words_done = steps * 2 * kLanes;
  const auto weighted = both * (hn::Set(d, static_cast<uint32_t>(words_done + 1)) + lane + lane) +
                        odd - history * hn::Set(d, 2 * kLanes);

  codec::Checksum sum{hn::GetLane(hn::SumOfLanes(d, both)),
                      hn::GetLane(hn::SumOfLanes(d, weighted))};
  for (size_t i = words_done; i < size / 2; ++i) {
    const uint32_t word = LoadAs<uint16_t>(bytes + 2 * i);
    sum.plain += word;
    sum.weighted += static_cast<uint32_t>(i + 1) * word;
  }
  return sum;
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {

HWY_EXPORT(SumWords);

codec::Checksum codec::ChecksumOf(std::span<const uint8_t> bytes) {
  return HWY_DYNAMIC_DISPATCH(SumWords)(bytes.data(), bytes.size());
}

}  // namespace foothill
#endif
