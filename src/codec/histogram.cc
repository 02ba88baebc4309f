#include "codec/histogram.h"

#include <algorithm>
#include <mutex>

#include "simd/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/histogram.cc"
#include <hwy/foreach_target.h>

#include "codec/alphabet-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {
namespace {

constexpr ptrdiff_t kPrefetchDistance = 2048;

template <class Plane>
void CountOneByOne(const uint8_t* elements, size_t count, Histogram& histogram) {
  // Separate tables, so that a run of one symbol does not wait on a single counter. The padding
  // keeps them from sharing their low address bits.
  constexpr size_t kTables = 8;
  uint32_t counts[kTables][256 + 8] = {};
  const uint8_t* tops = elements + Plane::kRestBytes;
  size_t i = 0;
  for (; i + kGroup <= count; i += kGroup) {
    PrefetchLines<kGroup * Plane::kElementBytes>(tops + i * Plane::kElementBytes,
                                                 kPrefetchDistance);
#pragma GCC unroll 32
    for (size_t j = 0; j < kGroup; ++j) ++counts[j % kTables][tops[(i + j) * Plane::kElementBytes]];
  }
  for (; i < count; ++i) ++counts[0][tops[i * Plane::kElementBytes]];
  for (const auto& table : counts) {
    for (size_t symbol = 0; symbol < histogram.size(); ++symbol) histogram[symbol] += table[symbol];
  }
}

// Counts the alphabet's symbols in vectors, and the others one by one.
template <class Plane>
class CommonSymbolCounter {
 public:
  // Counts first gather in 4-bit fields, two indices to a byte, and then in whole bytes.
  static constexpr size_t kPairs = 8;
  static constexpr size_t kVectorsPerField = 15;
  static constexpr size_t kBatchesPerByte = 17;
  static constexpr size_t kBatch = kVectorsPerField * kVector;
  static constexpr size_t kRun = kBatchesPerByte * kBatch;

  explicit CommonSymbolCounter(const NarrowAlphabet& alphabet)
      : alphabet_(alphabet), index_of_(alphabet) {
    for (size_t pair = 0; pair < kPairs; ++pair) {
      Lookup16 increments{};
      increments[2 * pair] = 0x01;
      increments[2 * pair + 1] = 0x10;
      increments_[pair] = Broadcast(increments);
    }
  }

  void CountRun(const uint8_t* elements, Histogram& histogram) const {
    std::array<Bytes, 2 * kPairs> counts;
    for (Bytes& v : counts) v = hn::Zero(d8);
    uint8_t others[kRun / 8 + 8] = {};  // a bit for each symbol outside the alphabet
    const Bytes escape = hn::Set(d8, alphabet_.escape);
    for (size_t batch = 0; batch < kRun; batch += kBatch) {
      std::array<Bytes, kPairs> fields;
      for (Bytes& v : fields) v = hn::Zero(d8);
#pragma GCC unroll 1
      for (size_t at = batch; at < batch + kBatch; at += kVector) {
        PrefetchLines<kVector * Plane::kElementBytes>(elements + at * Plane::kElementBytes,
                                                      kPrefetchDistance);
        const Bytes index = index_of_(Plane::Symbols(elements + at * Plane::kElementBytes));
        hn::StoreMaskBits(d8, index == escape, others + at / 8);
#pragma GCC unroll 8
        for (size_t pair = 0; pair < kPairs; ++pair) {
          fields[pair] = fields[pair] + hn::TableLookupBytes(increments_[pair], index);
        }
      }
#pragma GCC unroll 8
      for (size_t pair = 0; pair < kPairs; ++pair) {
        counts[2 * pair] = counts[2 * pair] + (fields[pair] & hn::Set(d8, 0x0F));
        counts[2 * pair + 1] = counts[2 * pair + 1] + hn::ShiftRight<4>(fields[pair]);
      }
    }

    const hn::Repartition<uint64_t, decltype(d8)> d64;
    for (size_t index = 0; index < alphabet_.escape; ++index) {
      const uint64_t sum = hn::GetLane(hn::SumOfLanes(d64, hn::SumsOf8(counts[index])));
      histogram[alphabet_.symbol[index]] += static_cast<int64_t>(sum);
    }
    CountOthers(elements, others, histogram);
  }

 private:
  static void CountOthers(const uint8_t* elements, const uint8_t* bitmap, Histogram& histogram) {
    // Listing the words that have a bit first saves a mispredicted branch for each.
    uint16_t firsts[kRun / 64 + 1];
    size_t listed = 0;
    for (size_t first = 0; first < kRun; first += 64) {
      firsts[listed] = static_cast<uint16_t>(first);
      listed += LoadAs<uint64_t>(bitmap + first / 8) != 0 ? 1 : 0;
    }
    for (size_t i = 0; i < listed; ++i) {
      for (auto bits = LoadAs<uint64_t>(bitmap + firsts[i] / 8); bits != 0; bits &= bits - 1) {
        const size_t at = firsts[i] + static_cast<size_t>(std::countr_zero(bits));
        ++histogram[elements[at * Plane::kElementBytes + Plane::kRestBytes]];
      }
    }
  }

  NarrowAlphabet alphabet_;
  IndexMap index_of_;
  std::array<Bytes, kPairs> increments_;
};

// The 15 commonest symbols that one narrow alphabet can hold, or none if they miss too much.
std::vector<uint8_t> CommonSymbols(const Histogram& histogram, size_t total) {
  std::vector<uint8_t> symbols = CommonestSymbols(histogram, Mode::kNarrow, 1);
  int64_t missed = static_cast<int64_t>(total);
  for (const uint8_t symbol : symbols) missed -= histogram[symbol];
  if (missed * 40 > static_cast<int64_t>(total)) symbols.clear();
  return symbols;
}

// Each piece is counted in the way that would have suited the one before.
template <class Plane>
void Count(const uint8_t* elements, size_t count, Histogram& histogram) {
  using Counter = CommonSymbolCounter<Plane>;
  std::vector<uint8_t> common;
  for (size_t done = 0; done < count;) {
    const uint8_t* first = elements + done * Plane::kElementBytes;
    const size_t length = std::min(count - done, done == 0 ? 4096 : 32 * Counter::kRun);
    Histogram piece{};
    size_t at = 0;
    if (!common.empty()) {
      const Counter counter((NarrowAlphabet(common)));
      for (; at + Counter::kRun <= length; at += Counter::kRun) {
        counter.CountRun(first + at * Plane::kElementBytes, piece);
      }
    }
    if (at < length) CountOneByOne<Plane>(first + at * Plane::kElementBytes, length - at, piece);
    for (size_t symbol = 0; symbol < piece.size(); ++symbol) histogram[symbol] += piece[symbol];
    common = CommonSymbols(piece, length);
    done += length;
  }
}

}  // namespace

void CountAnySize(const uint8_t* elements, size_t count, size_t element_bytes,
                  Histogram& histogram) {
  (element_bytes == 2 ? Count<Planes<2>> : Count<Planes<4>>)(elements, count, histogram);
}

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::codec {

HWY_EXPORT(CountAnySize);

Histogram CountSymbols(const uint8_t* elements, int64_t count, size_t element_bytes) {
  Histogram total{};
  std::mutex mutex;
  ParallelFor(count, 1 << 19, [&](int64_t begin, int64_t end) {
    Histogram part{};
    const auto count_part = HWY_DYNAMIC_DISPATCH(CountAnySize);
    count_part(elements + static_cast<size_t>(begin) * element_bytes,
               static_cast<size_t>(end - begin), element_bytes, part);
    const std::lock_guard lock(mutex);
    for (size_t symbol = 0; symbol < total.size(); ++symbol) {
      total[symbol] = std::min<int64_t>(total[symbol] + part[symbol], INT32_MAX);
    }
  });
  return total;
}

}  // namespace foothill::codec
#endif
