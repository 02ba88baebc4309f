#include "archive/sniffing.h"

#include "codec/table_rules.h"

namespace foothill::archive {
namespace {

constexpr size_t kProbeBytes = 512;
constexpr uint64_t kProbeStride = 32 << 10;
constexpr size_t kLanes = 8;

// A lane is the bytes at one offset modulo a width. A float's sign is noise, so it is left out.
using LaneCounts = std::array<uint16_t, 128>;

// Gives log2 of how seldom two of the lane's bytes are equal: 0 for a constant, and 7 bits for
// noise.
int64_t SpreadOf(const LaneCounts& counts, uint32_t total) {
  uint32_t pairs = 0;
  for (const uint32_t each : counts) pairs += each * each;
  const uint32_t seldom = total * (total - 1) * 256 / std::max(pairs - total, 1U);
  return codec::FixedLog2(std::min(seldom, 128U * 256)) - 8 * codec::kOneBit;
}

// Floats have one lane with few values, which is the exponent, beside lanes with many.
Texture TextureOf(Bytes probe, uint64_t offset) {
  std::array<LaneCounts, 2 * kLanes> counts{};  // Those of width w are from w on.
  for (size_t i = 0; i < kProbeBytes; ++i)
    ++counts[kLanes + (offset + i) % kLanes][probe[i] & 0x7F];
  std::array<int64_t, 2 * kLanes> spreads{};
  for (size_t width = kLanes; width > 0; width /= 2) {
    for (size_t lane = width; lane < 2 * width; ++lane) {
      for (size_t i = 0; i < 128 && width < kLanes; ++i)
        counts[lane][i] =
            static_cast<uint16_t>(counts[lane + width][i] + counts[lane + 2 * width][i]);
      spreads[lane] = SpreadOf(counts[lane], static_cast<uint32_t>(kProbeBytes / width));
    }
  }
  // A width is right if the eight lanes look as its own lanes do, within the noise of so few bytes.
  const auto misfit = [&](size_t width) {
    int64_t sum = 0;
    for (size_t lane = 0; lane < kLanes; ++lane)
      sum += std::abs(spreads[kLanes + lane] - spreads[width + lane % width]);
    return sum;
  };
  size_t width = 1;
  while (misfit(width) > 5 * codec::kOneBit) width *= 2;
  if (width == 1) return {};

  std::optional<size_t> top;
  int64_t widest = 0;
  for (size_t lane = width; lane < 2 * width; ++lane) {
    widest = std::max(widest, spreads[lane]);
    // Integers mostly start with 0 or with all ones, and weights are neither tiny nor huge.
    const auto commonest = std::ranges::max_element(counts[lane]) - counts[lane].begin();
    if (commonest >= 0x08 && commonest < 0x50 && (!top || spreads[lane] < spreads[*top]))
      top = lane;
  }
  if (!top || spreads[*top] > 11 * codec::kOneBit / 2 || widest < 7 * codec::kOneBit / 2) return {};
  // The top byte of an fp16 has two bits of its fraction too.
  const Coding of_two = spreads[*top] < 11 * codec::kOneBit / 4 ? Coding::kBf16 : Coding::kFp16;
  return {width == 2 ? of_two : width == 4 ? Coding::kFp32 : Coding::kFp64, (*top + 1) % width};
}

std::optional<Texture> Probe(Window& window, uint64_t offset) {
  const Bytes probe = window.Peek(offset, kProbeBytes);
  return probe.size() < kProbeBytes ? std::nullopt : std::optional(TextureOf(probe, offset));
}

}  // namespace

SniffedRun Sniff(Window& window, uint64_t begin, std::optional<Texture>& texture) {
  if (!texture) texture = Probe(window, begin);
  const Texture own = texture.value_or(Texture{});
  uint64_t end = begin + kProbeStride;
  std::optional<Texture> next = Probe(window, end);
  // One odd probe, such as a row of zeros, does not end a run.
  if (next && next != own && Probe(window, end + kProbeStride / 2) == own)
    return {own, end + kProbeStride / 2};
  if (!next) return {own, UINT64_MAX};
  for (uint64_t low = begin; next != own && end - low > kProbeBytes;) {
    const uint64_t middle = low + (end - low) / 2;
    (Probe(window, middle) == own ? low : end) = middle;
  }
  texture = next;
  return {own, end};
}

}  // namespace foothill::archive
