#pragma once

#include <atomic>
#include <bit>
#include <vector>

#include "aicore/timing/costs.h"
#include "base/bytes.h"

namespace foothill::timing {

// The cache lines of one allocation that a launch touches. Each comes from HBM once, unless the
// launch wrote it first, and goes back once if it is written. All cores add to this at once.
class Footprint {
 public:
  explicit Footprint(size_t bytes) : words_(bytes / kCacheLineBytes / 64 + 1) {}

  void Add(int64_t offset, int64_t bytes, bool writes) {
    const int64_t end =
        std::min(DivideUp(offset + bytes, kCacheLineBytes), 64 * std::ssize(words_));
    for (int64_t line = std::max<int64_t>(offset, 0) / kCacheLineBytes; line < end;) {
      const int64_t count = std::min(end - line, 64 - line % 64);
      Word& word = words_[static_cast<size_t>(line / 64)];
      std::atomic<uint64_t>& marks = writes ? word.written : word.read;
      const uint64_t fresh = ~uint64_t{0} >> (64 - count) << line % 64 & ~(marks | word.written);
      if (fresh != 0) marks |= fresh;
      line += count;
    }
  }

  int64_t HbmBytes() const {
    int64_t lines = 0;
    for (const Word& word : words_)
      lines += std::popcount(word.read.load()) + std::popcount(word.written.load());
    return lines * kCacheLineBytes;
  }

 private:
  struct Word {
    std::atomic<uint64_t> read;
    std::atomic<uint64_t> written;
  };

  std::vector<Word> words_;
};

}  // namespace foothill::timing
