#include "archive/sampling.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>

namespace foothill::archive {
namespace {

// The sample is runs of neighbours, as each run is a cache miss.
constexpr size_t kRunElements = 32;
constexpr size_t kQuickSample = 4096;
constexpr size_t kFullSample =
    16384;  // for the wide coder, which has more symbols and takes longer

class Sample {
 public:
  Sample(codec::ElementLayout layout, const uint8_t* elements, size_t count, size_t wanted)
      : count_(std::min(count, wanted)), planes_(new uint8_t[2 * count_ * layout.bytes]) {
    uint8_t* gathered = planes_.get() + count_ * layout.bytes;
    if (count > wanted) {
      const size_t runs = wanted / kRunElements;
      const size_t slack = count / runs - kRunElements + 1;
      for (size_t run = 0; run < runs; ++run) {
        // At uneven steps, which cannot keep meeting the same columns of a matrix.
        const size_t first = run * (count / runs) +
                             static_cast<uint32_t>(run * 0x9E3779B1U) * slack / (size_t{1} << 32);
        std::memcpy(gathered + run * kRunElements * layout.bytes, elements + first * layout.bytes,
                    kRunElements * layout.bytes);
      }
      elements = gathered;
    }
    std::array<uint8_t*, codec::kMostPlanes> planes{};
    for (size_t byte = 0; byte < layout.bytes; ++byte) planes[byte] = planes_.get() + byte * count_;
    codec::SplitElements(layout, elements, count_, gathered, planes);
  }

  size_t count() const { return count_; }

  codec::Histogram Count(size_t byte) const {
    // Apart, so that a run of one symbol does not wait on a single counter.
    uint16_t counts[4][256] = {};
    const uint8_t* plane = planes_.get() + byte * count_;
    size_t i = 0;
    for (; i + 4 <= count_; i += 4) {
      for (size_t j = 0; j < 4; ++j) ++counts[j][plane[i + j]];
    }
    for (; i < count_; ++i) ++counts[0][plane[i]];
    codec::Histogram histogram;
    for (size_t symbol = 0; symbol < histogram.size(); ++symbol) {
      histogram[symbol] =
          counts[0][symbol] + counts[1][symbol] + counts[2][symbol] + counts[3][symbol];
    }
    return histogram;
  }

 private:
  size_t count_;
  std::unique_ptr<uint8_t[]> planes_;
};

// Whether two symbols are equal within 1/8 as often as in noise. If so, coding saves under 0.17
// bit.
bool IsNoise(const codec::Histogram& histogram, int64_t count) {
  int64_t equal_pairs = 0;
  for (const int64_t each : histogram) equal_pairs += each * (each - 1);
  return 8 * 256 * equal_pairs < 9 * count * (count - 1);
}

}  // namespace

PlanePlans PlanPlanes(codec::ElementLayout layout, const uint8_t* elements, size_t count) {
  constexpr int kTolerance = 2;  // 1/32 bit
  PlanePlans plans;
  const Sample quick(layout, elements, count, kQuickSample);
  std::optional<Sample> full;
  for (size_t byte = 0; byte < layout.bytes; ++byte) {
    const codec::Histogram histogram = quick.Count(byte);
    if (IsNoise(histogram, static_cast<int64_t>(quick.count()))) continue;
    plans[byte] = {codec::ChooseTable(histogram, kTolerance),
                   std::ranges::max(histogram) == static_cast<int64_t>(quick.count())};
    if (plans[byte].table.mode != codec::Mode::kWide || plans[byte].may_be_constant) continue;
    if (!full) full.emplace(layout, elements, count, kFullSample);
    plans[byte].table = codec::ChooseTable(full->Count(byte), kTolerance);
  }
  return plans;
}

}  // namespace foothill::archive
