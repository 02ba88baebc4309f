#pragma once

#include <bit>
#include <map>

#include "base/tensor_view.h"

namespace foothill::checks {

// Values for ranges of addresses that may overlap. A search costs time only for what it finds.
//
// A range is filed at the level of the smallest aligned power of two that holds it, and so it
// covers that span's midpoint. The ranges at one level thus form groups that do not overlap, and
// the ranges of a group all share one byte.
template <class Value>
class RangeIndex {
  struct Entry {
    int64_t midpoint;
    Value value;
  };
  using Sorted = std::multimap<int64_t, Entry>;
  struct Level {
    Sorted by_begin;
    Sorted by_end;
  };

 public:
  struct Handle {
    Level* level;
    typename Sorted::iterator by_begin;
    typename Sorted::iterator by_end;
  };

  // The range must not be empty.
  Handle Insert(ByteRange range, const Value& value) {
    const int64_t last = range.end - 1;
    const auto half =
        static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(range.begin ^ last)));
    const Entry entry{half == 0 ? last : last / half * half, value};
    Level& level = levels_[half];
    return {&level, level.by_begin.emplace(range.begin, entry),
            level.by_end.emplace(range.end, entry)};
  }

  static void Erase(const Handle& handle) {
    handle.level->by_begin.erase(handle.by_begin);
    handle.level->by_end.erase(handle.by_end);
  }

  // Calls test(value) for the ranges that overlap this one, until a call returns true.
  template <class Test>
  bool AnyOf(ByteRange range, const Test& test) const {
    for (const auto& [half, level] : levels_) {
      for (auto at = level.by_end.upper_bound(range.begin);
           at != level.by_end.end() && at->second.midpoint < range.end; ++at) {
        if (test(at->second.value)) return true;
      }
      // One more group may reach back into the range from a midpoint beyond it.
      for (auto at = std::reverse_iterator(level.by_begin.lower_bound(range.end));
           at != level.by_begin.rend() && at->second.midpoint >= range.end; ++at) {
        if (test(at->second.value)) return true;
      }
    }
    return false;
  }

 private:
  std::map<int64_t, Level> levels_;  // by half of their span
};

}  // namespace foothill::checks
